"""What the host sends back. It is integers and JSON, because the worker trusts nothing from here.

A reply is a header of four integers (the count of numbers, the size of the JSON, and two flags), the numbers, and a
JSON list of extras. The number -1 stands for the first extra, -2 for the next.
"""

import struct
from collections.abc import Sequence
from operator import index
from typing import Any

from arena.players.host.faults import HostFault, of_non_move, of_non_piles, shown
from arena.players.host.state import PilesState, State

HEADER = struct.Struct("iiii")
LOADED, PURE, REMEMBERS, UNFIT, UNPREPARED, STALE = range(6)  # the outcomes of `load`
PREPARING = -1  # in the progress counter, which otherwise holds the number of the question at hand
OUT_OF_MEMORY = 77  # an exit status
NO_ADVICE = 0  # leads a list of moves that the referee, not the bot, came up with

_COLLECTIONS = (list, tuple, set, frozenset)
_ONLY_INT = frozenset([int])
_DESCRIBED_FAULTS = 200


class Replies:
    def __init__(self) -> None:
        self._extras: dict[tuple[object, ...], int] = {}
        self._lists: dict[tuple[int, ...], int] = {}
        self._faults = 0

    def begin_batch(self) -> None:
        self._lists.clear()
        self._faults = 0

    def is_full(self) -> bool:
        """Have so many faults been described that the rest are only counted?"""
        return self._faults > _DESCRIBED_FAULTS

    def number_of_amounts(self, answer: object, state: State) -> int:
        """For one pile, where a move is its own number."""
        if answer is state.legal:
            return self.number_of_extra(state.legal)
        items: Any = answer if isinstance(answer, _COLLECTIONS) else [answer]
        plain = tuple(items) if _ONLY_INT.issuperset(map(type, items)) else ()
        if plain in self._lists:
            return self._lists[plain]  # legal once is enough here, since the worker checks every move again
        try:
            moves = sorted({_as_move(item) for item in items})
        except TypeError:
            return self.number_of_fault(of_non_move(answer))
        if not set(moves).issubset(state.legal):
            return self.number_of_fault(HostFault("illegal", shown(answer)))
        number = self._number_of_choice(moves, state.legal)
        if plain:
            self._lists[plain] = number
        return number

    def number_of_piles(self, answer: object, state: PilesState) -> int:
        """For several piles, where a move's number is its place among the legal moves."""
        legal = range(1, len(state.legal) + 1)
        if answer is state.legal:
            return self._number_of_choice(legal, legal)
        if not isinstance(answer, _COLLECTIONS):
            return self.number_of_fault(of_non_piles(answer))
        is_one_move = bool(answer) and not any(isinstance(item, _COLLECTIONS) for item in answer)
        try:
            places = {state._place_of(_as_piles(move)) for move in ([answer] if is_one_move else answer)}
        except TypeError:
            return self.number_of_fault(of_non_piles(answer))
        if 0 in places:
            return self.number_of_fault(HostFault("illegal_piles", shown(answer)))
        return self._number_of_choice(sorted(places), legal)

    def _number_of_choice(self, moves: Sequence[int], legal: Sequence[int]) -> int:
        """Both are the numbers of moves, ascending."""
        if not moves:
            return self.number_of_extra((NO_ADVICE, *legal))
        return moves[0] if len(moves) == 1 else self.number_of_extra(tuple(moves))

    def number_of_fault(self, fault: HostFault) -> int:
        if fault not in self._extras and self.is_full():
            fault = HostFault("many_crashes" if fault.code == "many_crashes" else "many_illegal")
        self._faults += fault not in self._extras
        return self.number_of_extra(fault)

    def number_of_extra(self, extra: tuple[object, ...]) -> int:
        return self._extras.setdefault(extra, -1 - len(self._extras))

    def pack(self, numbers: Sequence[int], drew: bool, copies_are_apart: bool) -> bytes:
        extras = b""
        if self._extras:
            import json

            extras = json.dumps(list(self._extras)).encode()
        self._extras.clear()
        self.begin_batch()
        header = HEADER.pack(len(numbers), len(extras), drew, copies_are_apart)
        return header + struct.Struct(f"{len(numbers)}i").pack(*numbers) + extras


def _as_move(item: Any) -> int:
    if type(item) is bool:
        raise TypeError
    return index(item)


def _as_piles(move: Any) -> tuple[int, ...]:
    if not isinstance(move, tuple | list):
        raise TypeError
    return tuple(move if _ONLY_INT.issuperset(map(type, move)) else map(_as_move, move))
