"""What a single wrong value says about a mistake, for platforms that mark gap by gap."""

from collections.abc import Iterator
from functools import lru_cache
from typing import TypeAlias

from msgspec import Struct

from quizapp.maths.numbers import Number, shape_of
from quizapp.tasks.credit import cells_of, is_distinctive
from quizapp.tasks.family import Task
from quizapp.tasks.mistakes import WrongKey
from quizapp.tasks.parts import Answers
from quizapp.text import Translator, msg

Place: TypeAlias = tuple[str, int]
"""A part's id and a cell of it."""
Value: TypeAlias = Number | str
Feedback: TypeAlias = dict[Place, dict[Value, str]]
"""For each gap, the wrong values that point to a mistake, and what to tell the student."""


class _Cause(Struct, frozen=True):
    """One way to wrong values: a mistake, or several made at once."""

    keys: list[WrongKey]
    titles: dict[str, str]
    """By the mistakes' ids."""
    start: Place
    """The first value that it changes."""


def gap_feedback(task: Task, say: Translator) -> Feedback:
    causes: dict[tuple[Place, Value], list[_Cause]] = {}
    for keys in _same_answers(task):
        cells = list(_wrong_cells(task, keys[0].answers))
        titles = {wrong.mistake.id: say(wrong.mistake.title) for wrong in keys}
        cause = _Cause(keys, titles, start=cells[0][0])
        for place, value in cells:
            if value is not None:
                causes.setdefault((place, value), []).append(cause)
    feedback: Feedback = {}
    for (place, value), found in causes.items():
        if text := _told(place, value, found, say):
            feedback.setdefault(place, {})[value] = text
    return feedback


def _same_answers(task: Task) -> list[list[WrongKey]]:
    alike: dict[object, list[WrongKey]] = {}
    for wrong in task.wrong_keys:
        alike.setdefault(tuple(wrong.answers.items()), []).append(wrong)
    return list(alike.values())


def _wrong_cells(task: Task, answers: Answers) -> Iterator[tuple[Place, Value | None]]:
    """An answer of another size has no cell in common with the gaps, and so no value."""
    for part in task.question.parts:
        key = task.key[part.id]
        if (given := answers.get(part.id, key)) == key:
            continue
        if shape_of(given) != shape_of(key):
            yield (part.id, 0), None
            continue
        for cell, (value, right) in enumerate(zip(cells_of(given), cells_of(key), strict=True)):
            if value != right:
                yield (part.id, cell), value


def _told(place: Place, value: Value, causes: list[_Cause], say: Translator) -> str:
    """Names only the mistakes that every way to this value has in common.

    A mistake's own feedback speaks of the first value that it changes, so later ones get its title.
    """
    shared = causes[0].titles
    for cause in causes[1:]:
        shared = {name: title for name, title in cause.titles.items() if name in shared}
    if not shared:
        return ""
    for cause in causes:
        if cause.start == place and len(cause.keys) == len(shared):
            return " ".join([say(wrong.feedback) for wrong in cause.keys])
    return _possible_cause(" / ".join(shared.values()), say) if is_distinctive(value) else ""


@lru_cache(maxsize=1024)
def _possible_cause(titles: str, say: Translator) -> str:
    return say(msg("Possible cause: {mistake}", mistake=titles))
