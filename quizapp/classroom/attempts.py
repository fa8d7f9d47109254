"""Takes answers and gives hints."""

import math
from collections.abc import Mapping, Sequence

from sqlalchemy import bindparam, insert, select
from sqlalchemy.orm import Session

from quizapp.classroom.coursework import scores
from quizapp.classroom.errors import Conflict
from quizapp.classroom.people import guests
from quizapp.classroom.rules import rules_for
from quizapp.classroom.tasks import task_of
from quizapp.classroom.tutor import mastery
from quizapp.render.entries import layout
from quizapp.store.database import lock
from quizapp.store.tables.tasks import Attempt, Diagnosis, StoredTask
from quizapp.store.writing import insert_now, update_now
from quizapp.tasks.drawing import revealed_by
from quizapp.tasks.family import Task
from quizapp.tasks.grading import Grade, grade
from quizapp.text import Lang, Refusal, msg

MAX_PRACTICE_TRIES = 20
_CHARACTERS, _CHARACTERS_PER_BOX = 1000, 30
_DIAGNOSE = insert(Diagnosis)
_ATTEMPTS = select(Attempt).filter_by(task_id=bindparam("task")).order_by(Attempt.number)


def submit(
    db: Session,
    stored: StoredTask,
    typed: Mapping[str, object],
    lang: Lang,
    tries_seen: int | None = None,
) -> tuple[Attempt, Grade]:
    """Grades an answer and stores it, together with all that follows from it.

    A form says how many tries it knew of. Its answer does not count if it was sent before, in
    which case that attempt is returned, or if it comes from a tab that has fallen behind.
    """
    task = task_of(stored)
    result = grade(task, typed, stored.axes)
    _require_modest_size(task, typed)
    revealed_by(task)  # `mastery` needs it. Worked out now, it keeps no other writer waiting.
    lock(db, stored)
    if tries_seen is not None and stored.tries:
        for earlier in attempts_at(db, stored):
            if earlier.typed == typed:
                return earlier, result
    _require_open(db, stored, tries_seen)
    guests.limit_work(db, stored.person)

    attempt = _record(db, stored, typed, lang, result)
    if stored.assignment and stored.purpose == "assignment":
        scores.scores_changed(db, stored.assignment, [stored.person_id])
    mastery.learn(db, stored, task, result)
    guests.keep(stored.person)
    return attempt, result


def _record(
    db: Session, stored: StoredTask, typed: Mapping[str, object], lang: Lang, result: Grade
) -> Attempt:
    number, score = stored.tries + 1, float(result.score)
    found = {wrong.mistake.id for wrong in result.mistakes}
    so_far = " ".join(sorted(found.union((stored.mistakes or "").split()))) or None
    update_now(db, stored, tries=number, score=max(stored.score or 0.0, score), mistakes=so_far)
    facts = {"typed": dict(typed), "lang": lang, "hints": stored.hints, "score": score}
    attempt = insert_now(db, Attempt, task_id=stored.id, number=number, **facts)
    if found:
        db.connection().execute(
            _DIAGNOSE, [{"attempt_id": attempt.id, "mistake": m} for m in found]
        )
    return attempt


def _require_modest_size(task: Task, typed: Mapping[str, object]) -> None:
    boxes = sum(math.prod(layout(part)) for part in task.question.parts)
    if len(str(typed)) > _CHARACTERS + _CHARACTERS_PER_BOX * boxes:
        raise Refusal(msg("This answer is far longer than the task needs. Please shorten it."))


def _require_open(db: Session, stored: StoredTask, tries_seen: int | None) -> None:
    if closed := rules_for(db, stored).closed:
        raise Conflict(closed)
    if tries_seen not in (None, stored.tries):
        raise Conflict(
            msg("This task was answered elsewhere in the meantime. Nothing was counted.")
        )
    if stored.purpose not in ("assignment", "api") and stored.tries >= MAX_PRACTICE_TRIES:
        raise Conflict(
            msg(
                "A task takes no more tries than {limit}. Look at the solution, or take another.",
                limit=MAX_PRACTICE_TRIES,
            )
        )


def attempts_at(db: Session, stored: StoredTask) -> Sequence[Attempt]:
    return db.scalars(_ATTEMPTS, {"task": stored.id}).all()


def grade_of(stored: StoredTask, attempt: Attempt) -> Grade:
    return grade(task_of(stored), attempt.typed, stored.axes)


def show_steps(db: Session, stored: StoredTask, count: int) -> None:
    """Reveals the solution's first steps. The last one closes the task."""
    steps = len(task_of(stored).steps)
    lock(db, stored)
    if rules_for(db, stored).solution == "hints":
        stored.hints = min(max(stored.hints, count), steps)
        stored.solution_shown = stored.hints == steps
