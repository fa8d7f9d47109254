"""A worksheet in the making: its first variant, which a teacher can look at and change quickly.

The other variants are dealt later, to match it. Positions count from 0.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from string import ascii_uppercase
from typing import Self

from pydantic import model_validator

from quizapp.families import find_family
from quizapp.maths.model import Model
from quizapp.sheets.dealing import Card, Sheet, candidates, sheet_of, too_few
from quizapp.sheets.plan import Plan, PlanSlot
from quizapp.sheets.worksheet import SheetTask, Variant, Worksheet
from quizapp.tasks.drawing import levels_revealing
from quizapp.text import Refusal, msg

_LOOKS_FOR_A_NEW_SUBJECT = 20
_LETTERED_GROUPS = 6
_REPEATED = msg("This task is on the sheet already. No task repeats on a sheet.")


class Draft(Model):
    plan: Plan
    tasks: tuple[SheetTask, ...]

    @model_validator(mode="after")
    def _follows_the_plan(self) -> Self:
        if len(self.tasks) != self.plan.task_count:
            raise Refusal(msg("This worksheet's variants don't match its plan."))
        return self

    @property
    def places(self) -> list[PlanSlot]:
        """What the plan asks for at each position."""
        return list(_places(self.plan))

    @property
    def preview(self) -> Worksheet:
        """Holds the first variant alone."""
        return Worksheet.unchecked(plan=self.plan, variants=(self.variant(0, self.tasks),))

    def variant(self, index: int, tasks: Iterable[SheetTask]) -> Variant:
        student = self.plan.students[index] if self.plan.students else None
        lettered = not self.plan.students and self.plan.variants <= _LETTERED_GROUPS
        code = ascii_uppercase[index] if lettered else str(index + 1)
        return Variant.unchecked(code=code, tasks=tuple(tasks), student=student)

    def task_at(self, position: int) -> SheetTask:
        if not 0 <= position < len(self.tasks):
            raise Refusal(msg("This worksheet has no task {number}.", number=position + 1))
        return self.tasks[position]

    def swapped(self, position: int, seed: str) -> "Draft":
        """With a newly drawn task at this position."""
        return self._with(position, None, seed)

    def pinned(self, position: int, givens: object) -> "Draft":
        """With the teacher's own numbers at this position."""
        task = find_family(self.task_at(position).family).task(givens)
        others = self.tasks[:position] + self.tasks[position + 1 :]
        if Card.of(task).identity in sheet_of(entry.task for entry in others):
            raise Refusal(_REPEATED)
        return self._with(position, task.givens, "")

    def _with(self, position: int, givens: Model | None, seed: str) -> "Draft":
        old, plan = self.task_at(position), self.plan
        if old.own or givens is not None:
            plan = plan.but(slots=tuple(_split(plan.slots, position, givens)))
        kept: list[Model | None] = [entry.givens for entry in self.tasks]
        kept[position] = givens
        return _filled(plan, kept, seed, sheet_of([old.task]))


def draft(plan: Plan, seed: str, earlier: Draft | None = None) -> Draft:
    """Keeps each task of the earlier draft for which the plan still has a place."""
    own = [slot.givens for slot in plan.slots if slot.givens is not None]
    if len(set(own)) < len(own):
        raise Refusal(_REPEATED)
    spare = []
    if earlier and earlier.plan.conventions.flip == plan.conventions.flip:
        spare = [entry for entry in earlier.tasks if not entry.own and entry.givens not in own]

    def take(slot: PlanSlot) -> Model | None:
        wanted = slot.family, slot.level, slot.exposing
        for index, entry in enumerate(spare):
            if (entry.family, entry.level, entry.exposing) == wanted:
                return spare.pop(index).givens
        return None

    return _filled(plan, [slot.givens or take(slot) for slot in _places(plan)], seed, set())


def _places(plan: Plan) -> Iterator[PlanSlot]:
    for slot in plan.slots:
        yield from [slot.but(count=1)] * slot.count


def _split(slots: Sequence[PlanSlot], position: int, givens: Model | None) -> Iterator[PlanSlot]:
    """The slots, with one of its own for the task at this position."""
    for slot in slots:
        pieces = [slot]
        if 0 <= position < slot.count:
            alone = slot.but(count=1, givens=givens, exposing=None)
            pieces = [slot.but(count=position), alone, slot.but(count=slot.count - position - 1)]
        yield from (piece for piece in pieces if piece.count)
        position -= slot.count


def _filled(plan: Plan, kept: Sequence[Model | None], seed: str, avoided: Sheet) -> Draft:
    places = list(zip(_places(plan), kept, strict=True))
    sheet = avoided | sheet_of(_entry(slot, givens).task for slot, givens in places if givens)
    tasks = [
        _entry(slot, givens or _drawn(slot, sheet, f"{seed}:{position}", plan.conventions.flip))
        for position, (slot, givens) in enumerate(places)
    ]
    return Draft.unchecked(plan=plan, tasks=tuple(tasks))


def _drawn(slot: PlanSlot, sheet: Sheet, seed: str, flip: bool | None) -> Model:
    family = find_family(slot.family)
    # The survey is remembered, so a hopeless wish costs a search only once.
    if slot.exposing and slot.level not in levels_revealing(family, slot.exposing, flip):
        raise too_few(slot)
    unused = (card for _, card in candidates(slot, [sheet], seed, flip))
    chosen = None
    for card in islice(unused, _LOOKS_FOR_A_NEW_SUBJECT):
        if card.identity not in sheet:
            chosen = card
        if card.subject not in sheet:
            break
    if chosen is None:
        raise too_few(slot)
    sheet |= {chosen.identity, chosen.subject}
    return chosen.givens


def _entry(slot: PlanSlot, givens: Model) -> SheetTask:
    return SheetTask.unchecked(
        family=slot.family,
        givens=givens,
        level=slot.level,
        points=slot.level if slot.points is None else slot.points,
        exposing=slot.exposing,
        own=slot.givens is not None,
    )
