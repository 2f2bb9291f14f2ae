# A starter bot. Try it with: arena check starter.py


def choose(state):
    # Win at once if some move leaves the opponent stuck.
    for move in state.legal:
        stuck = not state.rules.legal(state.pile - move, move)
        if stuck and not state.rules.misere:
            return move
    return state.rng.choice(state.legal)
