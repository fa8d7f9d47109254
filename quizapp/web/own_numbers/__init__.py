"""A form for a task with the teacher's own numbers, derived from any family's givens."""

from quizapp.web.own_numbers.form import OwnNumbers

__all__ = ["OwnNumbers"]
