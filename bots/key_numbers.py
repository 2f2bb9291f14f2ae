"""For the plain race: key numbers k + 1 apart."""

from arena import State

pure = True


def choose(state: State) -> list[int]:
    gap = state.pile % (max(state.rules.moves) + 1)
    return [gap] if gap in state.legal else []
