"""A start that a strategy can lose."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from arena.game.model import Move, Seat, Start
from arena.game.notation import to_data
from arena.text.problems import Problem


@dataclass(frozen=True)
class Counterexample:
    start: Start
    seat: Seat
    fault: str  # blunder, no_advice, lost_start or a kind of forfeit
    length: int = field(repr=False)  # of `game`
    # Listed only on demand: the games of ten thousand starts run to millions of moves.
    _to_slip: Iterable[Move] = field(repr=False, compare=False)
    _played_on: Iterable[Move] = field(default=(), repr=False, compare=False)
    cause: Problem | None = field(default=None, repr=False)  # of a forfeit
    row: int | None = field(default=None, repr=False)  # the index of the card's row that advises the blunder

    @property
    def line(self) -> list[Move]:
        """A shortest sequence of moves that ends in the slip."""
        return list(self._to_slip)

    @property
    def game(self) -> list[Move]:
        """The line, played on to the loss."""
        return [*self._to_slip, *self._played_on]

    @property
    def problem(self) -> str:
        return str(self.cause or "")

    def to_dict(self) -> dict[str, object]:
        line = list(map(to_data, self._to_slip))
        game = [*line, *map(to_data, self._played_on)]
        return {"start": to_data(self.start), "seat": self.seat, "fault": self.fault, "line": line, "game": game}


class Counterexamples(NamedTuple):
    failures: list[Counterexample]  # one for each start that has any
    checked: int  # the starts that could be decided
