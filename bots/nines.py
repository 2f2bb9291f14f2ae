"""For the die game: leave 9p or 9p + 4."""

from arena import State

pure = True


def choose(state: State) -> list[int]:
    return [move for move in state.legal if (state.pile - move) % 9 in (0, 4)]
