"""Plays any legal move."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from arena.players.host import State

pure = True


def choose(state: "State") -> tuple[int, ...]:
    return state.legal
