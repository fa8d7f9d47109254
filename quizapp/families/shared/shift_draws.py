"""Draws signals whose shift has a chosen effect on a layer's output."""

from quizapp.families.shared.convolution_draws import lopsided
from quizapp.families.shared.shifts import CHANGED, MOVED, SAME, ShiftedSignal, outputs, relation_of
from quizapp.maths.numbers import Vector
from quizapp.tasks.dice import Dice

REDRAWS = 30


def draw_shift(dice: Dice, level: int, flip: bool | None) -> ShiftedSignal:
    if level == 1:
        kernel, distance = lopsided(dice, 2), dice.choice((1, 2, 2))
        signal = (0, *dice.vector(4, 1, 6), 0, *[0] * distance)
        return _either_way(dice, signal, distance, kernel, 1, bool(flip))
    wanted = dice.choice((MOVED, CHANGED, SAME) if level == 2 else (MOVED, CHANGED))
    for _ in range(REDRAWS):
        givens = _pooled(dice, wanted) if level == 2 else _strided(dice, wanted, bool(flip))
        if relation_of(*outputs(givens)) == wanted:
            break
    return givens


def _either_way(
    dice: Dice, signal: Vector, distance: int, kernel: Vector | None, stride: int, flip: bool
) -> ShiftedSignal:
    """Takes a signal with room to move right, and mirrors half of the tasks."""
    way = dice.choice((1, -1))
    return ShiftedSignal(
        signal=signal[::way], shift=distance * way, kernel=kernel, stride=stride, flip=flip
    )


def _pooled(dice: Dice, wanted: str) -> ShiftedSignal:
    """Four windows of three cells, each with one peak that a shift may push over a border."""
    distance = 3 if wanted == MOVED else dice.choice((1, 1, 2))
    signal = [*dice.vector(12 - distance, 0, 2), *[0] * distance]
    for window, peak in enumerate(dice.sample(range(3, 10), 3 if wanted == MOVED else 4)):
        stays = wanted == SAME or window == 3
        signal[3 * window + dice.randrange(3 - distance if stays else 3)] = peak
    return _either_way(dice, tuple(signal), distance, None, 3, False)


def _strided(dice: Dice, wanted: str, flip: bool) -> ShiftedSignal:
    stride = dice.choice((2, 2, 3))
    distance = stride if wanted == MOVED else dice.choice([d for d in (1, 2, 3) if d != stride])
    signal = (*dice.vector(stride * (5 if stride == 2 else 4) - distance, 1, 6), *[0] * distance)
    return _either_way(dice, signal, distance, lopsided(dice, stride), stride, flip)
