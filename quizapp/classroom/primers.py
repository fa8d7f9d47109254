"""Chooses the worked example of a primer."""

from typing import Any

from sqlalchemy.orm import Session

from quizapp.classroom.tasks import task_of
from quizapp.store.tables.courses import Course
from quizapp.store.tables.tasks import StoredTask
from quizapp.tasks.drawing import draw_task
from quizapp.tasks.family import Family, Task


def example_for(db: Session, family: Family[Any], at_hand: StoredTask | None) -> Task:
    """Always the same example, unless that would solve the task at hand."""
    course = db.get(Course, at_hand.course_id) if at_hand and at_hand.course_id else None
    flip = course.flip if course else None
    return draw_task(family, 1, "primer", flip, avoiding=[task_of(at_hand)] if at_hand else [])
