"""Reads the cells of an .xlsx workbook as text."""

import io
import re
import warnings
import zipfile
from contextlib import closing
from datetime import datetime
from typing import Any

from arena.entries.roster.sheets import Rows, cell, check_size
from arena.errors import ArenaError
from arena.text.language import _

MOST_CELLS = 2_000_000

_MERGED_CELLS = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')


def worksheets(content: bytes, file: str) -> dict[str, Rows]:
    """The visible sheets that hold something, by title. The one that was open comes first."""
    check_size(len(content), file)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            check_size(sum(member.file_size for member in archive.infolist()), file)
        return _read(content, file)
    except ArenaError:
        raise
    except Exception:  # openpyxl has no error of its own for a file that it cannot read
        raise ArenaError(
            _(
                "{file} is a workbook that cannot be read. Save it as .xlsx with no password, or as 'CSV UTF-8'.",
                file=file,
            )
        ) from None


def _read(content: bytes, file: str) -> dict[str, Rows]:
    from openpyxl import load_workbook  # a slow import

    found = {}
    cells = 0
    with (
        warnings.catch_warnings(action="ignore"),  # about styles and extensions, which do not matter here
        closing(load_workbook(io.BytesIO(content), read_only=True, data_only=True)) as book,
    ):
        sheets: list[Any] = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        for sheet in sorted(sheets, key=lambda sheet: sheet is not book.active):
            sheet.reset_dimensions()  # some programs state them wrongly
            rows = []
            for row in sheet.iter_rows():
                cells += len(row) + 1
                if cells > MOST_CELLS:
                    raise ArenaError(_("{file} is past the limit of {most:,} cells.", file=file, most=MOST_CELLS))
                rows.append([_shown(each) for each in row])
            _fill_merged_cells(sheet, rows)
            if any(map(any, rows)):
                found[sheet.title] = rows
    return found


def _shown(sheet_cell: Any) -> str:
    value = sheet_cell.value
    if isinstance(value, datetime):
        return value.date().isoformat()
    if isinstance(value, int) and re.fullmatch("0+", sheet_cell.number_format):  # the format 000 shows 7 as 007
        return str(value).zfill(len(sheet_cell.number_format))
    return "" if value is None else str(value)


def _fill_merged_cells(sheet: Any, rows: Rows) -> None:
    """A team's name that is merged over its members' rows is stored in the first row alone."""
    from openpyxl.worksheet.cell_range import CellRange

    with sheet._get_source() as source:  # a sheet that is read as a stream does not list them
        areas = [CellRange(area.decode()) for area in _MERGED_CELLS.findall(source.read())]
    for area in areas:
        column = area.min_col - 1
        merged = rows[area.min_row - 1 : area.max_row]
        for row in merged[1:]:
            if any(row):
                row += [""] * (column + 1 - len(row))
                row[column] = cell(merged[0], column)
