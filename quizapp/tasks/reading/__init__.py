"""Reads answers as people type or paste them, the same way for forms and the API."""

from quizapp.tasks.reading.answers import Unreadable, read_answers
from quizapp.tasks.reading.arrays import read_grid, read_vector
from quizapp.tasks.reading.numbers import read_number
from quizapp.tasks.reading.shapes import read_shape

__all__ = ["Unreadable", "read_answers", "read_grid", "read_number", "read_shape", "read_vector"]
