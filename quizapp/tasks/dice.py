"""The only source of randomness in a task."""

import random
import secrets
from collections.abc import Callable
from typing import TypeVar

from quizapp.maths.numbers import Matrix, Vector, in_rows

REDRAWS = 60

T = TypeVar("T")


class Dice(random.Random):
    """Seeded with a string, it gives the same numbers in every process and Python version."""

    def chance(self, probability: float = 0.5) -> bool:
        return self.random() < probability

    def vector(self, length: int, low: int, high: int) -> Vector:
        return tuple(self.choices(range(low, high + 1), k=length))

    def grid(self, rows: int, columns: int, low: int, high: int) -> Matrix:
        return in_rows(self.vector(rows * columns, low, high), columns)

    def nonzero(self, limit: int) -> int:
        return self.choice((-1, 1)) * self.randint(1, limit)


def redrawn(draw: Callable[[], T], suits: Callable[[T], bool]) -> T:
    """The first draw that suits. Redrawing is bounded, so the last one may have to do."""
    for _ in range(REDRAWS):
        if suits(drawn := draw()):
            break
    return drawn


def secret_seed() -> str:
    return secrets.token_hex(16)
