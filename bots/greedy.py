"""Takes as much as it may."""

from arena import State

pure = True


def choose(state: State) -> object:
    if state.pile is not None:
        return max(state.legal)
    fewest_left = min(map(sum, state.legal))
    return [piles for piles in state.legal if sum(piles) == fewest_left]
