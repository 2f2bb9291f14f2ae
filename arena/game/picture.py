"""A position as one plain value, from which every replay and every board is drawn."""

from string import ascii_lowercase
from typing import Literal, NamedTuple

from arena.game.positions import Supply

# "piles" are counters, "chocolate" is the bar of Chomp, and in a "row" the counters stand side by side as pins do.
Look = Literal["piles", "chocolate", "pins", "row", "grid"]


class Faces(NamedTuple):
    """The amounts that a player chooses from, in a game that has few enough to draw."""

    shape: Literal["die", "ring", "plain"]
    moves: tuple[int, ...]
    legal: tuple[int, ...]
    barred: tuple[int, ...]
    supply: Supply


class Picture(NamedTuple):
    look: Look
    piles: tuple[int, ...]
    notes: tuple[str, ...] = ()  # for each pile, sentences on what it remembers
    goal: int | None = None  # in a race, whose total is the goal less the pile
    faces: Faces | None = None
    rows: tuple[str, ...] = ()  # of a grid, with one character for each square


class Change(NamedTuple):
    """A square of a grid that a move changes. The top left square is a1, and a space in a picture is no square."""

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
