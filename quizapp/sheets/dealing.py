"""Deals tasks to variants from decks of equally hard ones."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import islice
from math import ceil
from typing import NamedTuple, Self, TypeAlias

from quizapp.families import find_family
from quizapp.maths.model import Model
from quizapp.sheets.plan import PlanSlot
from quizapp.sheets.workload import workload
from quizapp.tasks.dice import Dice
from quizapp.tasks.drawing import draw_tasks, reveals
from quizapp.tasks.family import Task
from quizapp.tasks.parts import ChoicePart
from quizapp.text import Refusal, msg

_DRAWS_A_TASK = 8
_SPARE_DRAWS = 300
_COMBINATIONS_A_VARIANT = 1_000
_PATIENCE = 300
"""After this many draws with nothing new, a level has no more to give."""

Sheet: TypeAlias = set[Hashable]
"""The identities and subjects of the tasks that a variant has so far."""


class Card(NamedTuple):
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


_Groups: TypeAlias = dict[tuple[Hashable, ...], list[Card]]


def sheet_of(tasks: Iterable[Task]) -> Sheet:
    return {mark for card in map(Card.of, tasks) for mark in (card.identity, card.subject)}


class Deck:
    """Equally hard tasks. One comes up again only when no other will do."""

    def __init__(self, cards: list[Card], dice: Dice) -> None:
        self.subjects = len({card.subject for card in cards})
        self._cards, self._dice = cards, dice
        self._left = list(cards)

    def deal(self, sheet: Sheet) -> Card | None:
        card = self._take(lambda card: card.identity not in sheet and card.subject not in sheet)
        return card or self._take(lambda card: card.identity not in sheet)

    def _take(self, suits: Callable[[Card], bool]) -> Card | None:
        if not any(map(suits, self._left)):
            if not any(map(suits, self._cards)):
                return None
            self._left = self._dice.sample(self._cards, len(self._cards))
        return self._left.pop(next(i for i, card in enumerate(self._left) if suits(card)))


def deal(
    slot: PlanSlot, sheets: Sequence[Sheet], seed: str, flip: bool | None
) -> list[list[Model]]:
    """The slot's givens for each sheet, to which they are added.

    Each place on the sheet is served from one deck, so it is equally hard in every variant.
    """
    dice = Dice(f"deal:{seed}")
    decks = [Deck(cards, dice) for cards in _equally_hard(slot, sheets, seed, flip)]
    if not decks:
        raise too_few(slot)
    places = _share_places(decks, slot.count)
    return [[deal_one([deck, *decks], sheet, slot) for deck in places] for sheet in sheets]


def deal_one(decks: list[Deck], sheet: Sheet, slot: PlanSlot) -> Model:
    for deck in decks:
        if card := deck.deal(sheet):
            sheet |= {card.identity, card.subject}
            return card.givens
    raise too_few(slot)


def _share_places(decks: list[Deck], count: int) -> list[Deck]:
    """Gives each place to the deck that has the most tasks to spare for it."""
    served: Counter[Deck] = Counter()
    places = []
    for _ in range(count):
        places.append(max(decks, key=lambda deck: deck.subjects / (served[deck] + 1)))
        served[places[-1]] += 1
    return places


def _equally_hard(
    slot: PlanSlot, sheets: Sequence[Sheet], seed: str, flip: bool | None
) -> list[list[Card]]:
    """Draws until the groups of equal workload can serve every place in every variant."""
    # Where tasks share subjects, a sheet needs spare ones to choose from.
    least = _SPARE_DRAWS if find_family(slot.family).subject else 0
    groups: _Groups = defaultdict(list)
    full_groups = 0
    for drawn, (task, card) in enumerate(candidates(slot, sheets, seed, flip)):
        group = groups[workload(task)]
        group.append(card)
        full_groups += len(group) % len(sheets) == 0
        if full_groups >= slot.count and drawn >= least:
            break
    return _merged_until_varied(groups, slot.count, len(sheets))


def variety_needed(places: int, variants: int) -> int:
    """With this many tasks for each place, two variants are very unlikely to come out alike."""
    return min(variants, ceil(pow(_COMBINATIONS_A_VARIANT * variants, 1 / places)))


def _merged_until_varied(groups: _Groups, places: int, variants: int) -> list[list[Card]]:
    """Loosens the measure, but only until the places can be combined into different variants."""
    each_place = variety_needed(places, variants)
    while sum(len(group) // each_place for group in groups.values()) < places:
        if all(len(measures) == 1 for measures in groups):
            break
        finer, groups = groups, defaultdict(list)
        for measures, group in finer.items():
            groups[measures[:-1]] += group
    return list(groups.values())


def candidates(
    slot: PlanSlot, sheets: Sequence[Sheet], seed: str, flip: bool | None
) -> Iterator[tuple[Task, Card]]:
    """Different tasks that suit the slot. Those that some variant has already come last."""
    dealt = set().union(*sheets)
    seen: set[Model] = set()
    last_resort = []
    in_vain = 0
    tasks = draw_tasks(find_family(slot.family), slot.level, seed, flip)
    for task in islice(tasks, _DRAWS_A_TASK * slot.count * len(sheets) + _SPARE_DRAWS):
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
