"""Plays as `perfect` does, but slips into a random move now and then."""

from functools import lru_cache

from arena import Rules, State
from arena.game.solving import solved


def prepare(rules: Rules) -> None:
    solved(rules)


def choose(state: State, slip: float = 0.1) -> tuple[object, ...]:
    if state.rng.random() < slip:
        return state.legal
    return winning_moves(state.rules, state.position) or state.legal


@lru_cache(maxsize=20_000)
def winning_moves(rules: Rules, position: tuple[int, ...]) -> tuple[object, ...]:
    return solved(rules).winning_moves(position)
