from collections.abc import Iterator


def pile_moves(row: int) -> Iterator[tuple[int, ...]]:
    """Knock down one pin, or two that stand next to each other. That may split the row."""
    for rest in (row - 1, row - 2):
        if rest >= 0:
            yield (rest,)
        yield from ((left, rest - left) for left in range(1, rest))
