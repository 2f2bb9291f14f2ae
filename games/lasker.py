from collections.abc import Iterator


def pile_moves(pile: int) -> Iterator[tuple[int, ...]]:
    """Take any number of counters from one pile, or split a pile into two."""
    yield from ((left,) for left in range(pile))
    yield from ((part, pile - part) for part in range(1, pile // 2 + 1))
