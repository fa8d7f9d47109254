"""Reads an xlsx workbook's cells as Excel shows them."""

import io
import re
import warnings
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING
from zipfile import ZipFile

from quizapp.classroom.rosters.layout import find_header
from quizapp.classroom.rosters.limits import tidy_table
from quizapp.text import Refusal, msg

if TYPE_CHECKING:
    from openpyxl.cell.read_only import EmptyCell, ReadOnlyCell
    from openpyxl.worksheet._read_only import ReadOnlyWorksheet

MAX_UNPACKED_MEGABYTES = 12
_MAX_SHEETS = 10
_EXCEL_ROWS = 2**20
_MAX_CELLS = 3_000_000
"""Empty ones count, since a row is filled up to its last formatted cell."""
_ZERO_PADDED = re.compile(r"0{2,20}")


def read_workbook(data: bytes) -> list[list[str]]:
    """The first visible sheet that has a header, or else the first that has anything."""
    try:
        _check_archive(data)
        with warnings.catch_warnings(action="ignore"):  # About styles that openpyxl leaves out.
            return _best_sheet(data)
    except Refusal:
        raise
    except Exception as error:  # A damaged file fails in openpyxl with errors of any class.
        raise Refusal(msg("This workbook is damaged. Open it and save it again.")) from error


def _check_archive(data: bytes) -> None:
    with ZipFile(io.BytesIO(data)) as archive:
        # zipfile never unpacks more than a member declares.
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_MEGABYTES * 2**20:
            raise Refusal(
                msg(
                    "This workbook unpacks to more than {limit} MB. "
                    "Copy the list alone into a new one.",
                    limit=MAX_UNPACKED_MEGABYTES,
                )
            )
        if "xl/workbook.xml" not in archive.namelist():
            raise Refusal(
                msg("Files such as .ods, .numbers, .docx or .zip can’t be read. Use xlsx or CSV.")
            )


def _best_sheet(data: bytes) -> list[list[str]]:
    # Late: the server and most commands import this module, but seldom meet a workbook.
    from openpyxl import load_workbook
    from openpyxl.worksheet._read_only import ReadOnlyWorksheet

    book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    first: list[list[str]] = []
    for sheet in book.worksheets[:_MAX_SHEETS]:
        if isinstance(sheet, ReadOnlyWorksheet) and sheet.sheet_state == "visible":
            rows = tidy_table(_rows(sheet))
            if find_header(rows) is not None:
                return rows
            first = first or rows
    return first


def _rows(sheet: "ReadOnlyWorksheet") -> Iterator[list[str]]:
    sheet.reset_dimensions()  # Some exporters declare a sheet to be one cell large.
    cells = 0
    for row in islice(sheet.iter_rows(), _EXCEL_ROWS):
        if (cells := cells + len(row)) > _MAX_CELLS:
            raise Refusal(msg("This sheet is too large. Copy the list alone into a new workbook."))
        yield list(map(_shown, row))


def _shown(cell: "ReadOnlyCell | EmptyCell") -> str:
    value = cell.value
    if value is None or cell.data_type == "e":
        return ""
    if cell.data_type == "n" and isinstance(value, int | float) and value % 1 == 0:
        zeros = _ZERO_PADDED.fullmatch(cell.number_format or "")
        return str(int(value)).zfill(len(zeros[0]) if zeros else 0)
    return str(value)
