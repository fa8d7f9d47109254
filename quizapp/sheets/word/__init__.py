"""Worksheets as Word documents, for teachers who edit."""

from quizapp.sheets.word.writer import write_docx

__all__ = ["write_docx"]
