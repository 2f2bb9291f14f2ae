"""The lines that a program is sent, as docs/protocol.md gives them."""

from functools import lru_cache
from itertools import chain

import numpy as np

from arena.game.boards.arrays import Ints
from arena.game.boards.board import Board
from arena.game.model import SEATS, Game, OnePileGame, Position, Seat
from arena.game.notation import as_piles
from arena.game.positions import OPENING
from arena.game.presets import take_one

WANTS_WHOLE_POSITION = b"arena: whole position"
PLAYS_SEVERAL_PILES = b"arena: several piles"
WANTS_SEAT_AND_TIME = b"arena: seat and time"
REQUESTS = (WANTS_WHOLE_POSITION, PLAYS_SEVERAL_PILES, WANTS_SEAT_AND_TIME)

_KEPT_BYTES = 16_000_000
_BYTES_BESIDE_A_LINE = 130
_MANY_QUESTIONS = 1_000
_NO_LIMIT = -1
_SEVERAL_PILES_FOLLOW = -1  # no line for one pile begins with it


def opening_rules(rules: Game) -> OnePileGame:
    """Every program is first spoken to about one pile, since it has not yet said that it plays several."""
    return rules.pile_rules or take_one(rules.misere)


@lru_cache(maxsize=16)
def header(rules: OnePileGame) -> bytes:
    """Where the rules remember more than the last move, a row lists every move that may ever follow it."""
    allowed_after: dict[int | None, set[int]] = {last: set() for last in (None, *rules.moves)}
    for last, allowed in set(zip(rules.table.lasts, rules.table.allowed, strict=True)):
        allowed_after[last].update(allowed)
    rows = [_line(last or 0, len(allowed), *sorted(allowed)) for last, allowed in allowed_after.items()]
    return b"".join([_line(len(rules.moves), int(rules.misere)), *rows])


def trial_questions(rules: OnePileGame) -> list[bytes]:
    """An opening with room for the largest move, and one with room for the smallest."""
    opening_moves = rules.table.allowed[OPENING]
    margin = 1 if rules.forbid_whole_pile else 0
    piles = (opening_moves[-1] + margin, opening_moves[0] + margin)
    return [_line(*_about_one_pile(rules, rules.start(pile), whole_position=False)) for pile in piles]


def further_rules(rules: OnePileGame) -> bytes:
    """The three lines for a program that wants the whole position."""
    flags = (rules.forbid_own_repeat, rules.forbid_whole_pile, rules.overshoot)
    seats = [_line(len(rules.moves_of(seat)), *rules.moves_of(seat)) for seat in SEATS]
    return b"".join([_line(*map(int, flags)), *seats])


def several_piles_follow(rules: Game) -> bytes:
    """The line that names the game, in one word."""
    return _line(_SEVERAL_PILES_FOLLOW, "_".join((rules.name or "-").split()))


class Questions(dict[int, bytes]):
    """The line for each position, by its code."""

    def __init__(self, board: Board, requests: frozenset[bytes]) -> None:
        self._board = board
        self._whole_position = WANTS_WHOLE_POSITION in requests
        self._seat_and_time = WANTS_SEAT_AND_TIME in requests
        self._bytes = 0

    def lines(self, codes: Ints, seconds: float) -> bytes:
        """The questions about these positions, each of which may take so many seconds."""
        lines = self._joined(codes)
        return lines.replace(b"\n", b" %d\n" % int(1000 * seconds)) if self._seat_and_time else lines

    def _joined(self, codes: Ints) -> bytes:
        if len(codes) < _MANY_QUESTIONS:
            return b"".join([self[code] for code in codes.tolist()])
        distinct, which = np.unique(codes, return_inverse=True)  # many games are in the same position
        padded = np.array([self[code] for code in distinct.tolist()])
        return padded.take(which).tobytes().replace(b"\0", b"")

    def __missing__(self, code: int) -> bytes:
        if self._bytes > _KEPT_BYTES:
            self.clear()
            self._bytes = 0
        rules = self._board.rules
        [position] = self._board.decode(np.array([code], np.int64 if code < 2**63 else object))
        if game := rules.subtraction:
            numbers = _about_one_pile(game, position, self._whole_position)
        else:
            numbers = _about_several_piles(rules, position)
        if self._whole_position:
            numbers += [supply.get(move, _NO_LIMIT) for supply in rules.supplies(position) for move in rules.amounts]
        if self._seat_and_time:
            numbers.append(_seat_number(rules.seat(position)))
        line = self[code] = _line(*numbers)
        self._bytes += len(line) + _BYTES_BESIDE_A_LINE
        return line


@lru_cache(maxsize=4)
def questions_of(board: Board, requests: frozenset[bytes]) -> Questions:
    return Questions(board, requests)


def _about_one_pile(rules: OnePileGame, position: Position, whole_position: bool) -> list[int]:
    legal = rules.legal(position)
    numbers = [rules.left(position), rules.last(position) or 0, len(legal), *legal]
    if whole_position:
        numbers += [rules.own_last(position) or 0, _seat_number(rules.seat(position))]
    return numbers


def _about_several_piles(rules: Game, position: Position) -> list[int]:
    piles, legal = rules.piles(position), list(map(as_piles, rules.legal(position)))
    lasts = [last or 0 for last in rules.lasts(position) or [None] * len(piles)]
    return [len(piles), *piles, *lasts, len(legal), *chain.from_iterable((len(move), *move) for move in legal)]


def _seat_number(seat: Seat | None) -> int:
    return SEATS.index(seat) + 1 if seat else 0


def _line(*words: int | str) -> bytes:
    return " ".join(map(str, words)).encode() + b"\n"
