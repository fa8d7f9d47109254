"""Lays out the plot of a learner's progress, in per cent of its width and height."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from fractions import Fraction

_MOST_TICKS = 4


@dataclass(frozen=True)
class Timeline:
    path: str
    ticks: list[tuple[int, float]]
    """Each value on the axis, with its distance from the top."""
    days: list[tuple[date, Fraction]]
    """The total at the end of each day on which it changed."""


def timeline(totals: Sequence[tuple[datetime, float]], now: datetime) -> Timeline | None:
    if not totals:
        return None
    start, highest = totals[0][0], max(1, *(total for _, total in totals))
    seconds = max((now - start).total_seconds(), 1)
    gap = math.ceil(highest / _MOST_TICKS)
    top = math.ceil(highest / gap) * gap

    def depth(total: float) -> float:
        return round(100 - 100 * total / top, 1)

    # A margin on both sides keeps the first and the latest step in sight.
    steps = [
        f"H{2 + 94 * (at - start).total_seconds() / seconds:.1f}V{depth(n)}" for at, n in totals
    ]
    days = {at.date(): round(Fraction(total), 2) for at, total in totals}
    ticks = [(value, depth(value)) for value in range(0, top + 1, gap)]
    return Timeline(f"M0 100{''.join(steps)}H100", ticks, list(days.items()))
