from collections.abc import Iterator
from random import Random

SIZE = 11  # of a board that is drawn
HOLES = 12


def moves(rows: tuple[int, ...], seat: str) -> Iterator[tuple[int, ...]]:
    """Cover two free squares: in a column from the first seat, and in a row from the second."""
    for place, row in enumerate(rows):
        above = rows[:place]
        if seat == "second":
            below = rows[place + 1 :]
            yield from ((*above, row - 3 * square, *below) for square in squares(row & row >> 1))
        elif place + 1 < len(rows):
            next_row, below = rows[place + 1], rows[place + 2 :]
            yield from ((*above, row - square, next_row - square, *below) for square in squares(row & next_row))


def squares(row: int) -> Iterator[int]:
    """The value of each binary digit that is 1."""
    while row:
        lowest = row & -row
        yield lowest
        row -= lowest


def picture(rows: tuple[int, ...]) -> list[str]:
    """The piles do not say how wide the board was, so covered squares are drawn only as far as a square board goes."""
    covered = "#" * len(rows) + " " * (max(rows).bit_length() - len(rows))
    return ["".join("." if row >> column & 1 else mark for column, mark in enumerate(covered)) for row in rows]


def start(rng: Random) -> tuple[int, ...]:
    """Remove squares at random until the board is near even.

    Moving first is worth about one domino, so the first seat gets room for one fewer, and one more place to lay one.
    """
    while True:
        rows = [2**SIZE - 1] * SIZE
        # Only random() is promised to repeat across Python versions.
        for hole in sorted(range(SIZE * SIZE), key=lambda hole: rng.random())[:HOLES]:
            rows[hole // SIZE] -= 1 << hole % SIZE
        lines = picture(tuple(rows))
        across, down = gaps(lines), gaps(["".join(column) for column in zip(*lines, strict=True)])
        more_room = sum(gap // 2 for gap in down) - sum(gap // 2 for gap in across)
        more_places = sum(gap - 1 for gap in down) - sum(gap - 1 for gap in across)
        if (more_room, more_places) == (-1, 1):
            return tuple(rows)


def gaps(lines: list[str]) -> list[int]:
    """The lengths of the runs of free squares."""
    return [len(gap) for line in lines for gap in line.split("#") if gap]
