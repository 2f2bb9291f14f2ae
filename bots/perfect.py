"""Plays any winning move, and any legal move once the game is lost."""

from typing import TYPE_CHECKING

from arena.game.solver import solved

if TYPE_CHECKING:
    from arena.players.host import Rules, State

pure = True


def prepare(rules: "Rules") -> None:
    solved(rules)


def choose(state: "State") -> tuple[int, ...]:
    return solved(state.rules).winning_moves(state.pile, state.last) or state.legal
