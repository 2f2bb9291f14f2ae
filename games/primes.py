from collections.abc import Iterator
from itertools import takewhile
from math import isqrt

# More primes than a position may have moves.
LIMIT = 105_000
COMPOSITES = {multiple for factor in range(2, isqrt(LIMIT) + 1) for multiple in range(factor**2, LIMIT, factor)}
PRIMES = [number for number in range(2, LIMIT) if number not in COMPOSITES]


def pile_moves(pile: int) -> Iterator[int]:
    """Take a prime number of counters from one pile."""
    return (pile - prime for prime in takewhile(pile.__ge__, PRIMES))
