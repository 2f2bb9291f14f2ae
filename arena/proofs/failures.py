"""A start that a strategy can lose."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from arena.game.rules import Seat


@dataclass(frozen=True)
class Failure:
    start: int
    seat: Seat
    fault: str  # blunder, no_advice, lost_start or a kind of forfeit
    length: int = field(repr=False)  # of `game`
    # Written out on demand: the games of ten thousand starts run to millions of moves.
    _moves: Callable[[], tuple[list[int], list[int]]] = field(repr=False, compare=False)
    problem: str = field(default="", repr=False)  # the cause of a forfeit

    @cached_property
    def _written_out(self) -> tuple[list[int], list[int]]:
        return self._moves()

    @property
    def line(self) -> list[int]:
        """A shortest sequence of moves that ends in the slip."""
        return self._written_out[0]

    @property
    def game(self) -> list[int]:
        """The line, played on to the loss."""
        return self._written_out[1]

    def to_dict(self) -> dict[str, object]:
        return {"start": self.start, "seat": self.seat, "fault": self.fault, "line": self.line, "game": self.game}


def known_failure(start: int, seat: Seat, fault: str, line: list[int], game: list[int], problem: str = "") -> Failure:
    return Failure(start, seat, fault, len(game), lambda: (line, game), problem)
