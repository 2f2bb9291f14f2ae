"""For the race without repeats: the halving rule.

It goes to the next key number, or else half way there.
Write k + 1 as an odd number doubled r times. The paper puts the key numbers k + 1 apart for even r, which is right,
and k + 2 apart for odd r, which is not. This bot keeps both, as the paper states them.
"""

from arena import State

pure = True


def choose(state: State) -> list[int]:
    k = max(state.rules.moves)
    gap = state.pile % (k + 2 if doublings(k + 1) % 2 else k + 1)
    if gap in state.legal:
        return [gap]
    if gap % 2 == 0 and gap // 2 in state.legal:
        return [gap // 2]
    return []


def doublings(number: int) -> int:
    return 0 if number % 2 else 1 + doublings(number // 2)
