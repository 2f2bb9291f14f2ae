"""Looks `depth` moves ahead, its own and the opponent's together."""

from arena import State

pure = True
WIN, UNKNOWN, LOSS = 1, 0, -1
known: dict[tuple[int, int, int], int] = {}


def choose(state: State, depth: int = 4) -> list[int]:
    outlook = {move: -value(state.after(move), depth - 1) for move in state.legal}
    best = max(outlook.values())
    return [move for move in state.legal if outlook[move] == best]


def value(state: State, depth: int) -> int:
    """How the game ends for the player to move, as far as `depth` more moves can show."""
    if not state.legal:
        return WIN if state.rules.misere else LOSS
    if depth <= 0:
        return UNKNOWN
    pile, context = state.key
    horizon = (depth + 1) * state.rules.moves[-1]  # out of sight of the end, all piles look alike
    key = (min(pile, horizon), context, depth)
    if key not in known:
        known[key] = max(-value(state.after(move), depth - 1) for move in state.legal)
    return known[key]
