"""The grid of won and lost, for a spreadsheet or a poster."""

import io
from collections.abc import Sequence
from itertools import zip_longest

import xlsxwriter

from arena.errors import ArenaError
from arena.game.model import RuleSet
from arena.reports.pictures.poster_grid import FILLS, Grid, cell_words, family_grid, grid_of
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
    return csv_of_rows(grid.table(cell_words())) if suffix == ".csv" else _workbook(grid)


def _workbook(grid: Grid) -> bytes:
    table = grid.table(cell_words())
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
            for place, (value, look) in enumerate(zip_longest(row, [None, *(fills[cell] for cell in cells)])):
                sheet.write(number, place, value, look)
        sheet.freeze_panes(1, 1)
        sheet.autofit()
        workbook.add_worksheet("notes").write_column(0, 0, grid.heading)
    return buffer.getvalue()
