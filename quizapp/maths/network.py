"""Traces shapes, parameters and the receptive field through a chain of layers."""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, StrictStr, model_validator

from quizapp.maths.layer_parser import parse_layer
from quizapp.maths.layers import AdaptivePool, Conv, ConvTranspose, Layer, Pool, Sizes
from quizapp.maths.literals import MAX_MAGNITUDE
from quizapp.maths.model import Model
from quizapp.maths.receptive_field import Reach, Reaches, reaches_after
from quizapp.maths.windows import Whole
from quizapp.text import Count, Message, Refusal, Shape, msg

MAX_LAYERS = 500


class Network(Model):
    op: Literal["network"] = "network"
    input: Annotated[tuple[Whole, ...], Field(min_length=1, max_length=3, fail_fast=True)]
    layers: Annotated[
        tuple[StrictStr, ...], Field(min_length=1, max_length=MAX_LAYERS, fail_fast=True)
    ]

    @classmethod
    def of(cls, shape: Iterable[int], layers: Iterable[Layer | str]) -> Self:
        return cls(input=tuple(shape), layers=tuple(map(str, layers)))

    @property
    def parsed(self) -> tuple[Layer, ...]:
        return tuple(map(parse_layer, self.layers))

    @model_validator(mode="after")
    def _is_readable(self) -> Self:
        for number, text in enumerate(self.layers, 1):
            try:
                parse_layer(text)
            except Refusal as refusal:
                raise Refusal(at_layer(number, refusal.message)) from refusal
        return self


def at_layer(number: int, cause: Message) -> Message:
    return msg("Layer {number}: {cause}", number=number, cause=cause)


class Passage(NamedTuple):
    """One layer that ran."""

    layer: Layer
    input: Shape
    output: Shape


class Failure(NamedTuple):
    number: int
    """The layer's place, from 1."""
    layer: Layer
    cause: Message


class Trace(NamedTuple):
    """Everything here covers the layers that ran: all of them, unless there is a `failure`."""

    input: Shape
    passages: tuple[Passage, ...]
    failure: Failure | None = None

    @property
    def shapes(self) -> tuple[Shape, ...]:
        return tuple([passage.output for passage in self.passages])

    @property
    def output(self) -> Shape:
        return self.passages[-1].output if self.passages else self.input

    @property
    def params(self) -> tuple[int, ...]:
        return tuple([passage.layer.parameters for passage in self.passages])

    @property
    def total_params(self) -> int:
        return sum(self.params)

    @property
    def reaches(self) -> list[Reaches]:
        """At the input, then after each layer."""
        reaches: list[Reaches] = [(Reach(),) * (len(self.input) - 1)]
        for passage in self.passages:
            reaches.append(reaches_after(passage.layer, passage.input, reaches[-1]))
            _require_countable(max((reach.field for reach in reaches[-1] or ()), default=1))
        return reaches

    @property
    def receptive_field(self) -> Sizes | None:
        """That of the last convolution or pooling layer, not clipped to the input."""
        last = 0
        for number, passage in enumerate(self.passages, 1):
            if isinstance(passage.layer, Conv | ConvTranspose | Pool | AdaptivePool):
                last = number
        reaches = self.reaches[last]
        return None if reaches is None else tuple([reach.field for reach in reaches])


def trace(problem: Network) -> Trace:
    return _remembered_trace(problem.input, problem.layers)


@lru_cache(maxsize=64)  # A task's question, key, mistakes and marking all start from its trace.
def _remembered_trace(shape: Sizes, layers: tuple[str, ...]) -> Trace:
    return trace_layers(shape, map(parse_layer, layers))


def trace_layers(shape: Sizes, layers: Iterable[Layer]) -> Trace:
    start = current = Shape(shape)
    passages: list[Passage] = []
    for number, layer in enumerate(layers, 1):
        try:
            output = layer.output(current)
        except Refusal as refusal:
            return Trace(start, tuple(passages), Failure(number, layer, refusal.message))
        _require_countable(math.prod(output))
        passages.append(Passage(layer, current, output))
        current = output
    return Trace(start, tuple(passages))


def _require_countable(cells: int) -> None:
    if cells > MAX_MAGNITUDE:
        raise Refusal(
            msg(
                "The network is too large: a feature map or a receptive field has more than "
                "{limit} cells.",
                limit=Count(MAX_MAGNITUDE),
            )
        )
