"""Draws the grid of won and lost as SVG."""

from collections.abc import Iterable
from itertools import pairwise
from xml.etree.ElementTree import Element

from arena.errors import ArenaError
from arena.reports.pictures import svg
from arena.reports.pictures.poster_grid import FILLS, Grid, cell_word
from arena.text.language import _

MOST_DRAWN_CELLS = 110_000

_MARGIN = 20
_PADDING = 6
_ROW_HEIGHT = 20
_LEAST_WIDTH = 640  # so that the heading has room
_LINES = "#999999"
_FRAME = {"fill": "none", "stroke": "#0b63a8", "stroke_width": 3}
_SIGNS = {"won": "", "lost": "\N{MULTIPLICATION SIGN}", "depends": "?", "none": ""}  # for where a word has no room


def grid_svg(grid: Grid) -> str:
    if len(grid.labels) * len(grid.columns) > MOST_DRAWN_CELLS:
        raise ArenaError(
            _(
                "A picture is limited to {most:,} cells. Give fewer starts, or write a .csv or .xlsx file.",
                most=MOST_DRAWN_CELLS,
            )
        )
    places = _Places(grid)
    width = max(_LEAST_WIDTH, places.note_edges[-1])
    title = svg.wrapped(grid.heading[0], width)
    heading = [
        line for sentence in [*grid.heading[1:], *_legend(grid, places)] for line in svg.wrapped(sentence, width)
    ]
    top = (len(title) + len(heading) + 1) * svg.LINE_HEIGHT + _MARGIN
    root = svg.picture(grid.heading[0], width + 2 * _MARGIN, top + (len(grid.labels) + 1) * _ROW_HEIGHT + _MARGIN)
    svg.add_text(root, title, _MARGIN, _MARGIN, font_weight="bold")
    svg.add_text(root, heading, _MARGIN, _MARGIN + len(title) * svg.LINE_HEIGHT)

    table = svg.add(root, "g", transform=f"translate({_MARGIN} {top})", text_anchor="middle")
    _draw_texts(svg.add(table, "g", font_weight="bold"), places, -1, [grid.row_title, *grid.columns, *grid.note_titles])
    signs = {cell: cell_word(cell) if places.has_room_for_words else _SIGNS[cell] for cell in FILLS}
    for number, (label, cells, notes) in enumerate(zip(grid.labels, grid.cells, grid.notes, strict=True)):
        row = svg.add(table, "g", class_="row")
        for column, cell in enumerate(cells):
            box = places.box(range(number, number + 1), range(column, column + 1))
            svg.add(row, "rect", class_=cell, fill=FILLS[cell], stroke=_LINES, **box)
        _draw_texts(row, places, number, [label, *(signs[cell] for cell in cells), *notes])
    for mark in grid.marks:
        svg.add(table, "rect", class_="period", **places.box(mark.rows, mark.columns), **_FRAME)
    return svg.as_text(root)


class _Places:
    """The horizontal places of the columns: the labels, then the cells, then the notes."""

    def __init__(self, grid: Grid) -> None:
        self._left = _width([grid.row_title, *grid.labels])
        self._cell = _width(grid.columns)
        self.has_room_for_words = self._cell >= _width(cell_word(cell) for cell in set().union(*grid.cells))
        self.note_edges = [self._left + len(grid.columns) * self._cell]
        for place, title in enumerate(grid.note_titles):
            self.note_edges.append(self.note_edges[-1] + _width([title, *(notes[place] for notes in grid.notes)]))
        edges = [0, *(self._left + column * self._cell for column in range(len(grid.columns))), *self.note_edges]
        self.centres = [(left + right) / 2 for left, right in pairwise(edges)]

    def box(self, rows: range, columns: range) -> dict[str, int]:
        return {
            "x": self._left + columns.start * self._cell,
            "y": (rows.start + 1) * _ROW_HEIGHT,
            "width": len(columns) * self._cell,
            "height": len(rows) * _ROW_HEIGHT,
        }


def _width(texts: Iterable[object]) -> int:
    return round(svg.text_width(map(str, texts))) + 2 * _PADDING


def _legend(grid: Grid, places: _Places) -> Iterable[str]:
    if not places.has_room_for_words:
        yield _("A cross is lost, and an empty cell is won.")
    if grid.marks:
        yield _("A blue frame holds one period.")


def _draw_texts(group: Element, places: _Places, row: int, texts: list[int | str]) -> None:
    top = (row + 1) * _ROW_HEIGHT + (_ROW_HEIGHT - svg.LINE_HEIGHT) / 2
    for centre, text in zip(places.centres, texts, strict=True):
        if text != "":
            svg.add_text(group, [str(text)], centre, top)
