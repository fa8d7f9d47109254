"""Draws kernels that leave a convolution's mistakes visible."""

from collections.abc import Sequence

from quizapp.maths.numbers import Matrix, Number, Vector, in_rows
from quizapp.tasks.dice import Dice

SMALL_WEIGHTS = (-2, -1, -1, 0, 1, 1, 1, 2, 2)
SPARSE_WEIGHTS = (-2, -1, -1, 0, 0, 0, 0, 1, 1, 1, 2)


def lopsided(dice: Dice, length: int, weights: Sequence[Number] = SMALL_WEIGHTS) -> Vector:
    """At least two weights whose ends differ and aren't 0, so that a flip or a gap shows."""
    first = dice.choice([weight for weight in weights if weight])
    last = dice.choice([weight for weight in weights if weight and weight != first])
    return (first, *dice.choices(weights, k=length - 2), last)


def square_kernel(dice: Dice, size: int) -> Matrix:
    """A kernel that neither a flip nor a transposition leaves as it is."""
    weights = SMALL_WEIGHTS if size == 2 else SPARSE_WEIGHTS
    cells = list(lopsided(dice, size * size, weights))
    cells[size] = dice.choice([weight for weight in weights if weight != cells[1]])
    return in_rows(cells, size)
