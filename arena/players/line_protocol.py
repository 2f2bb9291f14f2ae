"""The lines that a program is sent, as docs/protocol.md gives them."""

from functools import lru_cache

import numpy as np

from arena.game.board import Ints
from arena.game.positions import OPENING, Position
from arena.game.rules import SEATS, Rules

WANTS_WHOLE_POSITION = b"arena: whole position"

_KEPT_LINES = 100_000
_MANY_QUESTIONS = 1_000
_NO_LIMIT = -1


@lru_cache(maxsize=16)
def header(rules: Rules) -> bytes:
    """Where the rules remember more than the last move, a row lists every move that may ever follow it."""
    allowed_after: dict[int | None, set[int]] = {last: set() for last in (None, *rules.moves)}
    for last, allowed in set(zip(rules.table.lasts, rules.table.allowed, strict=True)):
        allowed_after[last].update(allowed)
    rows = [_line(last or 0, len(allowed), *sorted(allowed)) for last, allowed in allowed_after.items()]
    return b"".join([_line(len(rules.moves), int(rules.misere)), *rows])


def further_rules(rules: Rules) -> bytes:
    """For a program that wants the whole position."""
    flags = (rules.forbid_own_repeat, rules.forbid_whole_pile, rules.overshoot)
    seats = [_line(len(rules.moves_of(seat)), *rules.moves_of(seat)) for seat in SEATS]
    return b"".join([_line(*map(int, flags)), *seats])


def trial_positions(rules: Rules) -> list[Position]:
    """An opening with room for the largest move, and one with room for the smallest."""
    opening_moves = rules.table.allowed[OPENING]
    margin = 1 if rules.forbid_whole_pile else 0
    return [Position(opening_moves[-1] + margin), Position(opening_moves[0] + margin)]


class Questions(dict[int, bytes]):
    """By the position's code."""

    def __init__(self, rules: Rules, whole_position: bool) -> None:
        self._rules = rules
        self._whole_position = whole_position

    def lines(self, codes: Ints) -> bytes:
        if len(codes) < _MANY_QUESTIONS:
            return b"".join([self[code] for code in codes.tolist()])
        distinct, which = np.unique(codes, return_inverse=True)  # many games are in the same position
        padded = np.array([self[code] for code in distinct.tolist()])
        return padded.take(which).tobytes().replace(b"\0", b"")

    def __missing__(self, code: int) -> bytes:
        if len(self) > _KEPT_LINES:
            self.clear()
        position = self._rules.table.decode(code)
        legal = self._rules.legal(position)
        rest = self._rest_of(position) if self._whole_position else []
        line = self[code] = _line(position.pile, self._rules.last(position) or 0, len(legal), *legal, *rest)
        return line

    def _rest_of(self, position: Position) -> list[int]:
        table = self._rules.table
        seat, supply = table.seat(position), table.supply(position) or {}
        left = [supply.get(move, _NO_LIMIT) for move in table.moves]
        return [table.own_last(position) or 0, SEATS.index(seat) + 1 if seat else 0, *left]


@lru_cache(maxsize=4)
def questions_of(rules: Rules, whole_position: bool) -> Questions:
    return Questions(rules, whole_position)


def _line(*numbers: int) -> bytes:
    return " ".join(map(str, numbers)).encode() + b"\n"
