"""Writes rows as CSV and xlsx. Text stays text in both; None is an empty cell."""

import csv
import io
import re
from collections.abc import Sequence
from functools import cache
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

from quizapp.resources import TEMPLATES

Cell = str | float | None
Rows = Sequence[Sequence[Cell]]

_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_LIKE_AN_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")
_XLSX = TEMPLATES / "xlsx"
_FIXED_PARTS = {
    "[Content_Types].xml": "types.xml",
    "_rels/.rels": "package-links.xml",
    "xl/workbook.xml": "workbook.xml",
    "xl/_rels/workbook.xml.rels": "workbook-links.xml",
    "xl/styles.xml": "styles.xml",
}
_TEXT_STYLE, _HEADING_STYLE = 1, 2
"""Positions in styles.xml."""


def looks_like_formula(text: str) -> bool:
    # A lone dash is how Moodle writes "no grade", and no spreadsheet computes it.
    return text != "-" and _FORMULA.match(text) is not None


def write_csv(rows: Rows, decimal_mark: str = ".", encoding: str = "utf-8") -> bytes:
    """With a decimal comma, semicolons separate the cells, as Excel expects there."""

    @cache
    def written(cell: Cell) -> str:
        if not isinstance(cell, str):
            return "" if cell is None else f"{cell:.10g}".replace(".", decimal_mark)
        cell = _NOT_IN_XML.sub("\ufffd", cell)
        # A program that guesses another separator would start a cell there.
        cell = re.sub(r"(?<=[,;\t\r\n])(?=[\s\"]*[=+\-@])", "'", cell)
        return f"'{cell}" if looks_like_formula(cell) else cell

    text = io.StringIO()
    writer = csv.writer(text, delimiter=";" if decimal_mark == "," else ",")
    writer.writerows(map(written, row) for row in rows)
    return text.getvalue().encode(encoding)


def write_xlsx(rows: Rows) -> bytes:
    """The first row holds the headings. Written by hand: openpyxl is too slow for a large class."""
    from openpyxl.utils import get_column_letter

    @cache
    def content(cell: str | float, style: int) -> str:
        if not isinstance(cell, str):
            return f"><v>{cell}</v>"
        text = escape(_LIKE_AN_ESCAPE.sub("_x005F_", _NOT_IN_XML.sub("\ufffd", cell)))
        return f' s="{style}" t="inlineStr"><is><t xml:space="preserve">{text}</t></is>'

    letters = [get_column_letter(column) for column in range(1, len(rows[0]) + 1)]
    lines = []
    for number, row in enumerate(rows, 1):
        style = _HEADING_STYLE if number == 1 else _TEXT_STYLE
        cells = [
            f'<c r="{letter}{number}"{content(cell, style)}</c>'
            for letter, cell in zip(letters, row, strict=True)
            if cell is not None
        ]
        lines.append(f'<row r="{number}">{"".join(cells)}</row>')

    file = io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as package:
        for name, source in _FIXED_PARTS.items():
            package.writestr(name, (_XLSX / source).read_bytes())
        sheet = (_XLSX / "sheet.xml").read_text("utf-8").format(rows="".join(lines))
        package.writestr("xl/worksheets/sheet1.xml", sheet)
    return file.getvalue()
