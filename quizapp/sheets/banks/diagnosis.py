"""What a single wrong value says about a mistake, for platforms that mark gap by gap."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from quizapp.maths.numbers import Number, shape_of
from quizapp.tasks.credit import cells_of, is_distinctive
from quizapp.tasks.family import Task
from quizapp.tasks.mistakes import WrongKey
from quizapp.tasks.parts import Answers
from quizapp.text import Translator, msg

Place: TypeAlias = tuple[str, int]
"""A part's id and a cell of it."""
Value: TypeAlias = Number | str


class _Cause(NamedTuple):
    """One way to a wrong value: a mistake, or several made at once."""

    keys: list[WrongKey]
    starts_here: bool


def gap_feedback(task: Task, say: Translator) -> dict[Place, dict[Value, str]]:
    """For each gap, the wrong values that point to a mistake, and what to tell the student."""
    causes: dict[tuple[Place, Value], list[_Cause]] = defaultdict(list)
    for keys in _same_answers(task):
        for index, (place, value) in enumerate(_wrong_cells(task, keys[0].answers)):
            if value is not None:
                causes[place, value].append(_Cause(keys, starts_here=index == 0))
    feedback: dict[Place, dict[Value, str]] = defaultdict(dict)
    for (place, value), found in causes.items():
        if text := _told(value, found, say):
            feedback[place][value] = text
    return feedback


def _same_answers(task: Task) -> list[list[WrongKey]]:
    alike = defaultdict(list)
    for wrong in task.wrong_keys:
        alike[tuple(wrong.answers.items())].append(wrong)
    return list(alike.values())


def _wrong_cells(task: Task, answers: Answers) -> Iterator[tuple[Place, Value | None]]:
    """An answer of another size has no cell in common with the gaps, and so no value."""
    for part in task.question.parts:
        key = task.key[part.id]
        given = answers.get(part.id, key)
        if shape_of(given) != shape_of(key):
            yield (part.id, 0), None
        elif given != key:
            for cell, (value, right) in enumerate(zip(cells_of(given), cells_of(key), strict=True)):
                if value != right:
                    yield (part.id, cell), value


def _told(value: Value, causes: list[_Cause], say: Translator) -> str:
    """Names only the mistakes that every way to this value has in common.

    A mistake's own feedback speaks of the first value that it changes, so later ones get its title.
    """
    shared = {wrong.mistake.id: wrong.mistake for wrong in causes[0].keys}
    for cause in causes[1:]:
        shared = {each.mistake.id: each.mistake for each in cause.keys if each.mistake.id in shared}
    if not shared:
        return ""
    for keys, starts_here in causes:
        if starts_here and len(keys) == len(shared):
            return " ".join([say(wrong.feedback) for wrong in keys])
    if not is_distinctive(value):
        return ""
    return _possible_cause(" / ".join([say(mistake.title) for mistake in shared.values()]), say)


@lru_cache(maxsize=1024)
def _possible_cause(titles: str, say: Translator) -> str:
    return say(msg("Possible cause: {mistake}", mistake=titles))
