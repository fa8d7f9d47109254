"""Small calculations, written out on their own numbers."""

from collections.abc import Iterable, Sequence

from quizapp.maths.numbers import Number
from quizapp.maths.windows import Axis
from quizapp.tasks.blocks import Formula
from quizapp.text import Message, formula, joined, operand


def extent(sizes: Sequence[int]) -> Message:
    """A window's size: 3, or 3 × 3."""
    return formula(" × ".join(["{}"] * len(sizes)), *sizes)


def dilated_span(axis: Axis) -> Message:
    """2·(3 − 1) + 1 = 5"""
    return formula("{}·({} − 1) + 1 = {}", axis.dilation, axis.size, axis.span)


def added(terms: Iterable[Number]) -> Message:
    """3 + (−1) + 2"""
    first, *rest = terms
    return joined(" + ", [first, *map(operand, rest)])


def products(values: Iterable[Number], weights: Iterable[Number]) -> Message:
    """3·1 + 4·(−2)"""
    pairs = zip(values, weights, strict=True)
    return joined(" + ", [formula("{}·{}", operand(x), operand(w)) for x, w in pairs])


def dot(values: Iterable[Number], weights: Iterable[Number]) -> Number:
    return sum([x * w for x, w in zip(values, weights, strict=True)])


def sum_working(terms: Sequence[Number]) -> Formula:
    """1 + (−2) + 4 = 3"""
    return Formula(formula("{} = {}", added(terms), sum(terms)))


def dot_working(values: Sequence[Number], weights: Sequence[Number], name: str = "") -> Formula:
    """y(0) = 1·5 + (−2)·3 = −1"""
    working = formula("{} = {}", products(values, weights), dot(values, weights))
    return Formula(formula("{} = {}", name, working) if name else working)
