"""Takes as much as it may."""

from arena import State

pure = True


def choose(state: State) -> int:
    return max(state.legal)
