"""Deals tasks to variants from decks of equally hard ones."""

from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Iterator, Sequence
from itertools import islice

from quizapp.families import find_family
from quizapp.maths.model import Model
from quizapp.sheets.plan import PlanSlot
from quizapp.sheets.workload import MEASURES
from quizapp.tasks.dice import Dice
from quizapp.tasks.drawing import draw_tasks, reveals
from quizapp.text import Refusal, msg

_DRAWS_A_TASK = 8
_SPARE_DRAWS = 300
_PATIENCE = 300
"""After this many draws with nothing new, a level has no more to give."""


class _Deck:
    """Equally hard tasks. One comes up again only when all the others have been dealt."""

    def __init__(self, cards: list[Model], dice: Dice) -> None:
        self.cards, self._dice = cards, dice
        self._left = cards[::-1]

    def deal(self, on_sheet: Container[Model]) -> Model | None:
        if all(card in on_sheet for card in self._left):
            self._left = self._dice.sample(self.cards, len(self.cards))
        for index in reversed(range(len(self._left))):
            if self._left[index] not in on_sheet:
                return self._left.pop(index)
        return None


def deal(
    slot: PlanSlot, sheets: Sequence[set[Model]], seed: str, flip: bool | None
) -> list[list[Model]]:
    """The slot's givens for each sheet. A sheet is the set of givens that it has, and grows.

    Each place on the sheet is served from one deck, so it is equally hard in every variant.
    """
    dice = Dice(f"deal:{seed}")
    decks = [_Deck(cards, dice) for cards in _equally_hard(slot, sheets, seed, flip)]
    places = _share_places(decks, slot)
    return [[_deal_one(deck, decks, sheet, slot) for deck in places] for sheet in sheets]


def _deal_one(deck: _Deck, decks: list[_Deck], sheet: set[Model], slot: PlanSlot) -> Model:
    for source in (deck, *decks):
        if (givens := source.deal(sheet)) is not None:
            sheet.add(givens)
            return givens
    raise _too_few(slot)


def _share_places(decks: list[_Deck], slot: PlanSlot) -> list[_Deck]:
    """Gives each place to the deck that has the most tasks to spare for it."""
    if sum(len(deck.cards) for deck in decks) < slot.count:
        raise _too_few(slot)
    served: Counter[_Deck] = Counter()
    places = []
    for _ in range(slot.count):
        places.append(max(decks, key=lambda deck: len(deck.cards) / (served[deck] + 1)))
        served[places[-1]] += 1
    return places


def _equally_hard(
    slot: PlanSlot, sheets: Sequence[set[Model]], seed: str, flip: bool | None
) -> list[list[Model]]:
    """Groups of tasks, by the strictest measure that leaves no task to be used twice."""
    groupings: list[dict[Hashable, list[Model]]] = [defaultdict(list) for _ in MEASURES]
    full_groups = 0
    for givens, workloads in _candidates(slot, sheets, seed, flip):
        for grouping, workload in zip(groupings, workloads, strict=True):
            grouping[workload].append(givens)
        full_groups += len(groupings[0][workloads[0]]) % len(sheets) == 0
        if full_groups == slot.count:
            break
    for grouping in groupings:
        if sum(len(group) // len(sheets) for group in grouping.values()) >= slot.count:
            break
    return list(grouping.values())


def _candidates(
    slot: PlanSlot, sheets: Sequence[set[Model]], seed: str, flip: bool | None
) -> Iterator[tuple[Model, list[Hashable]]]:
    seen = set.intersection(*sheets)
    tasks = draw_tasks(find_family(slot.family), slot.level, seed, flip)
    in_vain = 0
    for task in islice(tasks, _DRAWS_A_TASK * slot.count * len(sheets) + _SPARE_DRAWS):
        if task.givens in seen or (slot.exposing and not reveals(task, slot.exposing)):
            if (in_vain := in_vain + 1) == _PATIENCE:
                return
        else:
            in_vain = 0
            seen.add(task.givens)
            yield task.givens, [measure(task) for measure in MEASURES]


def _too_few(slot: PlanSlot) -> Refusal:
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
