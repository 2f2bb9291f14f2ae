"""Reflects the opponent's last domino in the board's diagonal. Where that place is not free, it plays at random."""

from board import SIDE, board_of

from arena import State


class Bot:
    def __init__(self) -> None:
        self.left = 0  # the board after its own last move

    def choose(self, state: State) -> tuple[int, ...]:
        free = board_of(state.piles)
        covered = [divmod(square, SIDE) for square in range(SIDE * SIDE) if (self.left & ~free) >> square & 1]
        reflected = sum(1 << column * SIDE + row for row, column in covered)
        mirroring = [rows for rows in state.legal if free - board_of(rows) == reflected]
        move = state.rng.choice(mirroring or state.legal)
        self.left = board_of(move)
        return move
