"""Writes rows as CSV and xlsx. Text stays text in both; None is an empty cell."""

import csv
import io
import re
from collections.abc import Sequence
from functools import cache

Cell = str | float | None
Rows = Sequence[Sequence[Cell]]

_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_COLUMN_WIDTH = 18


def looks_like_formula(text: str) -> bool:
    # A lone dash is how Moodle writes "no grade", and no spreadsheet computes it.
    return text != "-" and _FORMULA.match(text) is not None


def write_csv(rows: Rows, decimal_mark: str = ".", encoding: str = "utf-8") -> bytes:
    """With a decimal comma, semicolons separate the cells, as Excel expects there."""

    @cache
    def written(cell: Cell) -> str:
        if not isinstance(cell, str):
            return "" if cell is None else f"{cell:.10g}".replace(".", decimal_mark)
        cell = _printable(cell)
        # A program that guesses another separator would start a cell there.
        cell = re.sub(r"(?<=[,;\t\r\n])(?=[\s\"]*[=+\-@])", "'", cell)
        return f"'{cell}" if looks_like_formula(cell) else cell

    text = io.StringIO()
    writer = csv.writer(text, delimiter=";" if decimal_mark == "," else ",")
    writer.writerows(map(written, row) for row in rows)
    return text.getvalue().encode(encoding)


def write_xlsx(rows: Rows) -> bytes:
    """The first row holds the headings, and the first two columns the names."""
    # Imported here, since few requests need it. openpyxl takes half as long again to write.
    from xlsxwriter import Workbook

    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 2)
        sheet.set_column(0, len(rows[0]) - 1, _COLUMN_WIDTH)
        heading = book.add_format({"num_format": "@", "bold": True, "text_wrap": True})
        text = book.add_format({"num_format": "@"})
        for y, row in enumerate(rows):
            style = text if y else heading
            for x, cell in enumerate(row):
                if isinstance(cell, float | int):
                    sheet.write_number(y, x, cell)
                elif cell and cell.startswith("<r>"):  # Whole, it would pass for rich text's XML.
                    sheet.write_rich_string(y, x, "<", "r", _printable(cell[2:]), style)
                elif cell:
                    sheet.write_string(y, x, _printable(cell), style)
    return file.getvalue()


def _printable(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", text)
