"""How well a person knows each family."""

from sqlalchemy.orm import Session

from quizapp.store.database import upsert
from quizapp.store.tables.skills import Skill
from quizapp.store.tables.tasks import StoredTask
from quizapp.tasks.family import Task
from quizapp.tasks.grading import Grade

_LEARNING_RATE = 0.3


def learn(db: Session, stored: StoredTask, task: Task, result: Grade) -> None:
    """Moves mastery towards the score of a first try."""
    rate = _LEARNING_RATE if stored.tries == 1 else 0
    evidence = float(result.score) / (1 + stored.hints)
    first = upsert(db, Skill).values(
        person_id=stored.person_id, family=stored.family, attempts=1, mastery=rate * evidence
    )
    later = {
        "attempts": Skill.attempts + 1,
        "mastery": Skill.mastery + rate * (evidence - Skill.mastery),
    }
    db.execute(first.on_conflict_do_update(index_elements=["person_id", "family"], set_=later))
