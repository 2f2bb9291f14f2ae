"""Positions, and the table that says which moves are legal and where they lead.

This file uses the standard library alone, because bots' hosts run a copy of it.
"""

from bisect import bisect_left, bisect_right
from typing import Literal, NamedTuple

Seat = Literal["first", "second"]
Supply = tuple[tuple[int, int], ...]  # moves, and how often each can still be played

SEATS: tuple[Seat, Seat] = ("first", "second")
OPENING = 0  # the context before the first move, to which no move leads


def other_seat(seat: Seat) -> Seat:
    return "second" if seat == "first" else "first"


class PilePosition(NamedTuple):
    """The position in a game of one pile."""

    pile: int
    context: int = OPENING  # the number of all that the rules remember


_PILE, _CONTEXT = 0, 1  # the places of the fields, since callers may know a position only as a tuple


class MoveTable:
    """A rule set, compiled. `MoveTable(*table.to_data())` copies one through `marshal`."""

    game = None  # only a game's file has a name

    def __init__(
        self,
        moves: tuple[int, ...],
        misere: bool,
        overshoot: bool,
        bars_whole_pile: bool,
        allowed: tuple[tuple[int, ...], ...],
        following: tuple[tuple[int, ...], ...],
        lasts: tuple[int | None, ...],
        own_lasts: tuple[int | None, ...] | None,
        seats: tuple[Seat | None, ...] | None,
        supplies: tuple[Supply, ...] | None,
    ) -> None:
        self.moves = moves  # all of them, ascending
        self.misere = misere
        self.overshoot = overshoot
        self.bars_whole_pile = bars_whole_pile
        # The rest are by context.
        self.allowed = allowed  # the legal moves, given a pile that is large enough
        self.following = following  # the context after each of those
        self.lasts = lasts  # the move that leads to it
        # These three are None unless the rules remember them.
        self.own_lasts = own_lasts  # of the player to move
        self.seats = seats  # whose turn it is
        self.supplies = supplies

        self.remembers_only_last = own_lasts is None and seats is None and supplies is None
        self.context_bits = (len(allowed) - 1).bit_length()

    def to_data(self) -> tuple[object, ...]:
        rules = (self.moves, self.misere, self.overshoot, self.bars_whole_pile)
        return (*rules, self.allowed, self.following, self.lasts, self.own_lasts, self.seats, self.supplies)

    @property
    def one_pile(self) -> "MoveTable":
        return self

    def start(self, piles: tuple[int, ...]) -> PilePosition:
        return PilePosition(piles[0])

    def left(self, position: tuple[int, ...]) -> tuple[int, ...]:
        return (position[_PILE],)

    def room(self, position: tuple[int, ...]) -> int:
        """Return the largest move that fits the pile."""
        pile, context = position
        if self.bars_whole_pile and context == OPENING:
            return pile - 1
        if self.overshoot and pile:
            return self.moves[-1]
        return pile

    def legal(self, position: tuple[int, ...]) -> tuple[int, ...]:
        allowed = self.allowed[position[_CONTEXT]]
        return allowed[: bisect_right(allowed, self.room(position))]

    quick_legal = legal

    def after(self, position: tuple[int, ...], move: int) -> PilePosition:
        """Make a move, which must be legal."""
        place = bisect_left(self.allowed[position[_CONTEXT]], move)
        return PilePosition(self.pile_after(position, move), self.following[position[_CONTEXT]][place])

    def pile_after(self, position: tuple[int, ...], move: int) -> int:
        return position[_PILE] - move if move < position[_PILE] else 0

    def successors(self, position: tuple[int, ...]) -> list[tuple[int, PilePosition]]:
        """Each legal move, and where it leads."""
        return [(move, self.after(position, move)) for move in self.legal(position)]

    def longest_game(self, pile: int) -> int:
        """A bound on the number of moves from this pile."""
        whole_moves, rest = divmod(pile, self.moves[0])
        return whole_moves + 1 if rest and self.overshoot else whole_moves

    def own_last(self, position: tuple[int, ...]) -> int | None:
        return self.own_lasts[position[_CONTEXT]] if self.own_lasts else None

    def seat(self, position: tuple[int, ...]) -> Seat | None:
        return self.seats[position[_CONTEXT]] if self.seats else None

    def supply(self, position: tuple[int, ...]) -> dict[int, int] | None:
        """How often each limited move can still be played."""
        return dict(self.supplies[position[_CONTEXT]]) if self.supplies else None

    def encode(self, position: tuple[int, ...]) -> int:
        """A position as one integer. Codes are ordered as positions are."""
        return position[_PILE] << self.context_bits | position[_CONTEXT]

    def decode(self, code: int) -> PilePosition:
        return PilePosition(*divmod(code, 1 << self.context_bits))
