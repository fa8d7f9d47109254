"""The kinds of answer that a question can ask for."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, TypeAlias

from quizapp.tasks.blocks import Block
from quizapp.text import Message, Sayable, msg

Answers: TypeAlias = Mapping[str, Any]
"""A value for each part's id: a key, a wrong key or what a student's text was read as.

A number or count is an `int` or `Fraction`; a vector or shape is a tuple of them; a grid is a
tuple of rows; a choice is its option's id. A cell that a student left empty is None.
"""


@dataclass(frozen=True, slots=True)
class BasePart:
    id: str
    label: Message
    _: KW_ONLY
    weight: int = 1


@dataclass(frozen=True, slots=True)
class NumberPart(BasePart):
    """One value, in which a comma or a point is always the decimal mark."""


@dataclass(frozen=True, slots=True)
class CountPart(BasePart):
    """A whole number, which may have grouped digits or be left as arithmetic."""


@dataclass(frozen=True, slots=True)
class VectorPart(BasePart):
    length: int
    open_size: bool = False
    """Finding the size is part of the exercise: `length` is only the room to write in."""


@dataclass(frozen=True, slots=True)
class GridPart(BasePart):
    rows: int
    columns: int
    open_size: bool = False
    """Finding the size is part of the exercise: `rows` and `columns` are only the room."""


@dataclass(frozen=True, slots=True)
class ShapePart(BasePart):
    axes: Sequence[Message]
    follows_lecture: bool = True
    """Shown and typed in the lecture's axis order. PyTorch's own shapes keep theirs."""


@dataclass(frozen=True, slots=True)
class Option:
    text: Sayable
    figure: Block | None = None


@dataclass(frozen=True, slots=True)
class ChoicePart(BasePart):
    """One of several options. Their ids are a, b, c …, so that an id gives nothing away."""

    options: Sequence[Option]


Part: TypeAlias = NumberPart | CountPart | VectorPart | GridPart | ShapePart | ChoicePart


def option_id(position: int) -> str:
    return chr(ord("a") + position)


def map_axes(dimensions: int) -> tuple[Message, ...]:
    """The axes of a flat vector (1), a signal (2) or an image (3), channels first."""
    return {
        1: (msg("features"),),
        2: (msg("channels"), msg("length")),
        3: (msg("channels"), msg("height"), msg("width")),
    }[dimensions]
