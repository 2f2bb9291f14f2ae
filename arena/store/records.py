"""What a played block leaves behind, and how its games are packed."""

import json
import struct
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.game.board import Ints
from arena.game.endings import Ending
from arena.game.rules import SEATS, Rules, Seat
from arena.text.problems import Problem

TOTALS = ("games", "wins", "favoured", "converted", "chances", "kept", "forfeits", "seconds")
_BOTH_TOTALS = struct.Struct(f"<{2 * len(TOTALS)}d")


@dataclass(frozen=True)
class Slice:
    """A slice of a rule set's games. A block is one pair playing one slice.

    Its games are numbered by who moves first (the earlier name first), then by start, then by repeat.
    """

    rules_name: str
    starts: tuple[int, ...]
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
    pile: int | None = None
    last: int | None = None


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


def pack_notes(sides: Sequence[Remarks]) -> str | None:
    if not any(side.causes or side.output for side in sides):
        return None
    return json.dumps(
        [([vars(cause) | {"problem": cause.problem.to_data()} for cause in side.causes], side.output) for side in sides]
    )


def unpack_notes(packed: str) -> list[Remarks]:
    return [
        Remarks([Forfeit(**cause | {"problem": Problem.from_data(cause["problem"])}) for cause in causes], output)
        for causes, output in json.loads(packed)
    ]


def pack_totals(one: Sequence[float], other: Sequence[float]) -> bytes:
    """Each in the order of `TOTALS`."""
    return _BOTH_TOTALS.pack(*one, *other)


def unpack_totals(packed: bytes) -> NDArray[np.float64]:
    """Those of any number of blocks, joined: by block, side and total."""
    return np.frombuffer(packed, "<f8").reshape(-1, 2, len(TOTALS))


def pack_wins(wins: NDArray[np.int64] | NDArray[np.float64]) -> bytes:
    return wins.astype("<f8" if wins.dtype.kind == "f" else "<u2").tobytes()


def unpack_wins(packed: bytes, exact: bool) -> NDArray[np.float64]:
    return np.frombuffer(packed, "<f8" if exact else "<u2").astype(np.float64)


class Game(NamedTuple):
    rules_name: str
    start: int
    first: str
    second: str
    moves: list[int]
    winner: Seat
    ending: Ending


def move_type(rules: Rules) -> np.dtype[np.uint8 | np.uint16]:
    return np.dtype("u1" if len(rules.moves) < 256 else "<u2")


class Record(NamedTuple):
    """The games of a block, as arrays."""

    lengths: Ints
    winners: NDArray[np.uint8]  # 0 for the first seat
    endings: NDArray[np.uint8]
    moves: NDArray[np.uint8 | np.uint16]  # indices, game after game

    def pack(self, rules: Rules) -> bytes:
        """Moves are close to random, so they are packed tightly but not compressed."""
        packer = zlib.compressobj(strategy=zlib.Z_HUFFMAN_ONLY)  # looking for repeats would double the time
        outcomes = packer.compress((self.lengths << 4 | self.endings << 1 | self.winners).astype("<u4").tobytes())
        outcomes += packer.flush()
        moves = self.moves
        if len(rules.moves) < 16:
            pairs = np.append(moves, moves[: len(moves) % 2]).view("<u2")
            moves = (pairs | pairs >> 4).astype(np.uint8)
        return len(outcomes).to_bytes(4, "little") + outcomes + moves.tobytes()

    @classmethod
    def unpack(cls, packed: bytes, rules: Rules) -> "Record":
        end = 4 + int.from_bytes(packed[:4], "little")
        outcomes = np.frombuffer(zlib.decompress(packed[4:end]), "<u4").astype(np.int64)
        moves = np.frombuffer(packed, move_type(rules), offset=end)
        if len(rules.moves) < 16:
            moves = np.stack([moves & 15, moves >> 4], axis=1).ravel()
        lengths = outcomes >> 4
        return cls(
            lengths, (outcomes & 1).astype(np.uint8), (outcomes >> 1 & 7).astype(np.uint8), moves[: lengths.sum()]
        )

    def games(self, rules: Rules, slice_: Slice, pair: tuple[str, str], numbers: Ints | None = None) -> list[Game]:
        """All the games, or those with the given numbers."""
        sizes, ends = np.array((0, *rules.moves)), self.lengths.cumsum()
        games = []
        for number in range(len(ends)) if numbers is None else numbers.tolist():
            opener, place = divmod(number // slice_.games, len(slice_.starts))
            moves = sizes.take(self.moves[ends[number] - self.lengths[number] : ends[number]]).tolist()
            outcome = SEATS[self.winners[number]], Ending(int(self.endings[number]))
            games.append(Game(slice_.rules_name, slice_.starts[place], pair[opener], pair[1 - opener], moves, *outcome))
        return games
