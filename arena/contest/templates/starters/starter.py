# A starter bot. Change it, and see what it scores.


def choose(state):
    # With several piles, a move is the piles that it leaves, such as (1, 4, 5).
    if state.pile is None:
        return state.rng.choice(state.legal)

    # Win at once if some move leaves the opponent stuck.
    for move in state.legal:
        opponent = state.after(move)
        if not opponent.legal and not state.rules.misere:
            return move
    return state.rng.choice(state.legal)
