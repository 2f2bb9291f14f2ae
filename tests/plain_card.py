"""Cards, read and judged in the plainest way. Like `plain_game`, it shares no code with the product."""

from fractions import Fraction
from functools import cache

from hypothesis import strategies as st

import plain_game
from plain_game import State

# What each formula in `take` means, given the last move, the remainder, k and the legal moves.
FORMULAS = {
    "4 - last": lambda last, remainder, k, legal: last and 4 - last,
    "k + 1 - last": lambda last, remainder, k, legal: last and k + 1 - last,
    "last / 2": lambda last, remainder, k, legal: last and Fraction(last, 2),
    "remainder": lambda last, remainder, k, legal: remainder,
    "(remainder + k) / 2": lambda last, remainder, k, legal: Fraction(remainder + k, 2),
    "largest": lambda last, remainder, k, legal: max(legal),
    "smallest": lambda last, remainder, k, legal: min(legal),
}


@st.composite
def cards(draw, rules, with_goal=True):
    """Cards that mix all the keys that these rules allow."""

    def some(values):
        return st.lists(st.sampled_from(list(values)), min_size=1, max_size=3, unique=True)

    moves = plain_game.all_moves(rules)
    card = {"period": draw(st.integers(1, 6) | st.just("k + 1"))}
    remainders = some(range(period_of(card, rules)))
    where = [{}, {"pile": some(range(9))}, {"remainder": remainders}, {"remainder": remainders}]
    play = [{"take": some([*moves, *FORMULAS])}, {"leave": remainders}]
    if with_goal and draw(st.booleans()):
        card["goal"] = 10
        where.append({"total": some(range(11))})
        play.append({"reach": some(range(11))})
    conditions = {"last": some(["none", *moves])}
    if "own_repeat" in rules.get("forbid", []):
        conditions["own_last"] = some(["none", *moves])
    if isinstance(rules["moves"], dict):
        conditions["seat"] = st.sampled_from(["first", "second"])
    rows = st.one_of([st.fixed_dictionaries(one | other, optional=conditions) for one in where for other in play])
    return card | {"advice": draw(st.lists(rows, max_size=6))}


def period_of(card, rules):
    return max(plain_game.all_moves(rules)) + 1 if card["period"] == "k + 1" else card["period"]


def moves(card, rules, state):
    """All that the card may play."""
    legal, period = plain_game.legal(rules, state), period_of(card, rules)
    facts = {
        "pile": state.pile,
        "remainder": state.pile % period,
        "total": card.get("goal", 0) - state.pile,
        "last": state.last or "none",
        "own_last": state.own_last or "none",
        "seat": state.seat,
    }
    for written in card["advice"] if legal else []:
        row = {key: value if isinstance(value, list) else [value] for key, value in written.items()}
        if any(key in row and fact not in row[key] for key, fact in facts.items()):
            continue
        names = state.last, facts["remainder"], max(plain_game.all_moves(rules)), legal
        wanted = [FORMULAS[take](*names) if take in FORMULAS else take for take in row.get("take", [])]
        found = [int(move) for move in wanted if move in legal][:1]
        for move in legal:
            left = plain_game.after(rules, state, move).pile
            if left % period in row.get("leave", []) or card.get("goal", 0) - left in row.get("reach", []):
                found.append(move)
        if found:
            return found
    return legal


def judge(card, rules):
    """A function from a start and a seat to the length of the shortest line that ends in a slip, or None."""
    wins = plain_game.solver(rules)

    @cache
    def slip(state, own_turn):
        if wins(state) != own_turn:
            return 0
        choices = moves(card, rules, state) if own_turn else plain_game.legal(rules, state)
        depths = [slip(plain_game.after(rules, state, move), not own_turn) for move in choices]
        return min((depth + 1 for depth in depths if depth is not None), default=None)

    def from_start(start, seat=None):
        rolls = plain_game.legal(rules, State(start)) if rules.get("opening") == "roll" else []
        depths = []
        for line in [[roll] for roll in rolls] or [[]]:
            state = plain_game.replay(rules, start, line)
            depth = slip(state, state.seat == seat if seat else wins(state))
            if depth is not None:
                depths.append(len(line) + depth)
        return min(depths, default=None)

    return from_start
