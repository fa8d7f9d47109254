"""Patches that a kernel must tell apart, and the perceptron rule that finds such a kernel."""

from functools import lru_cache
from typing import NamedTuple, Self

from pydantic import StrictBool, model_validator

from quizapp.families.shared.convolution import flipped
from quizapp.maths.model import Model
from quizapp.maths.numbers import Array, Matrix, Number, Tensor, array, nested, shape_of
from quizapp.text import Refusal, msg

MAX_PATCHES = 8
MAX_SIDE = 5
MAX_CORRECTIONS = 1000


class Design(NamedTuple):
    kernel: Matrix
    """As it is written down, before any flip."""
    bias: Number = 0

    @property
    def negated(self) -> "Design":
        return Design(nested(-array(self.kernel)), -self.bias)


class Attempt(NamedTuple):
    design: Design
    added: int | None = None
    """The place of the patch that was added to the attempt before."""
    subtracted: int | None = None


class Separation(Model):
    wanted: Tensor
    """[patch][y][x]: the kernel must give more than 0 on each."""
    unwanted: Tensor
    """[patch][y][x]: it must give 0 or less on each."""
    with_bias: StrictBool = False
    flip: StrictBool = False

    @model_validator(mode="after")
    def _is_solvable(self) -> Self:
        size = shape_of(self.wanted)[1:]
        if len(size) != 2 or size != shape_of(self.unwanted)[1:]:
            raise Refusal(msg("Give two lists of patches, [patch][y][x], all of one size."))
        if max(size) > MAX_SIDE or len(self.patches) > MAX_PATCHES:
            raise Refusal(
                msg(
                    "This doesn't fit on a page: the limit for the number of patches is {patches}, "
                    "and for their size {side} × {side}.",
                    patches=MAX_PATCHES,
                    side=MAX_SIDE,
                )
            )
        attempts(self)
        return self

    @property
    def patches(self) -> tuple[Matrix, ...]:
        return self.wanted + self.unwanted

    def laid(self, kernel: Matrix) -> Matrix:
        """The weights as they lie on a patch. Being a flip or nothing, it is its own inverse."""
        return flipped(kernel) if self.flip else kernel

    def responses(self, design: Design) -> list[Number]:
        sums: Array = (array(self.patches) * array(self.laid(design.kernel))).sum(axis=(1, 2))
        return [total + design.bias for total in sums]

    def failures(self, design: Design) -> list[int]:
        """The places in `patches` where the design does the wrong thing."""
        responses = enumerate(self.responses(design))
        return [place for place, value in responses if (value > 0) != (place < len(self.wanted))]


@lru_cache(maxsize=64)
def attempts(task: Separation) -> tuple[Attempt, ...]:
    """The wanted patches minus the unwanted ones, then corrections until the design works."""
    patches, count = array(task.patches), len(task.wanted)
    weights = patches[:count].sum(axis=0) - patches[count:].sum(axis=0)
    history: list[Attempt] = []
    added = subtracted = None
    for _ in range(MAX_CORRECTIONS):
        kernel = task.laid(nested(weights))
        sums = task.responses(Design(kernel))
        weakest = min(range(count), key=sums.__getitem__)
        loudest = max(range(count, len(sums)), key=sums.__getitem__)
        bias = -sums[loudest] if task.with_bias else 0
        history.append(Attempt(Design(kernel, bias), added, subtracted))
        missed, fired = sums[weakest] + bias <= 0, sums[loudest] + bias > 0
        if not (missed or fired):
            return tuple(history)
        # With a bias only the gap between the two counts, so it is widened from both sides.
        added = weakest if missed else None
        subtracted = loudest if fired or task.with_bias else None
        if added is not None:
            weights = weights + patches[added]
        if subtracted is not None:
            weights = weights - patches[subtracted]
    raise Refusal(
        msg("No kernel was found that tells these patches apart. Change them, or allow a bias.")
    )
