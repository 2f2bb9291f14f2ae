# An example to replace with your own bots. It searches to the end of the game.

pure = True
known = {}


def wins(state):
    if not state.legal:
        return state.rules.misere
    if state.key not in known:
        known[state.key] = any(not wins(state.after(move)) for move in state.legal)
    return known[state.key]


def choose(state):
    return [move for move in state.legal if not wins(state.after(move))] or state.legal
