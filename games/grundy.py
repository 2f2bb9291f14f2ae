from collections.abc import Iterator


def pile_moves(pile: int) -> Iterator[tuple[int, int]]:
    """Split a pile into two unequal ones."""
    return ((part, pile - part) for part in range(1, (pile + 1) // 2))
