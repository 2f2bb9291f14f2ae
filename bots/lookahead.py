"""Looks `depth` moves ahead, its own and the opponent's together."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from arena.players.host import Rules, State

pure = True
WIN, UNKNOWN, LOSS = 1, 0, -1


def choose(state: "State", depth: int = 4) -> list[int]:
    pile = min(state.pile, (depth + 1) * max(state.rules.moves))  # out of sight of the end, all piles look alike
    outlook = {move: -value(state.rules, pile - move, move, depth - 1) for move in state.legal}
    best = max(outlook.values())
    return [move for move in state.legal if outlook[move] == best]


@cache
def value(rules: "Rules", pile: int, last: int, depth: int) -> int:
    """How the game ends for the player to move, as far as `depth` more moves can show."""
    legal = rules.legal(pile, last)
    if not legal:
        return WIN if rules.misere else LOSS
    if depth <= 0:
        return UNKNOWN
    return max(-value(rules, pile - move, move, depth - 1) for move in legal)
