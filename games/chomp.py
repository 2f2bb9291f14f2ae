from collections.abc import Iterator


def moves(rows: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    """Eat a square, and all that lie below it and to its right. The top left one is poisoned, and cannot be eaten."""
    for row, length in enumerate(rows):
        for column in range(0 if row else 1, length):
            yield rows[:row] + tuple([column if column < below else below for below in rows[row:]])
