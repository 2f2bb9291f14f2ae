from collections.abc import Iterator


def moves(rows: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    """Eat a square, and all that lie below it and to its right. The top left one is poisoned, and cannot be eaten."""
    height = len(rows)  # of the column at hand
    for column in range(rows[0]):
        while rows[height - 1] <= column:
            height -= 1
        for row in range(0 if column else 1, height):
            yield rows[:row] + (column,) * (height - row) + rows[height:]
