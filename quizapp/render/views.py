"""Blocks and parts with every word translated: what the API sends and every medium lays out.

All strings are plain text, except `svg`. Views are neither compared nor printed, and every command
would wait for those methods to be generated.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Annotated, Literal, TypeAlias

from pydantic import Discriminator


@dataclass(eq=False, repr=False)
class TextView:
    text: str
    kind: Literal["text", "formula"] = "text"


@dataclass(frozen=True, eq=False, repr=False)
class CellView:
    text: str
    shade: int
    """From −4 to 4: the value's sign, and its size within the grid."""
    marked: bool
    padding: bool


@dataclass(eq=False, repr=False)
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


@dataclass(eq=False, repr=False)
class TableView:
    header: list[str]
    rows: list[list[str]]
    kind: Literal["table"] = "table"


@dataclass(eq=False, repr=False)
class CodeView:
    lines: list[str]
    numbered: bool
    kind: Literal["code"] = "code"


@dataclass(eq=False, repr=False)
class FigureView:
    label: str
    description: str
    svg: str
    kind: Literal["figure"] = "figure"


@dataclass(eq=False, repr=False)
class StageView:
    layer: str
    shape: str
    note: str
    fails: bool
    svg: str
    """A decorative sketch of the shape."""


@dataclass(eq=False, repr=False)
class ChainView:
    stages: list[StageView]
    kind: Literal["chain"] = "chain"


@dataclass(eq=False, repr=False)
class StopView:
    cell: tuple[int, int]
    covers: list[tuple[int, int]]
    label: str
    working: str


@dataclass(eq=False, repr=False)
class SweepView:
    inputs: list[GridView]
    kernels: list[GridView]
    output: GridView
    stops: list[StopView]
    part: str
    kind: Literal["sweep"] = "sweep"


@dataclass(eq=False, repr=False)
class SlotView:
    part: str
    kind: Literal["slot"] = "slot"


@dataclass(eq=False, repr=False)
class SymbolView:
    text: str
    kind: Literal["symbol"] = "symbol"


@dataclass(eq=False, repr=False)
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


@dataclass(eq=False, repr=False)
class OptionView:
    id: str
    text: str
    figure: BlockView | None


@dataclass(eq=False, repr=False)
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


@dataclass(eq=False, repr=False)
class QuestionView:
    blocks: list[BlockView]
    """Holds exactly one slot for each part."""
    parts: list[PartView]


@dataclass(eq=False, repr=False)
class StepView:
    title: str
    blocks: list[BlockView]
