"""What the host sends back. It is integers and JSON, because the worker trusts nothing from here.

A reply is a header of four integers (the count of numbers, the size of the JSON, and two flags), the numbers, and a
JSON list of extras. The number -1 stands for the first extra, -2 for the next.
"""

import struct
from collections.abc import Sequence
from operator import index
from typing import Any

from arena.players.host.faults import HostFault, of_non_move, shown
from arena.players.host.state import State

HEADER = struct.Struct("iiii")
LOADED, PURE, REMEMBERS, UNFIT, UNPREPARED, STALE = range(6)  # the outcomes of `load`
PREPARING = -1  # in the progress counter, which otherwise holds the number of the question at hand
OUT_OF_MEMORY = 77  # an exit status
NO_ADVICE = 0  # leads a list of moves that the referee, not the bot, came up with

_COLLECTIONS = (list, tuple, set, frozenset)
_ONLY_INT = frozenset([int])
_DESCRIBED_MISTAKES = 200


class Replies:
    def __init__(self) -> None:
        self._extras: dict[tuple[object, ...], int] = {}
        self._lists: dict[tuple[int, ...], int] = {}
        self._mistakes = 0

    def begin_batch(self) -> None:
        self._lists.clear()
        self._mistakes = 0

    def is_full(self) -> bool:
        """Have so many mistakes been described that the rest are only counted?"""
        return self._mistakes > _DESCRIBED_MISTAKES

    def number_of_answer(self, answer: object, state: State) -> int:
        if answer is state.legal:
            return self.number_of_extra(state.legal)
        items: Any = answer if isinstance(answer, _COLLECTIONS) else [answer]
        plain = tuple(items) if _ONLY_INT.issuperset(map(type, items)) else ()
        if plain in self._lists:
            return self._lists[plain]  # legal once is enough here, since the worker checks every move again
        try:
            moves = sorted({_as_move(item) for item in items})
        except TypeError:
            return self.number_of_mistake(of_non_move(answer))
        if not set(moves).issubset(state.legal):
            return self.number_of_mistake(HostFault("illegal", shown(answer)))
        if not moves:
            return self.number_of_extra((NO_ADVICE, *state.legal))
        number = moves[0] if len(moves) == 1 else self.number_of_extra(tuple(moves))
        if plain:
            self._lists[plain] = number
        return number

    def number_of_mistake(self, mistake: HostFault) -> int:
        if mistake not in self._extras and self.is_full():
            mistake = HostFault("many_crashes" if mistake.code == "many_crashes" else "many_illegal")
        self._mistakes += mistake not in self._extras
        return self.number_of_extra(mistake)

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
