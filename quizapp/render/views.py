"""Blocks and parts with every word translated: what the API sends and every medium lays out.

All strings are plain text, except `svg`.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Annotated, Literal, TypeAlias

from pydantic import Discriminator


@dataclass(slots=True)
class TextView:
    text: str
    kind: Literal["text", "formula"] = "text"


@dataclass(frozen=True, slots=True)
class CellView:
    text: str
    shade: int
    """From −4 to 4: the value's sign, and its size within the grid."""
    marked: bool
    padding: bool


@dataclass(slots=True)
class GridView:
    label: str
    rows: list[list[CellView]]
    indices: list[str] | None
    kind: Literal["grid"] = "grid"

    def marking(self, cells: Collection[tuple[int, int]]) -> "GridView":
        rows = [
            [replace(cell, marked=(y, x) in cells) for x, cell in enumerate(row)]
            for y, row in enumerate(self.rows)
        ]
        return replace(self, rows=rows)


@dataclass(slots=True)
class TableView:
    header: list[str]
    rows: list[list[str]]
    kind: Literal["table"] = "table"


@dataclass(slots=True)
class CodeView:
    lines: list[str]
    numbered: bool
    kind: Literal["code"] = "code"


@dataclass(slots=True)
class FigureView:
    label: str
    description: str
    svg: str
    kind: Literal["figure"] = "figure"


@dataclass(slots=True)
class StageView:
    layer: str
    shape: str
    note: str
    fails: bool
    svg: str
    """A decorative sketch of the shape."""


@dataclass(slots=True)
class ChainView:
    stages: list[StageView]
    kind: Literal["chain"] = "chain"


@dataclass(slots=True)
class StopView:
    cell: tuple[int, int]
    covers: list[tuple[int, int]]
    label: str
    working: str


@dataclass(slots=True)
class SweepView:
    inputs: list[GridView]
    kernels: list[GridView]
    output: GridView
    stops: list[StopView]
    part: str
    kind: Literal["sweep"] = "sweep"


@dataclass(slots=True)
class SlotView:
    part: str
    kind: Literal["slot"] = "slot"


@dataclass(slots=True)
class SymbolView:
    text: str
    kind: Literal["symbol"] = "symbol"


@dataclass(slots=True)
class RowView:
    items: list["BlockView"]
    kind: Literal["row"] = "row"


BlockView: TypeAlias = Annotated[
    TextView
    | GridView
    | TableView
    | CodeView
    | FigureView
    | ChainView
    | SweepView
    | SlotView
    | SymbolView
    | RowView,
    Discriminator("kind"),
]


@dataclass(slots=True)
class OptionView:
    id: str
    text: str
    figure: BlockView | None


@dataclass(slots=True)
class PartView:
    id: str
    kind: Literal["number", "count", "vector", "grid", "shape", "choice"]
    label: str
    weight: int
    rows: int = 1
    columns: int = 1
    """With `rows`, the boxes to write in."""
    open_size: bool = False
    """The answer may need fewer boxes than there are."""
    axes: list[str] | None = None
    """A shape's axes, in the order in which they are typed."""
    options: list[OptionView] | None = None


@dataclass(slots=True)
class QuestionView:
    blocks: list[BlockView]
    """Holds exactly one slot for each part."""
    parts: list[PartView]


@dataclass(slots=True)
class StepView:
    title: str
    blocks: list[BlockView]
