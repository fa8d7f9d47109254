"""Completes a draft: deals the other variants, each as hard as the first."""

from collections.abc import Hashable, Sequence

from quizapp.maths.model import Model
from quizapp.sheets.dealing import Card, Deck, Sheet, candidates, deal_one, sheet_of, variety_needed
from quizapp.sheets.drafts import Draft
from quizapp.sheets.options import Progress
from quizapp.sheets.workload import workload
from quizapp.sheets.worksheet import SheetTask, Worksheet
from quizapp.tasks.dice import Dice

_Hand = dict[int, Model]
"""A variant's givens so far, by position."""


def complete(
    draft: Draft,
    seed: str,
    earlier: Worksheet | None = None,
    progress: Progress = lambda _done, _total: None,
) -> Worksheet:
    """Where the draft still has a task of the earlier worksheet, every variant keeps its own."""
    hands = [dict(enumerate(entry.givens for entry in draft.tasks))]
    hands += [_kept(draft, earlier, index) for index in range(1, draft.plan.variant_count)]
    sheets = [sheet_of(draft.tasks[at].but(givens=hand[at]).task for at in hand) for hand in hands]
    for position, slot in enumerate(draft.places):
        if lacking := [index for index, hand in enumerate(hands) if position not in hand]:
            decks = _decks(draft, position, sheets, f"{seed}:{position}")
            for index in lacking:
                hands[index][position] = deal_one(decks, sheets[index], slot)
        progress(position + 1, len(draft.tasks))
    variants = [
        draft.variant(index, (entry.but(givens=hand[at]) for at, entry in enumerate(draft.tasks)))
        for index, hand in enumerate(hands)
    ]
    return Worksheet(plan=draft.plan, variants=tuple(variants))


def _kept(draft: Draft, earlier: Worksheet | None, index: int) -> _Hand:
    own = {at: entry.givens for at, entry in enumerate(draft.tasks) if entry.own}
    if earlier is None or index >= len(earlier.variants):
        return own
    twins = zip(earlier.variants[0].tasks, earlier.variants[index].tasks, strict=True)
    twin_of = {_unmarked(first): twin.givens for first, twin in twins}
    kept = {at: twin_of.get(_unmarked(entry)) for at, entry in enumerate(draft.tasks)}
    return {
        at: givens for at, givens in kept.items() if givens and givens not in own.values()
    } | own


def _unmarked(entry: SheetTask) -> SheetTask:
    return entry.but(points=0)


def _decks(draft: Draft, position: int, sheets: Sequence[Sheet], seed: str) -> list[Deck]:
    """The tasks closest to the first variant's that are varied enough, then looser ones."""
    model, slot = draft.tasks[position].task, draft.places[position]
    measures = workload(model)
    alike: list[list[Card]] = [[] for _ in range(len(measures) + 1)]  # By how many measures agree.
    for task, card in candidates(slot, sheets, seed, draft.plan.conventions.flip):
        if card.givens != model.givens:
            for agreeing in range(_agreement(measures, workload(task)) + 1):
                alike[agreeing].append(card)
        if len(alike[-1]) == len(sheets) and model.family.subject is None:
            break
    enough = variety_needed(sum(not entry.own for entry in draft.tasks), len(sheets))
    closest_first = [[*cards, Card.of(model)] for cards in reversed(alike)]
    varied = [cards for cards in closest_first if len(cards) >= enough] or closest_first[-2:]
    return [Deck(cards, Dice(f"match:{seed}")) for cards in varied]


def _agreement(these: Sequence[Hashable], those: Sequence[Hashable]) -> int:
    pairs = enumerate(zip(these, those, strict=True))
    return next((index for index, (this, that) in pairs if this != that), len(these))
