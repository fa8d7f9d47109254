"""What a task's owner may do and see right now."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sqlalchemy.orm import Session

from quizapp.store.tables.tasks import StoredTask
from quizapp.text import Message, msg


@dataclass(frozen=True)
class Rules:
    closed: Message | None = None
    """Why no answer is taken any more."""
    feedback: Literal["none", "parts", "full"] = "full"
    """With "parts", only right or wrong for each part: no cells, score or diagnosis."""
    solution: Literal["hidden", "hints", "shown"] = "hints"
    tries_left: int | None = None
    due_at: datetime | None = None


def rules_for(db: Session, stored: StoredTask) -> Rules:
    if stored.purpose == "api":
        return Rules()  # The calling system sets its own limits.
    return _practice_rules(stored)


def _practice_rules(stored: StoredTask) -> Rules:
    if stored.score == 1:
        return Rules(msg("You have solved this task."), solution="shown")
    if stored.solution_shown:
        return Rules(msg("You have seen the solution, so this task is closed."), solution="shown")
    return Rules()
