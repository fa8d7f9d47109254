"""One layer's calculations, on its own numbers."""

from collections.abc import Iterator, Sequence

from quizapp.families.shared import sliding
from quizapp.families.shared.formulas import dilated_span
from quizapp.maths.layers import (
    AdaptivePool,
    BatchNorm,
    Conv,
    ConvTranspose,
    Flatten,
    Layer,
    Linear,
    Pool,
    Sizes,
)
from quizapp.tasks.blocks import Block, Formula, Text
from quizapp.text import Count, Message, Sayable, formula, joined, msg

SIZE_RULE = Formula(formula("⌊(n + 2·p − k) / s⌋ + 1"))
SIZE_SYMBOLS = Text(
    msg(
        "Along each axis, n is the input's size, p the padding on each side, k the number of "
        "cells that the window spans and s the stride. ⌊ ⌋ rounds down."
    )
)


def size_working(layer: Layer, shape: Sizes) -> list[Block]:
    """How the layer's output shape follows from its input's."""
    output = layer.output(shape)
    result = Formula(msg("Output shape: {shape}", shape=output))
    match layer:
        case Conv() | Pool() | ConvTranspose():
            return [channel_working(layer, shape), *length_working(layer, shape), result]
        case Flatten() if len(output) == 1:
            return [
                Text(msg("Flatten puts all values into one vector.")),
                Formula(formula("{} = {}", joined(" · ", shape), Count(output[0]))),
            ]
        case Flatten():
            reason = msg("Flatten joins the chosen axes into one. The batch axis counts as axis 0.")
        case AdaptivePool():
            reason = msg("Adaptive pooling keeps the channels and gives the size that it is told.")
        case Linear() if len(output) == 1:
            return [result]
        case Linear():
            reason = msg("Linear replaces the last axis by its own outputs.")
        case _:
            reason = msg("This layer keeps the shape.")
    return [Text(reason), result]


def channel_working(layer: Conv | ConvTranspose | Pool, shape: Sizes) -> Text:
    if isinstance(layer, Pool):
        return Text(
            msg("Pooling treats each channel by itself, so their number stays {n}.", n=shape[0])
        )
    return Text(msg("Each filter gives one channel, so their number is {n}.", n=layer.out_channels))


def length_working(layer: Conv | ConvTranspose | Pool, shape: Sizes) -> Iterator[Block]:
    if isinstance(layer, ConvTranspose):
        lengths = layer.output(shape)[1:]
        yield from _per_axis(list(map(_transposed_formula, layer.settings(shape), lengths)))
        return
    axes = layer.axes(shape)
    for span in dict.fromkeys(dilated_span(axis) for axis in axes if axis.span > axis.size):
        yield Formula(msg("Cells that the dilated window spans: {sum}", sum=span))
    if layer.padding in ("same", "full"):
        yield Text(msg("Here the padding comes to {amount}.", amount=sliding.padding_amount(axes)))
    yield from _per_axis(list(map(sliding.size_formula, axes)))


def _transposed_formula(settings: tuple[int, ...], outputs: int) -> Message:
    length, size, stride, padding, dilation, extra = settings
    span = size if dilation == 1 else formula("{}·({} − 1) + 1", dilation, size)
    terms = formula("({} − 1)·{} + {}", length, stride, span)
    if padding:
        terms = formula("{} − 2·{}", terms, padding)
    if extra:
        terms = formula("{} + {}", terms, extra)
    return formula("{} = {}", terms, outputs)


def _per_axis(sums: Sequence[Message]) -> list[Formula]:
    if len(sums) == 1:
        return [Formula(msg("Length: {sum}", sum=sums[0]))]
    if sums[0] == sums[1]:
        return [Formula(msg("Height and width: {sum}", sum=sums[0]))]
    return [Formula(msg("Height: {sum}", sum=sums[0])), Formula(msg("Width: {sum}", sum=sums[1]))]


def parameter_working(layer: Layer) -> list[Block]:
    match layer:
        case Conv() | ConvTranspose():
            return [*filter_working(layer), all_filters_working(layer)]
        case Linear():
            terms: Sayable = _with_bias((layer.in_features, layer.out_features), layer.biases)
            reason = msg("Linear has one weight for each pair of an input and an output.")
        case BatchNorm() if layer.parameters:
            terms = formula("{} · {}", layer.parameters // layer.num_features, layer.num_features)
            reason = msg("Batch norm's parameters belong to the channels.")
        case _:
            return [Text(msg("This layer has no trainable parameters."))]
    total = formula("{} = {}", terms, Count(layer.parameters))
    return [Text(reason), Formula(msg("Parameters: {sum}", sum=total))]


def per_filter(layer: Conv | ConvTranspose) -> int:
    return layer.weights_per_filter + layer.bias


def filter_working(layer: Conv | ConvTranspose) -> Iterator[Block]:
    if layer.groups > 1:
        share = formula("{} / {} = {}", layer.in_channels, layer.groups, layer.depth)
        yield Formula(msg("Channels that one filter sees: {sum}", sum=share))
    terms = _with_bias((*layer.kernel, layer.depth), int(layer.bias))
    total = formula("{} = {}", terms, Count(per_filter(layer)))
    yield Formula(msg("Parameters of one filter: {sum}", sum=total))


def all_filters_working(layer: Conv | ConvTranspose) -> Formula:
    counts = layer.out_channels, Count(per_filter(layer)), Count(layer.parameters)
    return Formula(msg("Parameters of all filters: {sum}", sum=formula("{} · {} = {}", *counts)))


def _with_bias(factors: Sequence[int], biases: int) -> Sayable:
    product = joined(" · ", factors)
    return formula("{} + {}", product, biases) if biases else product


def total_working(counts: Sequence[int]) -> Formula:
    terms = [Count(count) for count in counts if count]
    total: Sayable = Count(sum(terms))
    if len(terms) > 1:
        total = formula("{} = {}", joined(" + ", terms), total)
    return Formula(msg("Parameters in all: {sum}", sum=total))
