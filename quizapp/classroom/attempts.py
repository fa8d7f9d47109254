"""Takes answers and gives hints."""

from collections.abc import Mapping, Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from quizapp.classroom import guests, mastery
from quizapp.classroom.errors import Conflict
from quizapp.classroom.rules import rules_for
from quizapp.classroom.tasks import task_of
from quizapp.store.database import lock
from quizapp.store.tables.tasks import Attempt, Diagnosis, StoredTask
from quizapp.tasks.grading import Grade, grade
from quizapp.text import Lang, msg


def submit(
    db: Session,
    stored: StoredTask,
    typed: Mapping[str, object],
    lang: Lang,
    tries_seen: int | None = None,
) -> tuple[Attempt, Grade]:
    """Grades an answer and stores it, together with all that follows from it.

    A form says how many tries it knew of. If there are more by now, it was sent twice or from an
    older tab, and does not count.
    """
    task = task_of(stored)
    result = grade(task, typed, stored.axes)
    lock(db, stored)
    if tries_seen not in (None, stored.tries):
        if repeated := [old for old in attempts_at(db, stored) if old.typed == typed]:
            return repeated[-1], result
        raise Conflict(
            msg("This task was answered elsewhere in the meantime. Nothing was counted.")
        )
    if closed := rules_for(db, stored).closed:
        raise Conflict(closed)

    stored.tries += 1
    stored.score = max(stored.score or 0.0, float(result.score))
    attempt = Attempt(
        task_id=stored.id,
        number=stored.tries,
        typed=dict(typed),
        lang=lang,
        hints=stored.hints,
        score=float(result.score),
        diagnoses=[Diagnosis(mistake=wrong.mistake.id) for wrong in result.mistakes],
    )
    db.add(attempt)
    mastery.learn(db, stored, task, result)
    guests.keep(stored.person)
    return attempt, result


def attempts_at(db: Session, stored: StoredTask) -> Sequence[Attempt]:
    return db.scalars(
        select(Attempt).where(Attempt.task_id == stored.id).order_by(Attempt.number)
    ).all()


def grade_of(stored: StoredTask, attempt: Attempt) -> Grade:
    return grade(task_of(stored), attempt.typed, stored.axes)


def show_steps(db: Session, stored: StoredTask, count: int) -> None:
    """Reveals the solution's first steps. The last one closes the task."""
    steps = len(task_of(stored).steps)
    lock(db, stored)
    if rules_for(db, stored).solution == "hints":
        stored.hints = min(max(stored.hints, count), steps)
        stored.solution_shown = stored.hints == steps
