"""Finds and proves the periods of sequences that have an entry for each pile."""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

_HASH_BASE = 1_000_003
_HASH_MODULUS = 2**61 - 1


class Period(NamedTuple):
    """From the pile `since` on, a sequence repeats every `length` piles."""

    length: int
    since: int

    def first_like(self, pile: int) -> int:
        return min(pile, self.since + (pile - self.since) % self.length)


class PeriodFinder:
    """Watches a growing list, in which each row depends only on the `window` rows before it.

    Once such a window repeats, all later rows must repeat too. A rolling hash makes the cost of a row constant.
    """

    def __init__(self, rows: Sequence[Hashable], window: int) -> None:
        self._rows = rows
        self._window = window
        self._oldest_weight = pow(_HASH_BASE, window, _HASH_MODULUS)
        self._hash = 0
        self._begins: dict[int, int] = {}  # of the windows so far, by their hash

    def after_new_row(self) -> Period | None:
        rows, begin = self._rows, len(self._rows) - self._window
        dropped = hash(rows[begin - 1]) if begin > 0 else 0
        self._hash = (self._hash * _HASH_BASE + hash(rows[-1]) - dropped * self._oldest_weight) % _HASH_MODULUS
        if begin <= 0:
            return None
        earlier = self._begins.get(self._hash)
        if earlier and rows[earlier : earlier + self._window] == rows[begin:]:
            return Period(begin - earlier, earlier)
        self._begins[self._hash] = begin
        return None


def earliest(entry_at: Callable[[int], object], period: Period, lowest: int = 0) -> Period:
    """Extend a period downwards, as far as it holds."""
    length, since = period
    while since > lowest and entry_at(since - 1) == entry_at(since - 1 + length):
        since -= 1
    return Period(length, since)


def least_period(entry_at: Callable[[int], int], period: Period, lowest: int = 0) -> Period:
    """The shortest and earliest period of a sequence that is known to have this one."""
    since = max(period.since, lowest)
    cycle = "".join(chr(entry_at(pile)) for pile in range(since, since + period.length))
    length = (cycle + cycle).index(cycle, 1)  # the least shift that leaves the cycle as it is
    return earliest(entry_at, Period(length, since), lowest)


def observed_period(entries: bytes, lowest: int) -> Period | None:
    """The least period with which the later half of the entries repeats at least four times. This proves nothing."""
    half = len(entries) // 2
    length = entries.find(entries[half : half + half // 2], half + 1) - half
    if not 0 < length <= half // 4 or entries[half:-length] != entries[half + length :]:
        return None
    return earliest(entries.__getitem__, Period(length, half), lowest)


def octal_period(values: list[int], digits: int) -> Period | None:
    """Prove a period of an octal game's Grundy values, by the theorem of Guy and Smith.

    If the values repeat with the period p for all piles from n, at least 1, to below 2n + p + digits, they do so for
    ever: the larger part of any later split is at least n, so p counters can be added to it or taken from it.
    """
    for length in range(1, len(values) // 2):
        period = earliest(values.__getitem__, Period(length, len(values) - length))
        if 2 * max(period.since, 1) + 2 * length + digits <= len(values):
            return period
    return None
