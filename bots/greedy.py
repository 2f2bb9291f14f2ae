"""Takes as much as it may."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from arena.players.host import State

pure = True


def choose(state: "State") -> int:
    return max(state.legal)
