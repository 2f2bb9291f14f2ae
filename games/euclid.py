from collections.abc import Iterator


def moves(piles: tuple[int, int]) -> Iterator[tuple[int, int]]:
    """Take a multiple of the smaller pile from the larger. The game ends when a pile is empty."""
    one, other = piles
    if one and other:
        yield from ((left, other) for left in range(one % other, one, other))
        yield from ((one, left) for left in range(other % one, other, one))
