"""Worksheets that are built, kept, exported and answered on this site."""
