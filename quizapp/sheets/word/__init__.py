"""Worksheets as Word documents, for teachers who edit."""

from quizapp.sheets.word.writer import require_editable_size, write_docx

__all__ = ["require_editable_size", "write_docx"]
