"""Finds tasks for a place on a sheet, and tells which of them would be repeats."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Self, TypeAlias

from msgspec import Struct

from quizapp.families import find_family
from quizapp.maths.model import Model
from quizapp.sheets.plan import PlanSlot
from quizapp.sheets.worksheet import remembered
from quizapp.tasks.drawing import draw_tasks, reveals
from quizapp.tasks.family import Task
from quizapp.tasks.parts import ChoicePart
from quizapp.text import Refusal, msg

_DRAWS_A_TASK = 8
SPARE_DRAWS = 300
_PATIENCE = 300
"""After this many draws with nothing new, a level has no more to give."""

Sheet: TypeAlias = set[Hashable]
"""The identities and subjects of the tasks that a variant has so far."""


class Card(Struct, frozen=True):
    givens: Model
    identity: Hashable
    """Never twice on a sheet."""
    subject: Hashable
    """Twice only if there is no other."""

    @classmethod
    def of(cls, task: Task) -> Self:
        family = task.family
        if family.subject is None:
            return cls(task.givens, task.givens, task.givens)
        # With its options in another order, a question is still the same one.
        choices = [part for part in task.question.parts if isinstance(part, ChoicePart)]
        options = frozenset(repr(option) for part in choices for option in part.options)
        identity = hash((repr(task.question.blocks), options))  # A picture's text is long.
        return cls(task.givens, identity, (family.id, family.subject(task.givens)))


def sheet_of(tasks: Iterable[Task]) -> Sheet:
    return {mark for card in map(Card.of, tasks) for mark in (card.identity, card.subject)}


def candidates(
    slot: PlanSlot, sheets: Sequence[Sheet], seed: str, flip: bool | None
) -> Iterator[tuple[Task, Card]]:
    """Different tasks that suit the slot. Those that some variant has already come last."""
    dealt = set().union(*sheets)
    seen: set[Model] = set()
    last_resort = []
    in_vain = 0
    tasks = map(remembered, draw_tasks(find_family(slot.family), slot.level, seed, flip))
    for task in islice(tasks, _DRAWS_A_TASK * slot.count * len(sheets) + SPARE_DRAWS):
        if task.givens in seen or (slot.exposing and not reveals(task, slot.exposing)):
            if (in_vain := in_vain + 1) == _PATIENCE:
                break
            continue
        in_vain = 0
        seen.add(task.givens)
        if (card := Card.of(task)).identity in dealt:
            last_resort.append((task, card))
        else:
            yield task, card
    yield from last_resort


def too_few(slot: PlanSlot) -> Refusal:
    family = find_family(slot.family)
    if slot.exposing:
        return Refusal(
            msg(
                "“{family}” has too few tasks at level {level} that show the mistake “{mistake}”. "
                "Choose another level.",
                family=family.title,
                level=slot.level,
                mistake=next(each.title for each in family.recognises if each.id == slot.exposing),
            )
        )
    return Refusal(
        msg(
            "“{family}” has too few different tasks at level {level}. "
            "Ask for fewer, or add another level.",
            family=family.title,
            level=slot.level,
        )
    )
