from collections.abc import Iterator
from math import isqrt


def pile_moves(pile: int) -> Iterator[int]:
    """Take a square number of counters from one pile."""
    return (pile - root * root for root in range(1, isqrt(pile) + 1))
