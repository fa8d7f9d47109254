"""Courses that live in a learning management system, joined to it by LTI."""
