"""Works out who wins small piles under any rules, and guesses beyond them."""

from arena import Rules, State

pure = True
LARGEST_PILE = 1_000
wins: dict[tuple[int, int], bool] = {}  # by pile and last move: can the player to move force a win?


def prepare(rules: Rules) -> None:
    for pile in range(LARGEST_PILE):
        for last in rules.moves:
            legal = rules.legal(pile, last)
            wins[pile, last] = any(not wins[pile - move, move] for move in legal) if legal else rules.misere


def choose(state: State) -> list[int]:
    return [move for move in state.legal if not wins.get((state.pile - move, move), True)]
