"""A game's own picture as squares: their names, the squares that a move changes, and the board as text.

Columns have letters and rows have numbers, so the top left square is a1. A space in a picture is no square.
"""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import zip_longest
from string import ascii_lowercase
from typing import NamedTuple

from wcwidth import wcswidth

from arena.config.moves import parse_move
from arena.config.numbers import tidy
from arena.errors import ArenaError
from arena.game.model import Move, Position
from arena.game.notation import written
from arena.game.review import Review
from arena.text.wording import printable


class Change(NamedTuple):
    row: int
    column: int
    character: str  # what the square shows after the move

    @property
    def square(self) -> str:
        return f"{column_name(self.column)}{self.row + 1}"


def column_name(column: int) -> str:
    """The names run from a to z, and go on with aa."""
    rounds, letter = divmod(column, len(ascii_lowercase))
    return (column_name(rounds - 1) if rounds else "") + ascii_lowercase[letter]


def changes(game: Review, position: Position, move: Move) -> list[Change]:
    """The squares that a move changes. There are none if either position has no picture, as may be in a store."""
    before = game.rules.drawn_rows(position)
    after = game.rules.drawn_rows(game.rules.after(position, move)) if before else ()
    return [
        Change(row, column, new)
        for row, (old_row, new_row) in enumerate(zip_longest(before, after, fillvalue="") if after else ())
        for column, (old, new) in enumerate(zip_longest(old_row, new_row, fillvalue=" "))
        if old != new
    ]


def move_name(game: Review, position: Position, move: Move) -> str:
    """The squares that the move changes, such as `b2-b3`. Without any, the move as it is typed."""
    return "-".join(change.square for change in changes(game, position, move)) or written(move)


def board_as_text(rows: Sequence[str], marked: Collection[Change] = ()) -> str:
    """The `marked` squares stand in brackets."""
    places = {(change.row, change.column) for change in marked}
    columns = range(max(map(len, rows)))
    width = max([len(column_name(columns[-1])) if columns else 1, *map(wcswidth, "".join(rows))])

    def cell(text: str, is_marked: bool = False) -> str:
        padded = text + " " * (width - wcswidth(text))
        return f"[{padded}]" if is_marked else f" {padded} "

    lines = ["   " + "".join(cell(column_name(column)) for column in columns)]
    for row, characters in enumerate(rows):
        cells = (cell(printable(each), (row, column) in places) for column, each in enumerate(characters))
        lines.append(f"{row + 1:2} {''.join(cells)}")
    return "\n".join(line.rstrip() for line in lines)


def moves_meant(game: Review, typed: str) -> list[Move]:
    """The legal moves that the text may stand for. Some of a move's squares are enough, if no other move has them."""
    rules, legal = game.rules, game.rules.legal(game.end)
    if squares := set(re.findall(r"[a-z]+\d+", tidy(typed))):
        changed = {move: {change.square for change in changes(game, game.end, move)} for move in legal}
        exactly = [move for move in legal if changed[move] == squares]
        return exactly or [move for move in legal if changed[move] > squares]
    with suppress(ArenaError):
        if (move := rules.move_meant(legal, parse_move(rules, typed))) in legal:
            return [move]
    return []
