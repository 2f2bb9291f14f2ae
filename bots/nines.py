"""The die report's closing rule: always leave a multiple of 9, or 4 more than one."""

from arena import State

pure = True


def choose(state: State) -> list[int]:
    return [move for move in state.legal if (state.pile - move) % 9 in (0, 4)]
