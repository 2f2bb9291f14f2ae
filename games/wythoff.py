from collections.abc import Iterator


def moves(piles: tuple[int, int]) -> Iterator[tuple[int, int]]:
    """Take any number of counters from one of the two piles, or the same number from both."""
    one, other = piles
    yield from ((left, other) for left in range(one))
    yield from ((one, left) for left in range(other))
    yield from ((one - taken, other - taken) for taken in range(1, min(piles) + 1))
