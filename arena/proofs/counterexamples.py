"""A start that a strategy can lose."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from arena.game.model import Move, Seat, Start
from arena.game.notation import to_data
from arena.text.problems import Problem


class Moves(NamedTuple):
    line: list[Move]
    game: list[Move]


@dataclass(frozen=True)
class Counterexample:
    start: Start
    seat: Seat
    fault: str  # blunder, no_advice, lost_start or a kind of forfeit
    length: int = field(repr=False)  # of `game`
    # Written out on demand: the games of ten thousand starts run to millions of moves.
    _write_out: Callable[[], Moves] = field(repr=False, compare=False)
    cause: Problem | None = field(default=None, repr=False)  # of a forfeit
    row: int | None = field(default=None, repr=False)  # the index of the card's row that advises the blunder

    @cached_property
    def _moves(self) -> Moves:
        return self._write_out()

    @property
    def line(self) -> list[Move]:
        """A shortest sequence of moves that ends in the slip."""
        return self._moves.line

    @property
    def game(self) -> list[Move]:
        """The line, played on to the loss."""
        return self._moves.game

    @property
    def problem(self) -> str:
        return str(self.cause or "")

    def to_dict(self) -> dict[str, object]:
        line, game = list(map(to_data, self.line)), list(map(to_data, self.game))
        return {"start": to_data(self.start), "seat": self.seat, "fault": self.fault, "line": line, "game": game}


class Counterexamples(NamedTuple):
    failures: list[Counterexample]  # one for each start that has any
    checked: int  # the starts that could be decided


def known_failure(
    start: Start, seat: Seat, fault: str, line: Sequence[Move], game: Sequence[Move], cause: Problem | None = None
) -> Counterexample:
    return Counterexample(start, seat, fault, len(game), lambda: Moves(list(line), list(game)), cause)
