from collections.abc import Iterator
from itertools import combinations


def moves(piles: tuple[int, ...], most: int) -> Iterator[tuple[int, ...]]:
    """Choose up to `most` piles, and take any number of counters from each of them."""
    filled = [place for place, pile in enumerate(piles) if pile]
    for count in range(1, min(most, len(filled)) + 1):
        for chosen in combinations(filled, count):
            yield from lowered(piles, chosen)


def lowered(piles: tuple[int, ...], places: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    """Every way to take something from each of these places."""
    if not places:
        yield piles
        return
    place = places[0]
    for left in range(piles[place]):
        yield from lowered((*piles[:place], left, *piles[place + 1 :]), places[1:])
