"""Draws the grid of won and lost as SVG."""

from collections.abc import Iterable
from itertools import accumulate, pairwise
from xml.etree.ElementTree import Element

from arena.errors import ArenaError
from arena.proofs.grid import Cell
from arena.reports.pictures import svg
from arena.reports.pictures.poster_grid import FILLS, Grid, cell_words
from arena.text.language import _

MOST_DRAWN_CELLS = 110_000

_MARGIN = 20
_PADDING = 6
_ROW_HEIGHT = 20
_LEAST_WIDTH = 640  # so that the heading has room
_LINES = "#999999"
_FRAME = {"fill": "none", "stroke": "#0b63a8", "stroke_width": 3}
# For where a word has no room.
_SIGNS: dict[Cell, str] = {"won": "", "lost": "\N{MULTIPLICATION SIGN}", "depends": "?", "none": ""}


def grid_svg(grid: Grid) -> str:
    if len(grid.labels) * len(grid.columns) > MOST_DRAWN_CELLS:
        raise ArenaError(
            _(
                "A picture is limited to {most:,} cells. Give fewer starts, or write a .csv or .xlsx file.",
                most=MOST_DRAWN_CELLS,
            )
        )
    words, cell_width = cell_words(), _width(grid.columns)
    sentences = grid.heading[1:]
    if cell_width < _width(words[cell] for cell in set().union(*grid.cells)):
        words = _SIGNS
        sentences.append(_("A cross is lost, and an empty cell is won."))
    if grid.marks:
        sentences.append(_("A blue frame holds one period."))
    note_widths = [_width([title, *notes]) for title, notes in grid.notes.items()]
    widths = [_width([grid.row_title, *grid.labels]), *[cell_width] * len(grid.columns), *note_widths]
    edges = list(accumulate(widths, initial=0))

    width = max(_LEAST_WIDTH, edges[-1])
    title = svg.wrapped(grid.heading[0], width)
    heading = [line for sentence in sentences for line in svg.wrapped(sentence, width)]
    top = (len(title) + len(heading) + 1) * svg.LINE_HEIGHT + _MARGIN
    root = svg.picture(grid.heading[0], width + 2 * _MARGIN, top + (len(grid.labels) + 1) * _ROW_HEIGHT + _MARGIN)
    svg.add_text(root, title, _MARGIN, _MARGIN, font_weight="bold")
    svg.add_text(root, heading, _MARGIN, _MARGIN + len(title) * svg.LINE_HEIGHT)

    def box(row: int, column: int, rows: int = 1, columns: int = 1) -> dict[str, int]:
        x, y = edges[column + 1], (row + 1) * _ROW_HEIGHT  # past the labels and the headers
        return {"x": x, "y": y, "width": columns * cell_width, "height": rows * _ROW_HEIGHT}

    headers, *body = grid.table(words)
    table = svg.add(root, "g", transform=f"translate({_MARGIN} {top})", text_anchor="middle")
    _draw_texts(svg.add(table, "g", font_weight="bold"), headers, edges, top=0)
    for row, (texts, cells) in enumerate(zip(body, grid.cells, strict=True)):
        group = svg.add(table, "g", class_="row")
        for column, cell in enumerate(cells):
            svg.add(group, "rect", class_=cell, fill=FILLS[cell], stroke=_LINES, **box(row, column))
        _draw_texts(group, texts, edges, top=(row + 1) * _ROW_HEIGHT)
    for rows, columns in grid.marks:
        svg.add(table, "rect", class_="period", **box(rows.start, columns.start, len(rows), len(columns)), **_FRAME)
    return svg.as_text(root)


def _width(texts: Iterable[object]) -> int:
    return round(svg.text_width(map(str, texts))) + 2 * _PADDING


def _draw_texts(group: Element, texts: list[int | str], edges: list[int], top: int) -> None:
    for text, (left, right) in zip(texts, pairwise(edges), strict=True):
        if text != "":
            svg.add_text(group, [str(text)], (left + right) / 2, top + (_ROW_HEIGHT - svg.LINE_HEIGHT) / 2)
