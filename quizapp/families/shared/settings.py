"""A layer's settings as a student chooses them, before anything is run with them."""

from collections.abc import Mapping

from quizapp.maths.windows import to_whole
from quizapp.text import Refusal, formula


def require_possible(settings: Mapping[str, int]) -> None:
    """Refuses what no layer can have, such as a stride of 0."""
    for name, value in settings.items():
        try:
            to_whole(value, lowest=0 if name == "padding" else 1)
        except Refusal as refusal:
            raise Refusal(formula("{}: {}", name, refusal.message)) from refusal
