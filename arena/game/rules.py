"""What a take-away game allows."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from arena.game.positions import MoveTable, Position

Seat = Literal["first", "second"]
SEATS: tuple[Seat, Seat] = ("first", "second")

MOST_MOVES = 1_000
LARGEST_MOVE = 10_000
LARGEST_START = 10**15
MOST_STARTS = 100_000


def seat_after(moves_made: int) -> Seat:
    """Whose turn it is. A roll counts as a move."""
    return SEATS[moves_made % 2]


def other_seat(seat: Seat) -> Seat:
    return "second" if seat == "first" else "first"


class Opening(NamedTuple):
    """Where the players take over from chance."""

    moves: tuple[int, ...]  # the roll, if there was one
    position: Position

    @property
    def mover(self) -> Seat:
        return seat_after(len(self.moves))


@dataclass(frozen=True)
class Rules:
    moves: tuple[int, ...]
    forbid_repeat: bool = False
    forbid_opposite: bool = False
    only_after: tuple[tuple[int, tuple[int, ...]], ...] = ()  # a last move, and the moves that may follow it
    misere: bool = False
    roll: bool = False
    counts_up: bool = False

    @cached_property
    def table(self) -> MoveTable:
        lasts = (None, *self.moves)
        contexts = {last: context for context, last in enumerate(lasts)}
        allowed = tuple(self.allowed[last] for last in lasts)
        following = tuple(tuple(contexts[move] for move in moves) for moves in allowed)
        return MoveTable(self.moves, self.misere, lasts, allowed, following)

    @cached_property
    def allowed(self) -> dict[int | None, tuple[int, ...]]:
        """To be removed: use `table.allowed`."""
        only_after = dict(self.only_after)
        allowed: dict[int | None, tuple[int, ...]] = {None: self.moves}
        for last in self.moves:
            repeat = last if self.forbid_repeat else None
            opposite = self.moves[0] + self.moves[-1] - last if self.forbid_opposite else None
            allowed[last] = tuple(move for move in only_after.get(last, self.moves) if move not in (repeat, opposite))
        return allowed

    def legal(self, position: Position | int, last: int | None = None) -> tuple[int, ...]:
        if not isinstance(position, Position):  # to be removed
            position = Position(position, self.table.lasts.index(last))
        return self.table.legal(position)

    def after(self, position: Position, move: int) -> Position:
        """Make a move, which must be legal."""
        return self.table.after(position, move)

    def last(self, position: Position) -> int | None:
        return self.table.lasts[position.context]

    def barred(self, position: Position) -> tuple[int, ...]:
        """The moves that the game so far rules out, however large the pile."""
        allowed = set(self.table.allowed[position.context])
        return tuple(move for move in self.moves if move not in allowed)

    def positions(self, pile: int) -> list[Position]:
        """This pile in every context, the opening first."""
        return [Position(pile, context) for context in range(len(self.table.allowed))]

    def openings(self, start: int) -> list[Opening]:
        """Where a start's games begin, each as likely as the others."""
        position = Position(start)
        rolls = self.legal(position) if self.roll else ()
        if not rolls:
            return [Opening((), position)]
        return [Opening((roll,), self.after(position, roll)) for roll in rolls]

    def winner_when_stuck(self, stuck: Seat) -> Seat:
        """Who has won, once this seat has no legal move."""
        return stuck if self.misere else other_seat(stuck)

    def longest_game(self, start: int) -> int:
        """A bound on the number of moves from this start."""
        return start // self.moves[0]


@dataclass(frozen=True)
class RuleSet:
    """Rules under a name, with the starts they are played from, if any were given."""

    name: str
    rules: Rules
    starts: tuple[int, ...] = ()
