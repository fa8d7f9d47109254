"""Completes a draft: deals the other variants, each as hard as the first."""

from collections import Counter
from math import ceil

from quizapp.maths.model import Model
from quizapp.sheets.dealing import sheet_of
from quizapp.sheets.decks import Stock
from quizapp.sheets.drafts import Draft
from quizapp.sheets.options import Progress
from quizapp.sheets.worksheet import SheetTask, Worksheet

_COMBINATIONS_A_VARIANT = 1_000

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
    slots = [place.but(points=None) for place in draft.places]
    stocks = {
        slot: Stock(slot.but(count=count), sheets, f"{seed}:{index}", draft.plan.conventions.flip)
        for index, (slot, count) in enumerate(Counter(slots).items())
    }
    variety = _variety_needed(draft)
    for position, (slot, first) in enumerate(zip(slots, draft.tasks, strict=True)):
        if lacking := [index for index, hand in enumerate(hands) if position not in hand]:
            dealt = stocks[slot].deal(first.task, [sheets[index] for index in lacking], variety)
            for index, givens in zip(lacking, dealt, strict=True):
                hands[index][position] = givens
        progress(position + 1, len(draft.tasks))
    variants = [
        draft.variant(index, (entry.but(givens=hand[at]) for at, entry in enumerate(draft.tasks)))
        for index, hand in enumerate(hands)
    ]
    return Worksheet.unchecked(plan=draft.plan, variants=tuple(variants))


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


def _variety_needed(draft: Draft) -> int:
    """With this many tasks for each place, two variants are very unlikely to come out alike."""
    places, variants = sum(not entry.own for entry in draft.tasks), draft.plan.variant_count
    return min(variants, ceil(pow(_COMBINATIONS_A_VARIANT * variants, 1 / max(places, 1))))
