"""What a take-away game allows."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

Seat = Literal["first", "second"]
SEATS: tuple[Seat, Seat] = ("first", "second")

MOST_MOVES = 1_000
LARGEST_MOVE = 10_000
LARGEST_START = 10**15
MOST_STARTS = 100_000


@dataclass(frozen=True)
class Rules:
    moves: tuple[int, ...]
    forbid_repeat: bool = False
    forbid_opposite: bool = False
    after: tuple[tuple[int, tuple[int, ...]], ...] = ()
    misere: bool = False
    roll: bool = False
    counts_up: bool = False

    @cached_property
    def allowed(self) -> dict[int | None, tuple[int, ...]]:
        """The moves that may follow each last move, given a pile that is large enough."""
        only_after = dict(self.after)
        allowed: dict[int | None, tuple[int, ...]] = {None: self.moves}
        for last in self.moves:
            repeat = last if self.forbid_repeat else None
            opposite = self.moves[0] + self.moves[-1] - last if self.forbid_opposite else None
            allowed[last] = tuple(move for move in only_after.get(last, self.moves) if move not in (repeat, opposite))
        return allowed

    def legal(self, pile: int, last: int | None = None) -> tuple[int, ...]:
        allowed = self.allowed[last]
        return allowed[: bisect_right(allowed, pile)]

    def longest_game(self, start: int) -> int:
        """A bound on the number of moves from this start."""
        return start // self.moves[0]


@dataclass(frozen=True)
class RuleSet:
    """Rules under a name, with the starts they are played from, if any were given."""

    name: str
    rules: Rules
    starts: tuple[int, ...] = ()
