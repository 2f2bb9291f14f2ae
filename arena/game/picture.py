"""A position as one plain value, from which every replay and every board is drawn."""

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
