"""Who plays whom, in an order that lets a worker keep its bots loaded.

Pairs come in tiles: many pairs among no more bots than a worker keeps.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from arena.players.player_cache import KEPT_PLAYERS

Pair = tuple[str, str]  # the earlier name first

_PASSING = 4
# A worker drops the bot that it used longest ago, which must be one that has passed, not one that stays.
_STAYING = KEPT_PLAYERS - 2 * _PASSING


class Pairing(NamedTuple):
    count: int
    tiles: Callable[[], Iterator[list[Pair]]]


def round_robin(names: Sequence[str]) -> Pairing:
    """Of sorted names. A group of bots stays loaded while all the later ones pass by, a few at a time."""

    def tiles() -> Iterator[list[Pair]]:
        for begin in range(0, len(names) - 1, _STAYING):
            staying = names[begin : begin + _STAYING]
            for passing in _groups(names[begin + 1 :], _PASSING):
                yield [(one, other) for other in passing for one in staying if one < other]

    return Pairing(len(names) * (len(names) - 1) // 2, tiles)


def with_one_bot(bot: str, names: Sequence[str]) -> Pairing:
    others = [name for name in names if name != bot]

    def tiles() -> Iterator[list[Pair]]:
        for group in _groups(others, _STAYING):
            yield [_pair(bot, other) for other in group]

    return Pairing(len(others), tiles)


def _pair(one: str, other: str) -> Pair:
    return (one, other) if one < other else (other, one)


def _groups(names: Sequence[str], size: int) -> Iterator[Sequence[str]]:
    for begin in range(0, len(names), size):
        yield names[begin : begin + size]
