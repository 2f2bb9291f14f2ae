"""Who plays whom, in an order that lets a worker keep its bots loaded.

Pairs come in tiles: many pairs among no more bots than a worker keeps.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, islice
from typing import NamedTuple

from arena.players.player_cache import KEPT_PLAYERS
from arena.store.identity import ring_place

Pair = tuple[str, str]  # the earlier name first

_RINGS = 3
_PASSING = 16
_STAYING = KEPT_PLAYERS - _PASSING


class Pairing(NamedTuple):
    size: int  # in pairs
    tiles: Callable[[], Iterator[list[Pair]]]


def round_robin(names: Sequence[str]) -> Pairing:
    """The names must be sorted. A group of bots stays loaded while all the later ones pass by, a few at a time.

    The last to pass are the next to stay, so they need no new start.
    """

    def tiles() -> Iterator[list[Pair]]:
        for begin in range(0, len(names) - 1, _STAYING):
            staying = names[begin : begin + _STAYING]
            later = list(_groups(names[begin + _STAYING :], _PASSING))
            for passing in (*_groups(staying[1:], _PASSING), *reversed(later)):
                yield [(one, other) for other in passing for one in staying if one < other]

    return Pairing(len(names) * (len(names) - 1) // 2, tiles)


def sampled(names: Sequence[str], opponents: int, seed: int) -> Pairing:
    """The bots stand in a few rings, in orders that the seed and their own names decide, and play those nearest.

    One ring alone links all bots, and the others are short cuts across it. A late entry steps in between two
    neighbours, so nearly all other pairs stay.
    """
    met: set[Pair] = set()
    tiles = []
    for ring in range(_RINGS):
        ahead = len(range(ring, (opponents + 1) // 2, _RINGS))  # a bot is met from behind as often
        order = sorted(names, key=lambda name: ring_place(seed, ring, name))
        step = max(_PASSING, KEPT_PLAYERS - ahead)
        for begin in range(0, len(order) if ahead else 0, step):
            places = range(begin, min(begin + step, len(order)))
            tiles.append([pair for place in places for pair in _meet_ahead(order, place, ahead, met)])
    return Pairing(len(met), lambda: filter(None, tiles))


def _meet_ahead(order: Sequence[str], place: int, count: int, met: set[Pair]) -> list[Pair]:
    """The pairs of a bot with the next bots of its ring that it has not met."""
    upcoming = (_pair(order[place], order[(place + step) % len(order)]) for step in range(1, len(order)))
    pairs = list(islice((pair for pair in upcoming if pair not in met), count))
    met.update(pairs)
    return pairs


def with_playoff(pairing: Pairing, finalists: Sequence[str]) -> Pairing:
    """The same pairs, and then those of the finalists who have not met. Their names must be sorted."""
    unmet = set(combinations(finalists, 2))
    for tile in pairing.tiles():
        unmet.difference_update(tile)

    def tiles() -> Iterator[list[Pair]]:
        yield from pairing.tiles()
        for tile in round_robin(finalists).tiles():
            if remaining := [pair for pair in tile if pair in unmet]:
                yield remaining

    return Pairing(pairing.size + len(unmet), tiles)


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
