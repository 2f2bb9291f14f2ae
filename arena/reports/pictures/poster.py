"""The grid of won and lost, for a spreadsheet or a poster."""

import io
from collections.abc import Sequence

import xlsxwriter

from arena.errors import ArenaError
from arena.game.model import RuleSet
from arena.reports.pictures.poster_grid import FILLS, Grid, cell_word, family_grid, grid_of
from arena.reports.pictures.poster_picture import grid_svg
from arena.reports.tables.csv_files import csv_of_rows
from arena.text.language import _

SUFFIXES = (".csv", ".xlsx", ".svg")

_MOST_SHEET_COLUMNS = 16_384


def poster_bytes(rule_sets: Sequence[RuleSet], starts: tuple[int, ...] | None, suffix: str) -> bytes:
    suffix = suffix.lower()
    if suffix not in SUFFIXES:
        raise ArenaError(_("The grid can be written as {suffixes:or}. End the file's name so.", suffixes=SUFFIXES))
    grid = family_grid(rule_sets, starts) if len(rule_sets) > 1 else grid_of(rule_sets[0], starts)
    return grid_bytes(grid, suffix)


def grid_bytes(grid: Grid, suffix: str) -> bytes:
    """The suffix is one of `SUFFIXES`."""
    if suffix == ".svg":
        return grid_svg(grid).encode()
    return csv_of_rows(_table(grid)) if suffix == ".csv" else _workbook(grid)


def _table(grid: Grid) -> list[list[str | int]]:
    """The cells in the middle, with headers above, and labels and notes on either side."""
    rows: list[list[str | int]] = [[grid.row_title, *grid.columns, *grid.note_titles]]
    words = {cell: cell_word(cell) for cell in FILLS}
    for label, cells, notes in zip(grid.labels, grid.cells, grid.notes, strict=True):
        rows.append([label, *(words[cell] for cell in cells), *notes])
    return rows


def _workbook(grid: Grid) -> bytes:
    table = _table(grid)
    if len(table[0]) > _MOST_SHEET_COLUMNS:
        raise ArenaError(
            _("This is past a sheet's limit of {most:,} columns. Give fewer starts.", most=_MOST_SHEET_COLUMNS)
        )
    buffer = io.BytesIO()
    options = {"strings_to_formulas": False, "strings_to_urls": False, "in_memory": True}
    with xlsxwriter.Workbook(buffer, options) as workbook:
        sheet = workbook.add_worksheet("grid")
        fills = {cell: workbook.add_format({"bg_color": fill, "align": "center"}) for cell, fill in FILLS.items()}
        sheet.write_row(0, 0, table[0], workbook.add_format({"bold": True, "align": "center"}))
        for number, (row, cells) in enumerate(zip(table[1:], grid.cells, strict=True), 1):
            formats = [None, *(fills[cell] for cell in cells)]
            for place, value in enumerate(row):
                sheet.write(number, place, value, formats[place] if place < len(formats) else None)
        sheet.freeze_panes(1, 1)
        sheet.autofit()
        workbook.add_worksheet("notes").write_column(0, 0, grid.heading)
    return buffer.getvalue()
