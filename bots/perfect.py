"""Plays a winning move whenever there is one."""

from arena import Rules, State
from arena.game.solving import solved

pure = True


def prepare(rules: Rules) -> None:
    solved(rules)


def choose(state: State) -> tuple[object, ...]:
    return solved(state.rules).winning_moves(state.position) or state.legal
