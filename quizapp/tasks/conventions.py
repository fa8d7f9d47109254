"""Where lectures disagree. Conventions travel beside a task's givens, never inside them."""

from pydantic import StrictBool

from quizapp.maths.model import Model
from quizapp.text import AxisOrder


class Conventions(Model):
    flip: StrictBool | None = None
    """Whether drawn kernels are flipped. Without a rule, each level does what suits it."""
    axes: AxisOrder = "chw"
