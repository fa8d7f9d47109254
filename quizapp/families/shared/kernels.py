"""Sums over a kernel's weights, and how they are written out."""

from collections.abc import Sequence

from quizapp.families.shared.convolution import flipped
from quizapp.families.shared.convolution_steps import products
from quizapp.families.shared.sliding import added
from quizapp.maths.numbers import Nested, Number
from quizapp.tasks.blocks import Formula
from quizapp.text import formula


def flipped_if(flip: bool, kernel: Nested) -> Nested:
    return flipped(kernel) if flip else kernel


def dot(weights: Sequence[Number], values: Sequence[Number]) -> Number:
    return sum([weight * value for weight, value in zip(weights, values, strict=True)])


def sum_working(values: Sequence[Number]) -> Formula:
    """1 + (−2) + 4 = 3"""
    return Formula(formula("{} = {}", added(values), sum(values)))


def dot_working(weights: Sequence[Number], values: Sequence[Number], name: str = "") -> Formula:
    """y(0) = 1·5 + (−2)·3 = −1"""
    working = formula("{} = {}", products(weights, values), dot(weights, values))
    return Formula(formula("{} = {}", name, working) if name else working)
