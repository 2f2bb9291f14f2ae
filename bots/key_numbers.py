"""The race paper's first strategy: always leave a multiple of k + 1."""

from arena import State

pure = True


def choose(state: State) -> list[int]:
    gap = state.pile % (max(state.rules.moves) + 1)
    return [gap] if gap in state.legal else []
