"""Turns questions, keys and solutions into translated views, and those into HTML."""
