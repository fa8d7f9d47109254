"""How much of the input one unit sees, layer by layer."""

import math
from typing import NamedTuple, TypeAlias

from quizapp.maths.layers import AdaptivePool, BatchNorm, Conv, Layer, PassThrough, Pool, Sizes


class Reach(NamedTuple):
    """Along one axis, in cells of the network's input."""

    field: int = 1
    jump: int | None = 1
    """From one unit to its neighbour; None where adaptive pooling made that uneven."""

    def through(self, span: int, stride: int | None) -> "Reach | None":
        if self.jump is None:
            return self if span == 1 else None
        return Reach(self.field + (span - 1) * self.jump, stride and self.jump * stride)


Reaches: TypeAlias = tuple[Reach, ...] | None
"""One for each spatial axis, or None where units have no one receptive field."""


def reaches_after(layer: Layer, shape: Sizes, before: Reaches) -> Reaches:
    """`shape` is the layer's input."""
    if before is None or isinstance(layer, PassThrough | BatchNorm):
        return before
    windows: list[tuple[int, int | None]]
    if isinstance(layer, Conv | Pool):
        windows = [(axis.span, axis.stride) for axis in layer.axes(shape)]
    elif isinstance(layer, AdaptivePool):
        windows = list(map(_widest_window, shape[1:], layer.output(shape)[1:]))
    else:
        return None
    after = [reach.through(*window) for reach, window in zip(before, windows, strict=True)]
    return None if None in after else tuple(filter(None, after))


def _widest_window(length: int, outputs: int) -> tuple[int, int | None]:
    """Adaptive window i covers ⌊i·length/outputs⌋ up to ⌈(i + 1)·length/outputs⌉."""
    if length % outputs == 0:
        return length // outputs, length // outputs
    latest_start = outputs - math.gcd(length, outputs)  # Within its cell, in 1/outputs of a cell.
    return -(-(latest_start + length) // outputs), None
