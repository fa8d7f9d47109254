"""Deals tasks to variants from decks of equally hard ones."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import islice
from random import Random

from quizapp.maths.model import Model
from quizapp.sheets.dealing import SPARE_DRAWS, Card, Sheet, candidates, too_few
from quizapp.sheets.plan import PlanSlot
from quizapp.sheets.workload import workload
from quizapp.tasks.dice import Dice
from quizapp.tasks.family import Task


class _Deck:
    """Equally hard tasks. One comes up again only when no other will do."""

    def __init__(self) -> None:
        self.fresh: list[Card] = []
        self.dealt: list[Card] = []

    def __len__(self) -> int:
        return len(self.fresh) + len(self.dealt)

    def deal(self, sheet: Sheet, dice: Random) -> Card | None:
        new_subject = self._take(lambda card: sheet.isdisjoint((card.identity, card.subject)), dice)
        return new_subject or self._take(lambda card: card.identity not in sheet, dice)

    def _take(self, suits: Callable[[Card], bool], dice: Random) -> Card | None:
        place = next((place for place, card in enumerate(self.fresh) if suits(card)), None)
        if place is None:
            if not any(map(suits, self.dealt)):
                return None
            self.fresh, self.dealt = dice.sample(self.fresh + self.dealt, len(self)), []
            return self._take(suits, dice)
        card = self.fresh.pop(place)
        self.dealt.append(card)
        return card


class Stock:
    """The tasks that suit a slot, drawn as they are needed and sorted into decks by workload."""

    def __init__(self, slot: PlanSlot, sheets: Sequence[Sheet], seed: str, flip: bool | None):
        self._slot = slot
        self._undrawn = candidates(slot, sheets, seed, flip)
        self._dice = Dice(f"deal:{seed}")
        self._decks: dict[Hashable, _Deck] = defaultdict(_Deck)
        self._known: set[Model] = set()

    def deal(self, model: Task, sheets: Sequence[Sheet], variety: int) -> Iterator[Model]:
        """For each sheet a task like the model, from the closest deck that has this variety."""
        decks = self._decks_of(model)
        if model.givens not in self._known:
            self._known.add(model.givens)
            for deck in decks:
                deck.dealt.append(Card.of(model))
        # Where tasks share subjects, a sheet needs spare ones to choose from.
        least = SPARE_DRAWS if model.family.subject else 0
        while self._draw(max(len(sheets) - len(decks[0].fresh), least - len(self._known), 0)):
            pass
        varied = [deck for deck in decks if len(deck) >= variety] or decks[-2:]
        for sheet in sheets:
            card = next(filter(None, (deck.deal(sheet, self._dice) for deck in varied)), None)
            if card is None:
                raise too_few(self._slot)
            sheet |= {card.identity, card.subject}
            yield card.givens

    def _draw(self, count: int) -> bool:
        """Adds up to this many tasks, and tells whether there were any."""
        unknown = ((task, card) for task, card in self._undrawn if card.givens not in self._known)
        drawn = list(islice(unknown, count))
        for task, card in drawn:
            self._known.add(card.givens)
            for deck in self._decks_of(task):
                deck.fresh.append(card)
        return bool(drawn)

    def _decks_of(self, task: Task) -> list[_Deck]:
        """From the tasks that agree with it in every measure, to all tasks."""
        measures = workload(task)
        return [self._decks[measures[:agreeing]] for agreeing in range(len(measures), -1, -1)]
