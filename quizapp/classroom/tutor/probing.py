"""Draws the task that tells most about a learner. A lucky draw can hide a misconception."""

from collections.abc import Collection
from itertools import islice

from quizapp.classroom.tutor.choosing import Choice, Learner
from quizapp.tasks.drawing import draw_task, levels_revealing
from quizapp.tasks.family import Task

_CANDIDATES = 6


def draw_for(learner: Learner, choice: Choice, seed: str, recent: Collection[Task]) -> Task:
    """A fresh task that exposes the chosen mistake, or else many that are yet to be avoided."""
    family, level = choice.family, choice.level

    def exposing(mistake: str | None) -> Task:
        return draw_task(family, level, seed, learner.flip, exposing=mistake, avoiding=recent)

    untested = {} if choice.exposing else _untested(learner, choice)
    if not untested:
        return exposing(choice.exposing)

    def worth(task: Task) -> float:
        return sum(untested.get(mistake, 0) for mistake in revealed_by(task))

    return max(map(exposing, islice(untested, _CANDIDATES)), key=worth)


def revealed_by(task: Task) -> set[str]:
    return {wrong.mistake.id for wrong in task.wrong_keys}


def _untested(learner: Learner, choice: Choice) -> dict[str, float]:
    """With their urgency, the greatest first: some can't wait for a higher level."""
    avoided, urgency = learner.standings[choice.family.id].avoided, {}
    for mistake in choice.family.recognises:
        levels = levels_revealing(choice.family, mistake.id, learner.flip)
        if mistake.id not in avoided and choice.level in levels:
            urgency[mistake.id] = 1 if levels[-1] == choice.level else 0.1
    return dict(sorted(urgency.items(), key=lambda entry: -entry[1]))
