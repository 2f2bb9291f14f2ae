"""Plays any legal move."""

from arena import State

pure = True


def choose(state: State) -> tuple[object, ...]:
    return state.legal
