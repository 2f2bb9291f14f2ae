"""Plays as `perfect` does, but slips into a random move now and then."""

from arena import Rules, State
from arena.game.solver import solved


def prepare(rules: Rules) -> None:
    solved(rules)


def choose(state: State, slip: float = 0.1) -> tuple[object, ...]:
    if state.rng.random() < slip:
        return state.legal
    return solved(state.rules).winning_moves(state.position) or state.legal
