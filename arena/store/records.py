"""What a played block leaves behind, and how its games are packed."""

import json
import struct
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.game import notation
from arena.game.boards.arrays import Ints
from arena.game.endings import Ending
from arena.game.model import SEATS, Game, Last, Move, Position, Seat, Start
from arena.game.review import Known
from arena.store.stored_moves import Amounts, Positions, stored_as
from arena.text.problems import Problem

TOTALS = ("games", "wins", "favoured", "converted", "chances", "kept", "forfeits", "seconds")
_BOTH_TOTALS = struct.Struct(f"<{2 * len(TOTALS)}d")


def place_of(rules: Game, position: Position) -> tuple[Start, Last]:
    """A position as it is stored, so that it can be shown without the game's file."""
    return rules.left(position), rules.last(position)


@dataclass(frozen=True)
class Slice:
    """A slice of a rule set's games. A block is one pair playing one slice.

    Its games are numbered by who moves first (the earlier name first), then by start, then by repeat.
    """

    rules_name: str
    starts: tuple[Start, ...]
    games: int  # for each start and seat
    round: int  # tells apart slices with the same starts

    @property
    def size(self) -> int:
        return 2 * len(self.starts) * self.games


@dataclass
class Forfeit:
    """The games that a bot forfeited in one way, with the first case."""

    kind: str
    games: float
    problem: Problem
    detail: str = ""  # the bot's own traceback or compiler's output
    pile: Start | None = None  # as `place_of` gives them
    last: Last = None


@dataclass
class SideTotals:
    """One bot's totals in a block. They are expectations if the block was computed exactly."""

    games: float = 0
    wins: float = 0
    favoured: float = 0  # games begun in a winning position
    converted: float = 0  # of those, the ones it won
    chances: float = 0  # turns in a winning position, those forfeited too
    kept: float = 0  # of those, the ones that kept the win
    seconds: float = 0
    causes: list[Forfeit] = field(default_factory=list)
    output: str = ""

    @property
    def forfeits(self) -> float:
        return sum(cause.games for cause in self.causes)


@dataclass
class BlockResult:
    sides: tuple[SideTotals, SideTotals]
    first_wins: bytes  # by who moves first, then by start
    record: bytes  # empty if the block was computed exactly


class Remarks(NamedTuple):
    """A bot's forfeits in a block, and what it printed."""

    causes: list[Forfeit]
    output: str


@dataclass
class Conduct:
    """A bot's forfeits by kind, each with the rule set of its first case, and the first text that it printed."""

    forfeits: dict[str, tuple[str, Forfeit]] = field(default_factory=dict)
    output: str = ""

    def add(self, rules_name: str, causes: Sequence[Forfeit], output: str) -> None:
        """Add a block. What a bot printed before its first forfeit says more than what it printed elsewhere."""
        is_first_forfeit = bool(causes) and not self.forfeits
        if output and (is_first_forfeit or not self.output):
            self.output = output
        for cause in causes:
            _rules, first_case = self.forfeits.setdefault(cause.kind, (rules_name, replace(cause, games=0)))
            first_case.games += cause.games


def pack_starts(starts: Sequence[Start]) -> str:
    return json.dumps(list(map(notation.to_data, starts)))


def unpack_starts(packed: str) -> tuple[Start, ...]:
    return tuple(map(notation.from_data, json.loads(packed)))


def pack_totals(one: Sequence[float], other: Sequence[float]) -> bytes:
    """Pack both sides' totals, which come in the order of `TOTALS`."""
    return _BOTH_TOTALS.pack(*one, *other)


def unpack_totals(packed: bytes) -> NDArray[np.float64]:
    """Unpack the joined totals of several blocks, indexed by block, side and total."""
    return np.frombuffer(packed, "<f8").reshape(-1, 2, len(TOTALS))


def pack_wins(wins: NDArray[np.int64] | NDArray[np.float64]) -> bytes:
    return wins.astype("<f8" if wins.dtype.kind == "f" else "<u2").tobytes()


def unpack_wins(packed: bytes, exact: bool) -> NDArray[np.float64]:
    return np.frombuffer(packed, "<f8" if exact else "<u2").astype(np.float64)


class PlayedGame(NamedTuple):
    rules_name: str
    start: Start
    first: str
    second: str
    moves: list[Move]
    winner: Seat
    ending: Ending
    known: Known | None = None  # for `review`, in a game with several piles


def pack_outcomes(lengths: Ints, winners: NDArray[np.uint8], endings: NDArray[np.uint8]) -> bytes:
    """A packed record is these, and then its moves."""
    packer = zlib.compressobj(strategy=zlib.Z_HUFFMAN_ONLY)  # looking for repeats would double the time
    outcomes = packer.compress((lengths << 4 | endings << 1 | winners).astype("<u4").tobytes()) + packer.flush()
    return len(outcomes).to_bytes(4, "little") + outcomes


class Record(NamedTuple):
    """The games of a block, as arrays."""

    lengths: Ints
    winners: NDArray[np.uint8]  # 0 for the first seat
    endings: NDArray[np.uint8]
    moves: Amounts | Positions

    @classmethod
    def unpack(cls, packed: bytes, rules: Game) -> "Record":
        end = 4 + int.from_bytes(packed[:4], "little")
        outcomes = np.frombuffer(zlib.decompress(packed[4:end]), "<u4").astype(np.int64)
        lengths = outcomes >> 4
        moves = stored_as(rules)(packed[end:], rules, int(lengths.sum()))
        return cls(lengths, (outcomes & 1).astype(np.uint8), (outcomes >> 1 & 7).astype(np.uint8), moves)

    def games(self, rules: Game, slice_: Slice, pair: tuple[str, str], numbers: Ints | None = None) -> list[PlayedGame]:
        """All the games, or those with the given numbers."""
        ends = self.lengths.cumsum()
        games = []
        for number in range(len(ends)) if numbers is None else numbers.tolist():
            opener, start_number = divmod(number // slice_.games, len(slice_.starts))
            winner, ending = SEATS[self.winners[number]], Ending(int(self.endings[number]))
            span = slice(ends[number] - self.lengths[number], ends[number])
            moves, known = self.moves.of_game(start_number, span, over=ending == Ending.NO_MOVE)
            start, first, second = slice_.starts[start_number], pair[opener], pair[1 - opener]
            games.append(PlayedGame(slice_.rules_name, start, first, second, moves, winner, ending, known))
        return games

    def favoured_seats(self, rules: Game, slice_: Slice) -> Ints:
        """By game, who can force a win once any roll is made: 0 for the first seat, 1 the second, -1 if unsolved."""
        if not rules.solve:
            return np.full(len(self.lengths), -1)
        start_numbers = np.arange(len(self.lengths)) // slice_.games % len(slice_.starts)
        return self.moves.favoured_seats(slice_.starts, start_numbers, self.lengths)
