"""What the host sends back. It is integers and JSON, because the worker trusts nothing from here.

A reply is a header of four integers (the count of numbers, the size of the JSON, and two flags), the numbers, and a
JSON list of extras. The number -1 stands for the first extra, -2 for the next.
"""

import struct
from bisect import bisect_left
from collections.abc import Sequence
from operator import index
from typing import Any

from arena.players.host.faults import HostFault, of_illegal, of_non_move
from arena.players.host.state import State, without_arrays

HEADER = struct.Struct("iiii")
LOADED, PURE, REMEMBERS, UNFIT, UNPREPARED, STALE = range(6)  # the outcomes of `load`
# The progress file holds the number of the question at hand, as 8 bytes and a further byte that is added to them.
# One byte is quicker to write.
OFFSET, PROGRESS_BYTES = 8, 9
PREPARING = -1  # in place of a question's number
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

    def number_of(self, answer: Any, state: State) -> int:
        """An amount is its own number. With several piles, a move's number is its place in `legal`, from 1."""
        legal, is_amount = state.legal, state.pile is not None
        numbers = legal if is_amount else range(1, len(legal) + 1)
        if answer is legal:
            return self._number_of_choice(numbers, numbers)
        if type(answer) is tuple and not is_amount and (place := _place_of_member(answer, legal)):
            return place
        answer = without_arrays(answer)
        items = answer if isinstance(answer, _COLLECTIONS) else [answer]
        plain = tuple(items) if _ONLY_INT.issuperset(map(type, items)) else ()
        if plain in self._lists:
            return self._lists[plain]  # legal once is enough here, since the worker checks every move again
        try:
            moves = set(map(_as_amount, items)) if is_amount else _as_positions(answer)
        except TypeError:
            return self.number_of_fault(of_non_move(answer, state))
        chosen = []
        for move in sorted(moves):
            place = bisect_left(legal, move)
            if place == len(legal) or legal[place] != move:
                return self.number_of_fault(of_illegal(answer, state))
            chosen.append(numbers[place])
        number = self._number_of_choice(chosen, numbers)
        if plain and is_amount:
            self._lists[plain] = number
        return number

    def _number_of_choice(self, moves: Sequence[int], legal: Sequence[int]) -> int:
        """Both arguments are the numbers of moves, ascending."""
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


def _place_of_member(move: tuple[Any, ...], legal: tuple[Any, ...]) -> int:
    """The place from 1 of a move that the bot took from `legal`, and so needs no checks. Otherwise 0."""
    try:
        place = bisect_left(legal, move)
    except (TypeError, ValueError):
        return 0
    return place + 1 if place < len(legal) and legal[place] is move else 0


def _as_amount(item: Any) -> int:
    if type(item) is bool:
        raise TypeError
    return index(item)


def _as_positions(answer: Any) -> set[Any]:
    """A collection of numbers is one position, and any other is a choice of positions."""
    if not isinstance(answer, _COLLECTIONS):
        raise TypeError
    is_one_position = answer and not any(isinstance(without_arrays(item), _COLLECTIONS) for item in answer)
    return set(map(_as_piles, [answer] if is_one_position else answer))


def _as_piles(move: Any) -> tuple[int, ...]:
    move = without_arrays(move)
    if not isinstance(move, tuple | list):
        raise TypeError
    return tuple(move if _ONLY_INT.issuperset(map(type, move)) else map(_as_amount, move))
