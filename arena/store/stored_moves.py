"""How the moves of a block's games are stored: as amounts for one pile, and as positions for several."""

import json
import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from arena.game.arrays import distinct_in_order
from arena.game.board import Board, Flags, Ints, board_of
from arena.game.notation import written
from arena.game.review import Known
from arena.game.rules import AnyRules, Move, Rules, Start

Notes = NDArray[np.unsignedinteger[Any]]  # one for each move, game after game

_rows_by_board: WeakKeyDictionary[Board, dict[int, bytes]] = WeakKeyDictionary()  # of `Positions`, by code


class Graded(NamedTuple):
    """Each has an item for each move. With several piles, positions and moves are text."""

    positions: NDArray[Any]  # before the move
    lasts: Ints  # the amount taken just before, or 0
    moves: NDArray[Any]
    gives_win_away: Flags


class Amounts:
    """A move is noted as its index. Whoever reads them can solve the game again."""

    @staticmethod
    def noted(board: Board, moves: Ints, following: Ints) -> Notes:
        return moves.astype(_index_type(len(board.moves)))

    @staticmethod
    def pack(board: Board, notes: Notes, starts: Sequence[Start]) -> bytes:
        """Moves are close to random, so they are packed tightly but not compressed."""
        if len(board.moves) <= 16:
            pairs = np.append(notes, notes[: len(notes) % 2]).view("<u2")
            notes = (pairs | pairs >> 4).astype(np.uint8)
        return notes.tobytes()

    def __init__(self, packed: bytes, rules: Any, count: int) -> None:
        self._rules = rules
        self._by_index = np.array((0, *rules.moves))
        indices = np.frombuffer(packed, _index_type(len(self._by_index)))
        if len(self._by_index) <= 16:
            indices = np.stack([indices & 15, indices >> 4], axis=1).ravel()
        self._indices = indices[:count]

    def amounts(self, span: slice = slice(None)) -> Ints:
        return self._by_index.take(self._indices[span])

    def of_game(self, start_number: int, span: slice, over: bool) -> tuple[list[Move], Known | None]:
        return self.amounts(span).tolist(), None

    def favoured_seats(self, starts: Sequence[Start], start_numbers: Ints, lengths: Ints) -> Ints:
        board = board_of(self._rules)
        was_rolled = (lengths > 0) & self._rules.roll
        rolls = np.zeros(len(lengths), np.int64)
        rolls[was_rolled] = self._indices[(lengths.cumsum() - lengths)[was_rolled]]
        mover_wins = board.won(board.after(board.starts(starts)[start_numbers], rolls))
        movers = was_rolled.astype(np.int64)
        seats: Ints = np.where(mover_wins, movers, 1 - movers)
        return seats

    def graded(self, starts: Sequence[Start], start_numbers: Ints, made_before: Ints) -> Graded:
        """For each move, give the number of its game's start, and how many moves that game had before it."""
        board = board_of(self._rules)
        moves, indices = self.amounts(), self._indices.astype(np.int64)
        piles, codes = np.array(starts)[start_numbers], board.starts(starts)[start_numbers]
        lasts = np.zeros(len(moves), np.int64)
        by_step = np.split(made_before.argsort(kind="stable"), np.bincount(made_before).cumsum()[:-1])
        for places in by_step[1:]:
            before = places - 1
            lasts[places] = moves[before]
            piles[places] = piles[before] - moves[before]
            codes[places] = board.after(codes[before], indices[before])
        return Graded(piles, lasts, moves, board.won(codes) & board.won(board.after(codes, indices)))


class Positions:
    """A move is noted as the position that it leads to. Whoever reads them needs neither the game's code nor a solver.

    They are packed as a table of the block's positions, and a row's number for each start and then for each move. A row
    is the piles, 1 if the player to move wins, and a list with one winning move, if there is any.
    """

    @staticmethod
    def noted(board: Board, moves: Ints, following: Ints) -> Notes:
        return following.astype(np.uint32)

    @staticmethod
    def pack(board: Board, notes: Notes, starts: Sequence[Start]) -> bytes:
        distinct, row_numbers = distinct_in_order(np.concatenate([board.starts(starts), notes]))
        rows = _rows_by_board.setdefault(board, {})
        if new := [code for code in distinct.tolist() if code not in rows]:
            rows.update(zip(new, _rows(board, np.array(new)), strict=True))
        table = zlib.compress(b"[%b]" % b",".join(map(rows.__getitem__, distinct.tolist())), level=1)
        return len(table).to_bytes(4, "little") + table + row_numbers.astype(_index_type(len(distinct))).tobytes()

    def __init__(self, packed: bytes, rules: Any, count: int) -> None:
        end = 4 + int.from_bytes(packed[:4], "little")
        table = json.loads(zlib.decompress(packed[4:end]))
        self._piles = [tuple(piles) for piles, _won, _winning in table]
        self._won = np.array([won for _piles, won, _winning in table], bool)
        self._winning = [tuple(map(tuple, winning)) for _piles, _won, winning in table]
        row_numbers = np.frombuffer(packed, _index_type(len(table)), offset=end)
        self._rows_of_starts, self._rows_of_moves = np.split(row_numbers, [len(row_numbers) - count])

    def of_game(self, start_number: int, span: slice, over: bool) -> tuple[list[Move], Known | None]:
        rows = self._rows_of_moves[span].tolist()
        winning = [self._winning[row] for row in (self._rows_of_starts[start_number], *rows)]
        return [self._piles[row] for row in rows], Known(winning, over)

    def favoured_seats(self, starts: Sequence[Start], start_numbers: Ints, lengths: Ints) -> Ints:
        return np.where(self._won[self._rows_of_starts[start_numbers]], 0, 1)

    def graded(self, starts: Sequence[Start], start_numbers: Ints, made_before: Ints) -> Graded:
        after = self._rows_of_moves
        before = np.where(made_before == 0, self._rows_of_starts[start_numbers], np.roll(after, 1))
        texts = np.array(list(map(written, self._piles)), object)
        return Graded(texts[before], np.zeros(len(after), np.int64), texts[after], self._won[before] & self._won[after])


def stored_as(rules: AnyRules) -> type[Amounts] | type[Positions]:
    return Amounts if isinstance(rules, Rules) else Positions


def _index_type(count: int) -> str:
    """The smallest that tells so many things apart."""
    return "u1" if count <= 2**8 else "<u2" if count <= 2**16 else "<u4"


def _rows(board: Board, codes: Ints) -> list[bytes]:
    def piles(codes: Ints) -> list[list[int]]:
        return [list(board.rules.left(position)) for position in board.decode(codes)]

    moves = board.first_winning(codes)
    following = board.after(codes, moves)
    columns = zip(piles(codes), board.won(codes).tolist(), moves.tolist(), piles(following), strict=True)
    return [f"[{before},{won:d},[{after if move else ''}]]".encode() for before, won, move, after in columns]
