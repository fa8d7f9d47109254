"""Closes half-tried tasks that no deadline would, or their marks would never reach the LMS."""

from datetime import timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from quizapp import clock
from quizapp.classroom.coursework.homework import keep_answer
from quizapp.classroom.jobs import Run, job
from quizapp.store.tables.assignments import Assignment
from quizapp.store.tables.courses import Course
from quizapp.store.tables.tasks import Attempt, StoredTask

KEPT_AFTER = timedelta(days=7)


@job("keep-abandoned", every=timedelta(hours=1))
def keep_abandoned_answers(db: Session, _run: Run) -> None:
    abandoned = (
        select(StoredTask)
        .join(StoredTask.assignment)
        .join(Assignment.course)
        .join(Attempt, (Attempt.task_id == StoredTask.id) & (Attempt.number == StoredTask.tries))
        .where(Course.from_lms, ~Course.archived, Assignment.due_at.is_(None))
        .where(StoredTask.purpose == "assignment", ~StoredTask.answer_kept)
        .where(StoredTask.score < 1, StoredTask.tries < Assignment.tries)
        .where(Attempt.created_at <= clock.now() - KEPT_AFTER)
    )
    for stored in db.scalars(abandoned).all():
        keep_answer(db, stored)
        db.commit()
