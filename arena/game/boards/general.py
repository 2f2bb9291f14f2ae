"""The board for any game whose moves are positions.

It numbers positions as it meets them, and notes where each move led. So a small game soon runs from arrays alone, and
a huge one still runs. A move's index is its place among the legal moves.
"""

from bisect import bisect_right
from collections.abc import Iterable, Sequence

import numpy as np

from arena.game.boards.arrays import Flags, Ints
from arena.game.model import Game, Start
from arena.game.piles import MOST_LEGAL, Piles, PilesTable
from arena.game.solving import solved

# Positions differ widely in size, so these two count words of memory.
_FULL_AT = 2_500_000  # in positions
_KEPT_WORDS = 6_000_000  # in lists of legal moves
_WORDS_BESIDE_THE_PILES = 8
_MOST_CELLS = 4_000_000
_UNKNOWN = -1

_NUMBERS = np.arange(MOST_LEGAL + 1)
_INDICES = np.append(_NUMBERS, 0)


class GeneralBoard:
    def __init__(self, rules: Game) -> None:
        self.rules = rules
        self.moves: Ints = _NUMBERS
        self.index_of: Ints = _INDICES
        assert isinstance(rules.table, PilesTable)
        self._table = rules.table
        self._solution = solved(rules) if rules.solve else None
        self._positions: list[Piles] = []
        self._codes: dict[Piles, int] = {}

        # By code, with room to spare.
        self._counts: Ints = np.zeros(0, np.int64)
        self._won: Flags = np.zeros(0, bool)
        self._first_winning: Ints = np.zeros(0, np.int64)
        self._rows: Ints = np.zeros(0, np.int64)  # where its cells begin

        # A position's row has its own code, and then the code after each move. Once there are too many cells, new
        # positions share the row at 0, in which nothing is ever noted.
        self._cells: Ints = np.full(MOST_LEGAL + 1, _UNKNOWN)
        self._cells_used = MOST_LEGAL + 1

        self._legal: dict[Piles, Sequence[Piles]] = {}  # for the positions met lately
        self._words_in_legal = 0
        self._words_in_positions = 0

    @property
    def is_full(self) -> bool:
        return self._words_in_positions > _FULL_AT

    def encode(self, positions: Iterable[Piles]) -> Ints:
        codes = self._codes
        return np.array([codes[each] if each in codes else self._add(each) for each in positions], np.int64)

    def decode(self, codes: Ints) -> list[Piles]:
        return list(map(self._positions.__getitem__, codes.tolist()))

    def order(self, codes: Ints) -> Ints:
        return np.array(sorted(range(len(codes)), key=self.decode(codes).__getitem__), np.int64)

    def distinct(self, codes: Ints) -> Ints:
        each_once = np.unique(codes)
        return each_once[self.order(each_once)]

    def prepare(self, starts: Sequence[Start]) -> None:
        """There is nothing to prepare, since this board numbers positions as it meets them."""

    def starts(self, starts: Sequence[Start]) -> Ints:
        return self.encode(map(self.rules.start, starts))

    def rolls(self, starts: Ints, rng: np.random.Generator) -> Ints:
        return np.zeros(len(starts), np.int64)

    def count_legal(self, codes: Ints) -> Ints:
        return self._counts.take(codes)

    def nth_legal(self, codes: Ints, places: Ints) -> Ints:
        return places.astype(np.int64)

    def legal(self, codes: Ints, moves: Ints) -> Flags:
        return (moves > 0) & (moves <= self._counts.take(codes))

    def after(self, codes: Ints, moves: Ints) -> Ints:
        following = self._cells.take(self._rows.take(codes) + moves)
        if following.min(initial=0) == _UNKNOWN:
            new = np.flatnonzero(following == _UNKNOWN)
            pairs, which = np.unique(codes[new] * len(_NUMBERS) + moves[new], return_inverse=True)
            following[new] = self._follow(*np.divmod(pairs, len(_NUMBERS)))[which]
        return following

    def stuck(self, codes: Ints) -> Flags:
        return np.equal(self._counts.take(codes), 0)

    def won(self, codes: Ints) -> Flags:
        return self._won.take(codes)

    def won_and_stuck(self, codes: Ints) -> tuple[Flags, Flags]:
        return self.won(codes), self.stuck(codes)

    def is_winning(self, codes: Ints, moves: Ints) -> Flags:
        """The position after the move gets no code, since giving it one would list its own moves too."""
        assert self._solution
        following = map(self._position_after, codes.tolist(), moves.tolist())
        return ~np.array(list(map(self._solution.wins, following)), bool)

    def count_winning(self, codes: Ints) -> Ints:
        assert self._solution
        return np.array([len(self._solution.winning_moves(position)) for position in self.decode(codes)], np.int64)

    def first_winning(self, codes: Ints) -> Ints:
        for code in np.unique(codes[self._first_winning.take(codes) == _UNKNOWN]).tolist():
            position = self._positions[code]
            winning = self._solution.winning_moves(position) if self._solution else ()
            self._first_winning[code] = bisect_right(self._legal_at(position), winning[0]) if winning else 0
        return self._first_winning.take(codes)

    def _follow(self, codes: Ints, moves: Ints) -> Ints:
        following = self.encode(list(map(self._position_after, codes.tolist(), moves.tolist())))
        rows = self._rows.take(codes)
        has_row = rows > 0
        self._cells[(rows + moves)[has_row]] = following[has_row]
        return following

    def _position_after(self, code: int, move: int) -> Piles:
        position = self._positions[code]
        return self._table.after(position, self._legal_at(position)[move - 1]) if move else position

    def _legal_at(self, position: Piles) -> Sequence[Piles]:
        if self._words_in_legal > _KEPT_WORDS:
            self._legal.clear()
            self._words_in_legal = 0
        legal = self._legal.get(position)
        if legal is None:
            legal = self._legal[position] = self._table.lazy_legal(position)
            self._words_in_legal += (len(position) + _WORDS_BESIDE_THE_PILES) * (1 + len(legal))
        return legal

    def _add(self, position: Piles) -> int:
        legal = self._legal_at(position)
        won = self._solution.wins(position) if self._solution else self.rules.misere and not legal
        code = self._codes[position] = len(self._positions)
        self._positions.append(position)
        if code == len(self._counts):
            self._counts, self._rows, self._first_winning = (
                np.resize(array, 2 * code + 256) for array in (self._counts, self._rows, self._first_winning)
            )
            self._won = np.resize(self._won, len(self._counts))
        self._counts[code], self._won[code], self._first_winning[code] = len(legal), won, _UNKNOWN
        self._rows[code] = self._new_row(code, 1 + len(legal))
        self._words_in_positions += len(position) + _WORDS_BESIDE_THE_PILES
        return code

    def _new_row(self, code: int, size: int) -> int:
        row = self._cells_used
        if row + size > _MOST_CELLS:
            return 0
        if row + size > len(self._cells):
            self._cells = np.append(self._cells, np.full(len(self._cells), _UNKNOWN))
        self._cells[row] = code
        self._cells_used += size
        return row
