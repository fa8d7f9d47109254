"""The usual slips in counting a layer's parameters, each as the right rule with one change."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from quizapp.maths.layers import BatchNorm, Conv, ConvTranspose, Linear, Pool, Sizes
from quizapp.maths.network import Passage
from quizapp.tasks import mistakes as known
from quizapp.tasks.mistakes import Mistake
from quizapp.text import Count, Message, msg, plural

UNWANTED_BIAS = Mistake("unwanted-bias", msg("Bias counted in a layer without one"))
CONVOLUTION_MISCOUNTS = (
    known.NO_BIAS,
    known.NO_INPUT_CHANNELS,
    known.ONE_BIAS_PER_LAYER,
    known.BIAS_PER_CHANNEL,
    known.BIAS_TWICE,
    known.ONE_FILTER_ONLY,
    known.NO_SHARING,
)
_BOTH = "neither depth nor bias"


class Miscount(NamedTuple):
    mistake: Mistake
    total: int
    feedback: Message
    variant: str = ""
    """Tells apart several ways to make one mistake."""
    same_for_each_filter: bool = True


def miscounts(passage: Passage) -> list[Miscount]:
    """Those that show in this layer's count."""
    layer = passage.layer
    found: list[Miscount] = []
    match layer:
        case Conv() | ConvTranspose():
            found += _bias_slips(layer)
            found += _depth_slips(layer)
            found += _filter_slips(layer, passage.output)
        case Linear():
            found += _bias_slips(layer)
        case BatchNorm():
            running = msg(
                "You counted four values for each channel of batch norm. Its running mean and "
                "variance are measured, not trained."
            )
            found.append(Miscount(known.BATCHNORM_FOUR, 4 * layer.num_features, running))
        case Pool():
            window = math.prod(layer.kernel)
            fixed = msg("You gave the pooling window weights. Pooling has nothing to learn.")
            found.append(Miscount(known.POOLING_HAS_PARAMETERS, window, fixed))
            each = window * passage.input[0]
            found.append(Miscount(known.POOLING_HAS_PARAMETERS, each, fixed, "each channel"))
    return [miscount for miscount in found if miscount.total != layer.parameters]


def miscounted_networks(passages: Sequence[Passage]) -> Iterator[tuple[Miscount, int, list[int]]]:
    """Each slip, made wherever it can be: its first miscount, that layer's number, all counts."""
    made: dict[tuple[str, str], tuple[Miscount, int, list[int]]] = {}
    right = [passage.layer.parameters for passage in passages]
    for place, passage in enumerate(passages):
        for miscount in miscounts(passage):
            way = miscount.mistake.id, miscount.variant
            made.setdefault(way, (miscount, place + 1, right.copy()))[2][place] = miscount.total
    for (_, variant), (miscount, number, counts) in made.items():
        if variant == _BOTH:  # A layer that allows only one of the two slips gets that one.
            unbiased = made[known.NO_BIAS.id, ""][2]
            shallow = made[known.NO_INPUT_CHANNELS.id, ""][2]
            counts = list(map(min, counts, unbiased, shallow))
        yield miscount, number, counts


def _weights_only(layer: Conv | ConvTranspose | Linear) -> Message:
    if isinstance(layer, Linear):
        return msg(
            "{count} counts the weights only. Each output of Linear also has a bias.",
            count=Count(layer.weights),
        )
    return plural(
        "{count} counts the weights only. The filter also has a bias.",
        "{count} counts the weights only. Each of the {n} filters also has a bias.",
        layer.out_channels,
        count=Count(layer.weights),
    )


def _bias_slips(layer: Conv | ConvTranspose | Linear) -> Iterator[Miscount]:
    if not layer.bias:
        unwanted = msg("You counted biases, but the layer says bias=False.")
        yield Miscount(UNWANTED_BIAS, replace(layer, bias=True).parameters, unwanted)
        return
    yield Miscount(known.NO_BIAS, layer.weights, _weights_only(layer))
    once = msg("You added one bias for the whole layer. Each filter or output has its own.")
    yield Miscount(known.ONE_BIAS_PER_LAYER, layer.weights + 1, once, same_for_each_filter=False)
    if isinstance(layer, Linear):
        return
    yield Miscount(
        known.BIAS_TWICE,
        layer.parameters + layer.biases,
        msg("You counted the biases twice: once in each filter, and again for the layer."),
        same_for_each_filter=False,
    )
    if layer.depth > 1:
        feedback = msg(
            "You counted a bias for each input channel. A filter has one bias, however deep it is."
        )
        yield Miscount(known.BIAS_PER_CHANNEL, layer.weights + layer.depth * layer.biases, feedback)
        shared = layer.weights + layer.in_channels
        yield Miscount(known.BIAS_PER_CHANNEL, shared, feedback, "shared", False)


def groups_left_out(groups: int) -> Message:
    return msg(
        "You let each filter see all input channels. With groups={groups}, it sees only those of "
        "its own group.",
        groups=groups,
    )


def _depth_slips(layer: Conv | ConvTranspose) -> Iterator[Miscount]:
    if layer.groups > 1:
        yield Miscount(
            known.GROUPS_IGNORED,
            replace(layer, groups=1).parameters,
            groups_left_out(layer.groups),
        )
    flat = replace(layer, in_channels=1, groups=1)
    shallow = plural(
        "You counted filters of depth 1. Each filter here reaches through {n} input channel.",
        "You counted filters of depth 1. Each filter here reaches through {n} input channels.",
        layer.depth,
    )
    yield Miscount(known.NO_INPUT_CHANNELS, flat.parameters, shallow)
    if layer.bias and layer.depth > 1:
        yield Miscount(known.NO_INPUT_CHANNELS, flat.weights, shallow, _BOTH)
        yield Miscount(known.NO_BIAS, flat.weights, _weights_only(flat), _BOTH)


def _filter_slips(layer: Conv | ConvTranspose, output: Sizes) -> Iterator[Miscount]:
    one = layer.parameters // layer.out_channels
    yield Miscount(
        known.ONE_FILTER_ONLY,
        one,
        msg(
            "{count} is the count for one filter. The layer has {filters} of them.",
            count=Count(one),
            filters=layer.out_channels,
        ),
        same_for_each_filter=False,
    )
    positions = math.prod(output[1:])
    yield Miscount(
        known.NO_SHARING,
        layer.parameters * positions,
        msg(
            "You multiplied by the number of positions, {positions}. A filter uses the same "
            "weights and bias at every position.",
            positions=Count(positions),
        ),
        same_for_each_filter=False,
    )
