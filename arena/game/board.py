"""A rule set and its solution as arrays, to advance many games at once.

A move is its index here: 1 for the smallest, with 0 for "none yet". A position is one integer, the pile shifted left
with the index of the last move in the low bits.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from arena.game.rules import Rules
from arena.game.solver import solved

Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

TABLE_POSITIONS = 1 << 19  # positions below this are looked up in dense tables
_NEVER = np.iinfo(np.int64).max


class Board:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.shift = len(rules.moves).bit_length()
        self.mask = (1 << self.shift) - 1
        self.lasts: tuple[int | None, ...] = (None, *rules.moves)
        self.moves: Ints = np.array((0, *rules.moves), np.int64)
        self.index_of = np.zeros(rules.moves[-1] + 2, np.int64)  # one more, to which all larger sizes are clipped
        self.index_of[self.moves] = np.arange(len(self.moves))
        self.allowed: Flags = np.zeros((len(self.moves), len(self.moves)), bool)  # by last move and move
        for last, allowed in enumerate(rules.allowed.values()):
            self.allowed[last, self.index_of[list(allowed)]] = True
        self._step: Ints = (self.moves << self.shift) - np.arange(len(self.moves))
        # The least position in which a move is legal, by last move and move.
        self._least_for: Ints = np.full((len(self.moves), self.mask + 1), _NEVER)
        self._least_for[:, : len(self.moves)] = np.where(self.allowed, self.moves << self.shift, _NEVER)
        self._least_playable: Ints = self._least_for.min(axis=1)

        self._solution = solved(rules)
        kinds = {row: kind for kind, row in enumerate(dict.fromkeys(self._solution.losing))}
        packed = b"".join(row.to_bytes(self.mask // 8 + 1, "little") for row in kinds)
        bits = np.unpackbits(np.frombuffer(packed, np.uint8).reshape(len(kinds), -1), axis=1, bitorder="little")
        self._won_by_kind: Flags = (bits[:, : self.mask + 1] == 0).ravel()
        self._kind_of_row: Ints = np.array([kinds[row] << self.shift for row in self._solution.losing], np.int64)
        self._won: Flags = np.zeros(0, bool)

    def position(self, pile: int, last: int | None) -> int:
        return pile << self.shift | int(self.index_of[last or 0])

    def pile_and_last(self, position: int) -> tuple[int, int | None]:
        return position >> self.shift, self.lasts[position & self.mask]

    def after(self, positions: Ints, moves: Ints) -> Ints:
        return (positions & ~self.mask) - self._step.take(moves)

    def stuck(self, positions: Ints) -> Flags:
        return positions < self._least_playable.take(positions & self.mask)

    def legal(self, positions: Ints, moves: Ints) -> Flags:
        return positions >= self._least_for.take((positions & self.mask) << self.shift | moves)

    def won(self, positions: Ints) -> Flags:
        """Can the player to move force a win?"""
        try:
            return self._won.take(positions)
        except IndexError:
            pass  # cheaper than looking for the largest position first
        rows, solution = positions >> self.shift, self._solution
        if solution.period:
            rows = np.minimum(rows, solution.settled + (rows - solution.settled) % solution.period)
        return self._won_by_kind.take(self._kind_of_row.take(rows) + (positions & self.mask))

    def tabulate_up_to(self, pile: int) -> None:
        """Make `won` a single look-up for small piles."""
        size = (pile + 1) << self.shift
        if len(self._won) < size <= TABLE_POSITIONS:
            self._won = self.won(np.arange(size))


@lru_cache(maxsize=16)
def board_of(rules: Rules) -> Board:
    return Board(rules)
