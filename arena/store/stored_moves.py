"""How the moves of a block's games are stored: as amounts for one pile, and as positions for several."""

import json
import zlib
from abc import ABC, abstractmethod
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
Shown = tuple[NDArray[Any], Ints, NDArray[Any]]  # the first three arrays of `Graded`

_rows_by_board: WeakKeyDictionary[Board, dict[int, bytes]] = WeakKeyDictionary()  # of `Positions`, by code


class Graded(NamedTuple):
    """Each array has an item for each move. With several piles, positions and moves are text."""

    positions: NDArray[Any]  # before the move
    lasts: Ints  # the amount taken just before, or 0
    moves: NDArray[Any]
    winning: Flags  # the mover could force a win
    gives_win_away: Flags


class StoredMoves(ABC):
    """The moves of a block's games, one game after another. A subclass packs them, and gives positions a code."""

    def __init__(self, packed: bytes, rules: Game, count: int) -> None:
        self._rules = rules

    @abstractmethod
    def of_game(self, start_number: int, span: slice, over: bool) -> tuple[list[Move], Known | None]: ...

    @abstractmethod
    def _starts(self, starts: Sequence[Start]) -> Ints: ...

    @abstractmethod
    def _after(self, codes: Ints, places: Ints) -> Ints:
        """Make the moves that are stored at these places."""

    @abstractmethod
    def _won(self, codes: Ints) -> Flags: ...

    @abstractmethod
    def _shown(self, before: Ints, starts: Sequence[Start], start_numbers: Ints, made_before: Ints) -> Shown: ...

    def favoured_seats(self, starts: Sequence[Start], start_numbers: Ints, lengths: Ints) -> Ints:
        codes = self._starts(starts)[start_numbers]
        was_rolled = (lengths > 0) & self._rules.roll
        codes[was_rolled] = self._after(codes[was_rolled], (lengths.cumsum() - lengths)[was_rolled])
        movers = was_rolled.astype(np.int64)
        return np.where(self._won(codes), movers, 1 - movers)

    def graded(self, starts: Sequence[Start], start_numbers: Ints, made_before: Ints) -> Graded:
        """For each move, give the number of its game's start, and how many moves that game had before it."""
        codes = self._starts(starts)[start_numbers]
        by_step = np.split(made_before.argsort(kind="stable"), np.bincount(made_before).cumsum()[:-1])
        for places in by_step[1:]:
            codes[places] = self._after(codes[places - 1], places - 1)
        winning = self._won(codes)
        gives_win_away = winning & self._won(self._after(codes, np.arange(len(codes))))
        return Graded(*self._shown(codes, starts, start_numbers, made_before), winning, gives_win_away)


class Amounts(StoredMoves):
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
        super().__init__(packed, rules, count)
        self._by_index = np.array((0, *rules.amounts))
        indices = np.frombuffer(packed, _index_type(len(self._by_index)))
        if len(self._by_index) <= 16:
            indices = np.stack([indices & 15, indices >> 4], axis=1).ravel()
        self._indices = indices[:count]

    def amounts(self, span: slice = slice(None)) -> Ints:
        return self._by_index.take(self._indices[span])

    def of_game(self, start_number: int, span: slice, over: bool) -> tuple[list[Move], Known | None]:
        return self.amounts(span).tolist(), None

    def _starts(self, starts: Sequence[Start]) -> Ints:
        return board_of(self._rules).starts(starts)

    def _after(self, codes: Ints, places: Ints) -> Ints:
        return board_of(self._rules).after(codes, self._indices[places].astype(np.int64))

    def _won(self, codes: Ints) -> Flags:
        return board_of(self._rules).won(codes)

    def _shown(self, before: Ints, starts: Sequence[Start], start_numbers: Ints, made_before: Ints) -> Shown:
        moves = self.amounts()
        taken = moves.cumsum() - moves  # in all the block's games so far
        piles = np.array(starts)[start_numbers] - (taken - taken[np.arange(len(moves)) - made_before])
        return piles, np.where(made_before == 0, 0, np.roll(moves, 1)), moves


class Positions(StoredMoves):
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
        super().__init__(packed, rules, count)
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

    def _starts(self, starts: Sequence[Start]) -> Ints:
        return self._rows_of_starts.astype(np.int64)

    def _after(self, codes: Ints, places: Ints) -> Ints:
        return self._rows_of_moves[places].astype(np.int64)

    def _won(self, codes: Ints) -> Flags:
        return self._is_won[codes]

    def _shown(self, before: Ints, starts: Sequence[Start], start_numbers: Ints, made_before: Ints) -> Shown:
        texts = np.array(list(map(written, self._piles)), object)
        return texts[before], np.zeros(len(before), np.int64), texts[self._rows_of_moves]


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
