"""Plays as `perfect` does, but slips into a random move now and then."""

from typing import TYPE_CHECKING

from arena.game.solver import solved

if TYPE_CHECKING:
    from arena.players.host import Rules, State


def prepare(rules: "Rules") -> None:
    solved(rules)


def choose(state: "State", slip: float = 0.1) -> tuple[int, ...]:
    if state.rng.random() < slip:
        return state.legal
    return solved(state.rules).winning_moves(state.pile, state.last) or state.legal
