"""Looks a few moves ahead, four by default.

`depth` counts its own moves and the opponent's together.
"""

from arena import State

pure = True
known: dict[object, bool] = {}


def choose(state: State, depth: int = 4) -> list[object]:
    if len(known) > 500_000:
        known.clear()
    winning = [move for move in state.legal if is_sure(state.after(move), depth - 1, mover_wins=False)]
    if winning:
        return winning
    safe = [move for move in state.legal if not is_sure(state.after(move), depth - 1, mover_wins=True)]
    return safe or list(state.legal)


def is_sure(state: State, depth: int, mover_wins: bool) -> bool:
    """Can this end be forced within `depth` more moves?"""
    if not state.legal:
        return mover_wins == state.rules.misere
    if depth <= 0:
        return False
    key = (in_sight(state, depth), depth, mover_wins)
    if key not in known:
        after_each = (is_sure(state.after(move), depth - 1, not mover_wins) for move in state.legal)
        known[key] = any(after_each) if mover_wins else all(after_each)
    return known[key]


def in_sight(state: State, depth: int) -> object:
    """Where a move takes only so many, all piles look alike that are out of sight of the end."""
    if state.rules.game:
        return state.key
    horizon = (depth + 1) * state.rules.moves[-1]
    return tuple((min(pile, horizon), context) for pile, context in (part.key for part in state.parts or ()))
