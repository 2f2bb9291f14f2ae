# A starter bot. Try it with: arena check starter.py


def choose(state):
    # Win at once if some move leaves the opponent stuck.
    for move in state.legal:
        opponent = state.after(move)
        if not opponent.legal and not state.rules.misere:
            return move
    return state.rng.choice(state.legal)
