"""Keeps each person's standing in each family. It never holds more than they may be told."""

from sqlalchemy import bindparam, select, text, update
from sqlalchemy.orm import Session

from quizapp import clock
from quizapp.classroom.coursework import deadlines
from quizapp.classroom.tutor.standing import Standing
from quizapp.families import FAMILY_IDS
from quizapp.store.database import run
from quizapp.store.tables.skills import Skill
from quizapp.store.tables.tasks import StoredTask
from quizapp.tasks.drawing import revealed_by
from quizapp.tasks.family import Task
from quizapp.tasks.grading import Grade

# Also locks the row. Written out, so that it is built only once and suits both databases.
_COUNT_ATTEMPT = text(
    "INSERT INTO skills (person_id, family, attempts, standing) VALUES (:person, :id, 1, '{}') "
    "ON CONFLICT (person_id, family) DO UPDATE SET attempts = skills.attempts + 1 "
    "RETURNING standing"
).columns(Skill.standing)
_STANDINGS = select(Skill.family, Skill.standing).filter_by(person_id=bindparam("person"))
_SAVE = update(Skill).where(Skill.person_id == bindparam("person"), Skill.family == bindparam("id"))


def learn(db: Session, stored: StoredTask, task: Task, result: Grade) -> None:
    """Takes in the task's latest attempt. That of a self-test waits for the test's end."""
    if stored.purpose == "preview" or (stored.self_test and not stored.solution_shown):
        return
    connection, skill = db.connection(), {"person": stored.person_id, "id": stored.family}
    before = Standing.model_validate_json(connection.execute(_COUNT_ATTEMPT, skill).scalar_one())
    after = _moved(before, stored, task, result)
    if after != before:
        connection.execute(_SAVE, {**skill, "standing": after.model_dump_json()})


def _moved(standing: Standing, stored: StoredTask, task: Task, result: Grade) -> Standing:
    """Goes by right or wrong, never by the score, which an assignment may be holding back."""
    now = clock.now()
    if stored.tries == 1:
        if result.score < 1:
            standing = standing.after_wrong()
        elif stored.hints:
            standing = standing.after_right_with_hints(stored.level)
        else:
            standing = standing.after_right(stored.level, revealed_by(task), now)
    # Only a mistake that the family's own tasks reveal can be avoided later.
    named = [
        wrong.mistake.id for wrong in result.mistakes if wrong.mistake in task.family.recognises
    ]
    if named and (not stored.assignment or deadlines.solution_released(stored.assignment, stored)):
        standing = standing.after_mistakes(named, now)
    return standing.noted(now)


def standings_of(db: Session, person_id: int) -> dict[str, Standing]:
    """For every family."""
    rows = run(db, _STANDINGS, person=person_id)
    known = {family: Standing.model_validate_json(standing) for family, standing in rows}
    return dict.fromkeys(FAMILY_IDS, Standing()) | known
