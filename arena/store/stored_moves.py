"""How the moves of a block's games are stored: as amounts for one pile, and as positions for several.

The moves of one game follow those of the one before. `start_numbers` are places in the slice's starts.
"""

import json
import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from arena.game.boards.arrays import Flags, Ints, distinct_in_order
from arena.game.boards.board import Board, board_of
from arena.game.model import Game, Move, Start
from arena.game.notation import written
from arena.game.review import Known, with_following

Notes = NDArray[np.unsignedinteger[Any]]  # one for each move, game after game

_rows_by_board: WeakKeyDictionary[Board, dict[int, bytes]] = WeakKeyDictionary()  # of `Positions`, by code


class Graded(NamedTuple):
    """Each array has an item for each move. With several piles, positions and moves are text."""

    positions: NDArray[Any]  # before the move
    lasts: Ints  # the amount taken just before, or 0
    moves: NDArray[Any]
    winning: Flags  # the mover could force a win
    gives_win_away: Flags


class Amounts:
    """The fast path for one pile: a move is noted as its index, and whoever reads it solves the game again."""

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

    def __init__(self, packed: bytes, rules: Game, count: int) -> None:
        self._rules = rules
        self._by_index = np.array((0, *rules.amounts))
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
        codes = board.starts(starts)[start_numbers]
        was_rolled = (lengths > 0) & self._rules.roll
        rolls = self._indices[(lengths.cumsum() - lengths)[was_rolled]].astype(np.int64)
        codes[was_rolled] = board.after(codes[was_rolled], rolls)
        movers = was_rolled.astype(np.int64)
        return np.where(board.won(codes), movers, 1 - movers)

    def graded(self, starts: Sequence[Start], start_numbers: Ints, made_before: Ints) -> Graded:
        """For each move, give the number of its game's start, and how many moves that game had before it."""
        board, indices, moves = board_of(self._rules), self._indices.astype(np.int64), self.amounts()
        codes = board.starts(starts)[start_numbers]
        by_step = np.split(made_before.argsort(kind="stable"), np.bincount(made_before).cumsum()[:-1])
        for places in by_step[1:]:
            codes[places] = board.after(codes[places - 1], indices[places - 1])
        taken = moves.cumsum() - moves  # in all the block's games so far
        piles = np.array(starts)[start_numbers] - (taken - taken[np.arange(len(moves)) - made_before])
        lasts = np.where(made_before == 0, 0, np.roll(moves, 1))
        winning = board.won(codes)
        return Graded(piles, lasts, moves, winning, winning & board.won(board.after(codes, indices)))


class Positions:
    """A move is noted as the position that it leads to. Whoever reads them needs neither the game's code nor a solver.

    They are packed as a table of the block's positions, and a row's number for each start and then for each move. A row
    is the piles, 1 if the player to move wins, and a list with one winning move, if there is any. If the game's file
    draws its board, the pictures of the position and of the one after that move follow.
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

    def __init__(self, packed: bytes, rules: Game, count: int) -> None:
        self._rules = rules
        end = 4 + int.from_bytes(packed[:4], "little")
        table = json.loads(zlib.decompress(packed[4:end]))
        self._piles = [tuple(row[0]) for row in table]
        self._is_won = np.array([row[1] for row in table], bool)
        self._winning = [tuple(map(tuple, row[2])) for row in table]
        self._pictures = [row[3:] for row in table]
        row_numbers = np.frombuffer(packed, _index_type(len(table)), offset=end)
        self._rows_of_starts, self._rows_of_moves = np.split(row_numbers, [len(row_numbers) - count])

    def of_game(self, start_number: int, span: slice, over: bool) -> tuple[list[Move], Known | None]:
        rows = [self._rows_of_starts[start_number], *self._rows_of_moves[span].tolist()]
        start, *moves = (self._piles[row] for row in rows)
        known = Known([self._winning[row] for row in rows], over)
        if self._rules.has_picture:
            positions = self._rules.positions_along(start, moves)
            pictures = (tuple(picture) for row in rows for picture in self._pictures[row])
            drawn = zip(with_following(self._rules, positions, known.winning), pictures, strict=True)
            known = known._replace(pictures=list(drawn))
        return list(moves), known

    def favoured_seats(self, starts: Sequence[Start], start_numbers: Ints, lengths: Ints) -> Ints:
        return np.where(self._is_won[self._rows_of_starts[start_numbers]], 0, 1)  # only one pile can have a roll

    def graded(self, starts: Sequence[Start], start_numbers: Ints, made_before: Ints) -> Graded:
        after = self._rows_of_moves
        before = np.where(made_before == 0, self._rows_of_starts[start_numbers], np.roll(after, 1))
        texts = np.array(list(map(written, self._piles)), object)
        winning = self._is_won[before]
        return Graded(texts[before], np.zeros_like(made_before), texts[after], winning, winning & self._is_won[after])


def stored_as(rules: Game) -> type[Amounts] | type[Positions]:
    return Amounts if rules.takes_amounts else Positions


def _index_type(count: int) -> str:
    """The smallest that tells so many things apart."""
    return "u1" if count <= 2**8 else "<u2" if count <= 2**16 else "<u4"


def _rows(board: Board, codes: Ints) -> list[bytes]:
    rules, moves = board.rules, board.first_winning(codes)
    following = board.decode(board.after(codes, moves))
    rows = []
    for before, won, move, after in zip(
        board.decode(codes), board.won(codes).tolist(), moves.tolist(), following, strict=True
    ):
        row: list[object] = [rules.piles(before), int(won), [rules.piles(after)] if move else []]
        if rules.has_picture:
            row += map(rules.drawn_rows, [before, after] if move else [before])
        rows.append(json.dumps(row).encode())
    return rows
