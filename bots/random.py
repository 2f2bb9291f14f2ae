"""Plays any legal move."""

from arena import State

pure = True


def choose(state: State) -> tuple[int, ...]:
    return state.legal
