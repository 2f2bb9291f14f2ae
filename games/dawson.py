from collections.abc import Iterator


def pile_moves(row: int) -> Iterator[tuple[int, ...]]:
    """Dawson's chess: take a counter from a row, together with its neighbours. That may split the row."""
    for place in range(row):
        left, right = place - 1, row - place - 2
        yield tuple(part for part in (left, right) if part > 0)
