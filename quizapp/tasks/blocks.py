"""The closed set of blocks that questions and solutions are made of, in no particular medium."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from quizapp.maths.numbers import Number
from quizapp.text import Message, Sayable

Position: TypeAlias = tuple[int, int]
"""A cell's row and column, from 0."""


@dataclass(frozen=True, slots=True)
class Text:
    text: Message


@dataclass(frozen=True, slots=True)
class Formula:
    """One line of calculation in plain Unicode."""

    text: Message


@dataclass(frozen=True, slots=True)
class Grid:
    """Numbers in rows, shaded by value. A signal is one row. A string, such as "?", is unshaded."""

    label: Message
    rows: Sequence[Sequence[Number | str]]
    marked: Collection[Position] = ()
    padding: Collection[Position] = ()
    first_index: int | None = None
    """Numbers the columns from here, as a filter with centred indices needs."""


@dataclass(frozen=True, slots=True)
class Table:
    header: Sequence[Sayable]
    rows: Sequence[Sequence[Sayable]]


@dataclass(frozen=True, slots=True)
class Code:
    source: str
    numbered: bool = False


@dataclass(frozen=True, slots=True)
class Picture:
    """A grey image, from 0 (black) to 255 (white)."""

    label: Message
    description: Message
    pixels: Sequence[Sequence[int]]


@dataclass(frozen=True, slots=True)
class Series:
    label: Message
    values: Sequence[Number]
    start: int = 0


@dataclass(frozen=True, slots=True)
class Plot:
    label: Message
    description: Message
    series: Sequence[Series]
    style: Literal["line", "stem"] = "line"


@dataclass(frozen=True, slots=True)
class Stage:
    layer: Sayable
    shape: Sequence[int] | None
    """The layer's output, channels first; None where it is unknown or the layer fails."""
    note: Sayable = ""
    fails: bool = False


@dataclass(frozen=True, slots=True)
class Chain:
    """A network as a chain of shapes. The first stage is its input."""

    stages: Sequence[Stage]


@dataclass(frozen=True, slots=True)
class Stop:
    """One position of a sliding window."""

    cell: Position
    covers: Sequence[Position]
    working: Message


@dataclass(frozen=True, slots=True)
class Sweep:
    """A window moving over padded inputs: movable on screen, a list of its stops on paper."""

    inputs: Sequence[Grid]
    kernels: Sequence[Grid]
    output: Grid
    stops: Sequence[Stop]
    part: str = "result"
    """The part whose first wrong cell the sweep opens at."""


@dataclass(frozen=True, slots=True)
class Slot:
    """Where a part is answered. A part without a slot follows the question's blocks."""

    part: str


@dataclass(frozen=True, slots=True)
class Row:
    """Blocks side by side, with symbols such as ∗ and = between them."""

    items: Sequence["Block | str"]


Block: TypeAlias = (
    Text | Formula | Grid | Table | Code | Picture | Plot | Chain | Sweep | Slot | Row
)


def flattened(items: Iterable[Block | str]) -> Iterator[Block]:
    """The blocks in reading order, each row replaced by those in it."""
    for item in items:
        if isinstance(item, Row):
            yield from flattened(item.items)
        elif not isinstance(item, str):
            yield item


@dataclass(frozen=True, slots=True)
class Step:
    """One step of a worked solution, and so one hint."""

    title: Message
    blocks: Sequence[Block]
