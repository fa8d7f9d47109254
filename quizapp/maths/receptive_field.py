"""How much of the input one unit sees, layer by layer."""

import math
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from quizapp.maths.layers import AdaptivePool, BatchNorm, Conv, Layer, PassThrough, Pool, Sizes
from quizapp.maths.windows import Axis

UNEVEN = 0
"""The stride of adaptive pooling whose outputs don't divide its input."""


class Reach(NamedTuple):
    """Along one axis, in cells of the network's input."""

    field: int = 1
    jump: int = 1
    """From one unit to its neighbour, or UNEVEN."""

    def through(self, span: int, stride: int) -> "Reach":
        return Reach(self.field + (span - 1) * self.jump, self.jump * stride)


def reaches_along(windows: Iterable[Axis]) -> list[Reach]:
    """At the input, then after each of these windows."""
    reaches = [Reach()]
    for window in windows:
        reaches.append(reaches[-1].through(window.span, window.stride))
    return reaches


Reaches: TypeAlias = tuple[Reach, ...] | None
"""One for each spatial axis, or None where units have no one receptive field."""


def reaches_after(layer: Layer, shape: Sizes, before: Reaches) -> Reaches:
    """`shape` is the layer's input."""
    if before is None or isinstance(layer, PassThrough | BatchNorm):
        return before
    if isinstance(layer, Conv | Pool):
        windows = [(axis.span, axis.stride) for axis in layer.axes(shape)]
    elif isinstance(layer, AdaptivePool):
        windows = list(map(_widest_window, shape[1:], layer.output(shape)[1:]))
    else:
        return None
    pairs = list(zip(before, windows, strict=True))
    if any(reach.jump == UNEVEN and span > 1 for reach, (span, _) in pairs):
        return None
    return tuple([reach.through(*window) for reach, window in pairs])


def _widest_window(length: int, outputs: int) -> tuple[int, int]:
    """Adaptive window i covers ⌊i·length/outputs⌋ up to ⌈(i + 1)·length/outputs⌉."""
    if length % outputs == 0:
        return length // outputs, length // outputs
    latest_start = outputs - math.gcd(length, outputs)  # Within its cell, in 1/outputs of a cell.
    return -(-(latest_start + length) // outputs), UNEVEN
