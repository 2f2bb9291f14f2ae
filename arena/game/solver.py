"""Solves any rule set: fill a table from small piles upwards until it repeats.

This file imports nothing of Arena, because the bundled bots that use it run confined with a copy of it.
"""

from collections.abc import Hashable
from functools import lru_cache
from typing import Protocol

MOST_ROWS = 100_000
_HASH_BASE, _HASH_MODULUS = 1_000_003, 2**61 - 1


class Game(Hashable, Protocol):
    @property
    def moves(self) -> tuple[int, ...]: ...
    @property
    def misere(self) -> bool: ...
    def legal(self, pile: int, last: int | None) -> tuple[int, ...]: ...


class Solution:
    """Who wins each position. Sets of moves are bit masks: bit 0 is the opening, bit i the i-th move."""

    def __init__(self, rules: Game) -> None:
        self.rules = rules
        self.bit: dict[int | None, int] = {last: 1 << i for i, last in enumerate((None, *rules.moves))}
        self.allowed = {last: self.mask(rules.legal(rules.moves[-1], last)) for last in self.bit}
        self.winning: list[int] = []  # by pile: the moves that win, wherever they are legal
        self.losing: list[int] = []  # by pile: the last moves after which the player to move loses
        self.period: int | None = None  # of both tables; None if none was proved
        self.settled = 0  # the pile from which the period holds
        self.most_rows = MOST_ROWS  # the largest pile that is looked at in search of a period
        self._fill()
        self.rows = len(self.losing)

    def mask(self, moves: tuple[int, ...]) -> int:
        return sum(self.bit[move] for move in moves)

    def reaches(self, pile: int) -> bool:
        return self.period is not None or pile <= MOST_ROWS

    def row(self, pile: int) -> int:
        """The row of the tables that answers this pile."""
        if self.period is None or pile < len(self.losing):
            return pile
        return self.settled + (pile - self.settled) % self.period

    def wins(self, pile: int | tuple[int, int], last: int | None = None) -> bool:
        """Can the player to move force a win?"""
        if isinstance(pile, tuple):
            last = (None, *self.rules.moves)[pile[1]]
            pile = pile[0]
        return not self.losing[self.row(pile)] & self.bit[last]

    def winning_moves(self, pile: int | tuple[int, int], last: int | None = None) -> tuple[int, ...]:
        if isinstance(pile, tuple):
            last = (None, *self.rules.moves)[pile[1]]
            pile = pile[0]
        mask = self.winning[self.row(pile)] & self.allowed[last]
        moves = []
        while mask:
            moves.append(self.rules.moves[(mask & -mask).bit_length() - 2])
            mask &= mask - 1
        return tuple(moves)

    def _fill(self) -> None:
        largest = self.rules.moves[-1]
        winning = [0] * (MOST_ROWS + largest + 1)
        losers_by_row: dict[int, tuple[int, list[tuple[int, int]]]] = {}
        window_ends: dict[int, int] = {}
        window_hash, oldest_weight = 0, pow(_HASH_BASE, largest, _HASH_MODULUS)
        for pile in range(MOST_ROWS + 1):
            # Below the largest move, misère rows depend on the pile itself, so they cannot be shared.
            if self.rules.misere and pile <= largest:
                losers_by_row.clear()
            if winning[pile] not in losers_by_row:
                losers_by_row[winning[pile]] = self._losers(pile, winning[pile])
            losing, moves_that_win = losers_by_row[winning[pile]]
            self.losing.append(losing)
            for move, bit in moves_that_win:
                winning[pile + move] |= bit

            # The last `largest` rows decide all later ones, so a repeat of that window proves a period.
            dropped = self.losing[pile - largest] if pile >= largest else 0
            window_hash = (window_hash * _HASH_BASE + losing - dropped * oldest_weight) % _HASH_MODULUS
            if pile >= largest:
                earlier = window_ends.get(window_hash, 0)
                if earlier and self.losing[earlier - largest + 1 : earlier + 1] == self.losing[-largest:]:
                    self.period, self.settled = pile - earlier, earlier + 1
                    break
                window_ends[window_hash] = pile
        self.winning = winning[: len(self.losing)]
        while self.period and self.settled > 0 and self._same_rows(self.settled - 1, self.settled - 1 + self.period):
            self.settled -= 1

    def _losers(self, pile: int, winning: int) -> tuple[int, list[tuple[int, int]]]:
        losers = [
            last
            for last, allowed in self.allowed.items()
            if not winning & allowed and not (self.rules.misere and self._stuck(pile, allowed))
        ]
        return sum(self.bit[last] for last in losers), [(last, self.bit[last]) for last in losers if last]

    def _stuck(self, pile: int, allowed: int) -> bool:
        return not allowed or pile < self.rules.moves[(allowed & -allowed).bit_length() - 2]

    def _same_rows(self, one: int, other: int) -> bool:
        return self.winning[one] == self.winning[other] and self.losing[one] == self.losing[other]


@lru_cache(maxsize=64)
def solved(rules: Game) -> Solution:
    return Solution(rules)
