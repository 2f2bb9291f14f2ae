from collections.abc import Iterator


def pile_moves(pile: int, code: str) -> Iterator[tuple[int, ...]]:
    """The nth digit after the point says what taking n counters may leave: 1 for nothing, 2 for a pile, 4 for two."""
    for taken, digit in enumerate(code.replace(".", "")):
        rest, ways = pile - taken, int(digit)
        if ways & 1 and rest == 0:
            yield ()
        if ways & 2 and rest > 0:
            yield (rest,)
        if ways & 4:
            yield from ((left, rest - left) for left in range(1, rest))
