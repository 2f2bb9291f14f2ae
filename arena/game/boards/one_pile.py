"""The board for one pile.

A position is a code here, as `MoveTable.encode` gives it, and a move is its index: 1 for the smallest, 0 for none.
Codes are 64-bit integers, unless a huge pile meets thousands of contexts. Then they are Python's, which is slow.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from arena.game.boards.arrays import TABLE_POSITIONS, Flags, Ints
from arena.game.model import LARGEST_START, OnePileGame, Position, Start
from arena.game.positions import OPENING, PilePosition
from arena.game.solving import solved

_NEVER = LARGEST_START + 1  # a pile that no game has


class OnePileBoard:
    is_full = False

    def __init__(self, rules: OnePileGame) -> None:
        self.rules = rules
        self._table = rules.table
        self._bits = rules.table.context_bits
        self._context_mask = (1 << self._bits) - 1
        self.moves: Ints = np.array((0, *rules.moves), np.int64)  # by index
        self.index_of = np.zeros(rules.moves[-1] + 2, np.int64)  # one more, to which all larger sizes are clipped
        self.index_of[self.moves] = np.arange(len(self.moves))
        self._compile_moves()
        if rules.solve:
            self._compile_solution()
        self._verdicts = np.zeros(0, np.uint8)  # by code: `won` in the lowest bit, and `stuck` in the next

    def encode(self, positions: Iterable[Position]) -> Ints:
        codes = [self._table.encode(position) for position in positions]
        return np.array(codes, np.int64 if max(codes, default=0) < 2**63 else object)

    def decode(self, codes: Ints) -> list[Position]:
        return [self._table.decode(code) for code in codes.tolist()]

    def starts(self, starts: Sequence[Start]) -> Ints:
        piles: Ints = np.array(starts, np.int64)
        if int(piles.max(initial=0)) << self._bits >= 2**63:
            piles = piles.astype(object)
        return (piles << self._bits) | OPENING

    def piles(self, codes: Ints) -> Ints:
        return (codes >> self._bits).astype(np.int64, copy=False)

    def rolls(self, starts: Ints, rng: np.random.Generator) -> Ints:
        if not self.rules.roll:
            return np.zeros(len(starts), np.int64)
        counts = self.count_legal(starts)
        return self.nth_legal(starts, np.ceil((1 - rng.random(len(starts))) * counts).astype(np.int64))

    def count_legal(self, codes: Ints) -> Ints:
        piles, contexts = self.piles(codes), self._contexts(codes)
        counts = self._allowed_count.take(contexts)
        small = np.flatnonzero(piles <= self.moves[-1])
        counts[small] = (piles[small, None] >= self._least_pile[contexts[small]]).sum(axis=1)
        return counts

    def nth_legal(self, codes: Ints, places: Ints) -> Ints:
        return self._nth_allowed.take(self._cells(codes, places))

    def after(self, codes: Ints, moves: Ints) -> Ints:
        following = codes - self._step.take(self._cells(codes, moves))
        if self.rules.overshoot:
            following = np.maximum(following, following & self._context_mask)  # a pile below 0 becomes 0
        return following

    def legal(self, codes: Ints, moves: Ints) -> Flags:
        return self.piles(codes) >= self._least_pile.take(self._cells(codes, moves))

    def stuck(self, codes: Ints) -> Flags:
        return self.piles(codes) < self._least_playable.take(self._contexts(codes))

    def won(self, codes: Ints) -> Flags:
        if not self.rules.solve:
            return self.stuck(codes) & self.rules.misere
        rows, solution = self.piles(codes), self._solution
        if solution.period:
            rows = np.minimum(rows, solution.settled + (rows - solution.settled) % solution.period)
        return self._won_by_row.take(self._row_offsets.take(rows) + self._contexts(codes))

    def won_and_stuck(self, codes: Ints) -> tuple[Flags, Flags]:
        try:
            verdicts = self._verdicts.take(codes)  # failing is cheaper than looking for the largest code first
        except (IndexError, TypeError):
            return self.won(codes), self.stuck(codes)
        return (verdicts & 1).view(bool), verdicts > 1

    def is_winning(self, codes: Ints, moves: Ints) -> Flags:
        return ~self.won(self.after(codes, moves))

    def count_winning(self, codes: Ints) -> Ints:
        counts = np.zeros(len(codes), np.int64)
        for winners, _moves in self._winning_moves(codes):
            counts[winners] += 1
        return counts

    def first_winning(self, codes: Ints) -> Ints:
        found = np.zeros(len(codes), np.int64)
        for winners, moves in self._winning_moves(codes) if self.rules.solve else ():
            found[winners] = moves
        return found

    def _winning_moves(self, codes: Ints) -> Iterator[tuple[Ints, Ints]]:
        """From the last legal move to the first: the places in `codes` where it wins, and the move at each."""
        counts = self.count_legal(codes)
        for place in range(int(counts.max(initial=0)), 0, -1):
            some = np.flatnonzero(counts >= place)
            moves = self.nth_legal(codes[some], np.full(len(some), place))
            wins = self.is_winning(codes[some], moves)
            yield some[wins], moves[wins]

    def order(self, codes: Ints) -> Ints:
        return codes.argsort()

    def distinct(self, codes: Ints) -> Ints:
        return np.unique(codes)

    def prepare(self, starts: Sequence[Start]) -> None:
        """Make `won_and_stuck` a single look-up for small piles."""
        size = (int(np.array(starts).max()) + 1) << self._bits
        if len(self._verdicts) < size <= TABLE_POSITIONS:
            codes = np.arange(size)
            codes[self._contexts(codes) >= len(self._allowed_count)] = 0  # these stand for no position
            self._verdicts = (self.won(codes) + 2 * self.stuck(codes)).astype(np.uint8)

    def _contexts(self, codes: Ints) -> Ints:
        return (codes & self._context_mask).astype(np.int64, copy=False)

    def _cells(self, codes: Ints, columns: Ints) -> Ints:
        """Flat indices into the tables that have a row for each context and a column for each move."""
        cells = self._contexts(codes)
        cells *= len(self.moves)
        cells += columns
        return cells

    def _compile_moves(self) -> None:
        table = self._table
        counts = np.array([len(allowed) for allowed in table.allowed])
        # One item for each allowed move of each context.
        contexts = np.arange(len(counts)).repeat(counts)
        places = np.arange(len(contexts)) - (counts.cumsum() - counts)[contexts] + 1
        moves = self.index_of[[move for allowed in table.allowed for move in allowed]]
        following = np.array([context for each in table.following for context in each], np.int64)

        shape = (len(counts), len(self.moves))
        self._allowed_count: Ints = counts
        self._nth_allowed: Ints = np.zeros(shape, np.int64)
        self._nth_allowed[contexts, places] = moves
        self._step: Ints = np.zeros(shape, np.int64)  # what a move takes off the code
        self._step[contexts, moves] = (self.moves[moves] << self._bits) + contexts - following
        self._least_pile: Ints = np.full(shape, _NEVER)  # at which a move is legal
        at_opening, later = self._least_piles(OPENING), self._least_piles(OPENING + 1)
        self._least_pile[contexts, moves] = np.where(contexts == OPENING, at_opening[moves], later[moves])
        self._least_playable: Ints = self._least_pile.min(axis=1)

    def _least_piles(self, context: int) -> Ints:
        """Find, for each move, the least pile that has room for it."""
        rooms = [self._table.room(PilePosition(pile, context)) for pile in range(self.rules.moves[-1] + 2)]
        return np.array([bisect_left(rooms, move) for move in self.moves.tolist()])

    def _compile_solution(self) -> None:
        """Most rows of the solution are alike, so each distinct one is held once."""
        self._solution = solved(self.rules)
        distinct = dict.fromkeys(self._solution.losing)
        offsets = {row: number * len(row) for number, row in enumerate(distinct)}
        self._won_by_row: Flags = np.frombuffer(b"".join(distinct), np.uint8) == 0
        self._row_offsets: Ints = np.array([offsets[row] for row in self._solution.losing], np.int64)
