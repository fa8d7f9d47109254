"""Exact 1D and 2D pooling."""

import math
from typing import Literal, Self

from pydantic import StrictBool, model_validator

from quizapp.maths.model import Model
from quizapp.maths.numbers import Array, Tensor, divided, over_common_denominator, shape_of
from quizapp.maths.windows import (
    PADDING,
    Axes,
    Padding,
    PerAxis,
    lay_out,
    output_size,
    require_affordable,
    window_table,
    windows,
)
from quizapp.text import Refusal, msg


class Pooling(Model):
    op: Literal["pool1d", "pool2d"]
    input: Tensor
    mode: Literal["max", "avg"]
    size: PerAxis
    stride: PerAxis | None = None
    padding: Padding = 0
    dilation: PerAxis = 1
    ceil_mode: StrictBool = False
    count_include_pad: StrictBool = True

    @property
    def axes(self) -> Axes:
        lengths = shape_of(self.input)[1:]
        stride = self.size if self.stride is None else self.stride
        return lay_out(lengths, self.size, stride, self.padding, self.dilation, self.ceil_mode)

    @property
    def counts_padding(self) -> bool:
        return self.mode == "avg" and self.count_include_pad

    @model_validator(mode="after")
    def _is_solvable(self) -> Self:
        dimensions = 1 if self.op == "pool1d" else 2
        if len(shape_of(self.input)) != dimensions + 1:
            raise Refusal(
                msg(
                    "{op} needs an input of the form [channel]{axes}.",
                    op=self.op,
                    axes="[x]" if dimensions == 1 else "[y][x]",
                )
            )
        require_affordable(self.axes, maps=len(self.input), channels_per_map=1)
        if not cells_counted(self).all():
            raise Refusal(msg("A window covers only padding, so it has no value. Pad less."))
        return self


def cells_counted(problem: Pooling) -> Array:
    """For each position of the window, how many of its cells take part."""
    lowest = PADDING if problem.counts_padding else 0
    counts: Array = (window_table(problem.axes) >= lowest).sum(axis=1).astype(object)
    return counts


def pool(problem: Pooling) -> Array:
    """The pooled maps, [channel][…]."""
    axes = problem.axes
    maps, denominator = over_common_denominator(problem.input)
    pooled: Array
    if problem.mode == "max":
        pooled = windows(maps, axes, fill=-math.inf).max(axis=2)
        if denominator > 1:
            pooled = divided(pooled, denominator)
    else:
        pooled = divided(windows(maps, axes).sum(axis=2), cells_counted(problem) * denominator)
    return pooled.reshape(len(maps), *output_size(axes))
