"""Positions, and the table that says which moves are legal and where they lead.

This file uses the standard library alone, because bots' hosts run a copy of it.
"""

from bisect import bisect_left, bisect_right
from typing import NamedTuple

OPENING = 0  # the context before the first move, to which no move leads


class Position(NamedTuple):
    pile: int
    context: int = OPENING  # the number of all that the rules remember


class MoveTable:
    """A rule set, compiled. `MoveTable(*table.to_data())` copies one through `marshal`."""

    def __init__(
        self,
        moves: tuple[int, ...],
        misere: bool,
        lasts: tuple[int | None, ...],
        allowed: tuple[tuple[int, ...], ...],
        following: tuple[tuple[int, ...], ...],
    ) -> None:
        self.moves = moves  # all of them, ascending
        self.misere = misere
        self.lasts = lasts  # by context: the move that leads to it
        self.allowed = allowed  # by context: the legal moves, given a pile that is large enough
        self.following = following  # by context: the context after each of its allowed moves
        self.context_bits = (len(allowed) - 1).bit_length()

    def to_data(self) -> tuple[object, ...]:
        return self.moves, self.misere, self.lasts, self.allowed, self.following

    def room(self, position: Position) -> int:
        """No larger move fits the pile."""
        return position.pile

    def legal(self, position: Position) -> tuple[int, ...]:
        allowed = self.allowed[position.context]
        return allowed[: bisect_right(allowed, self.room(position))]

    def after(self, position: Position, move: int) -> Position:
        """Make a move, which must be legal."""
        place = bisect_left(self.allowed[position.context], move)
        return Position(position.pile - move, self.following[position.context][place])

    def encode(self, position: Position) -> int:
        """A position as one integer. Codes are ordered as positions are."""
        return position.pile << self.context_bits | position.context

    def decode(self, code: int) -> Position:
        return Position(*divmod(code, 1 << self.context_bits))
