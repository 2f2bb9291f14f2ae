"""Plain, slow versions of what the product computes. They share no code with it, and read rule sets as dicts."""

from functools import cache

from hypothesis import strategies as st

DICE = {"moves": [1, 2, 3, 4, 5, 6], "forbid": ["repeat", "opposite"]}


@st.composite
def rule_sets(draw, largest=7):
    moves = sorted(draw(st.sets(st.integers(1, largest), min_size=1, max_size=5)))
    some_moves = st.lists(st.sampled_from(moves), unique=True)
    return {
        "moves": moves,
        "forbid": draw(st.lists(st.sampled_from(["repeat", "opposite"]), unique=True)),
        "after": draw(st.dictionaries(st.sampled_from(moves), some_moves, max_size=2)),
        "ending": draw(st.sampled_from(["normal", "misere"])),
        "opening": draw(st.sampled_from(["free", "free", "roll"])),
    }


@st.composite
def cards(draw, rules):
    period = draw(st.integers(1, 6))
    moves = st.lists(st.sampled_from(rules["moves"]), min_size=1, max_size=3, unique=True)
    where = st.sampled_from([{"pile": n} for n in range(1, 9)] + [{"remainder": n} for n in range(period)] * 3 + [{}])
    rows = st.builds(
        lambda *parts: parts[0] | parts[1], where, st.fixed_dictionaries({"take": moves}, optional={"last": moves})
    )
    return {"period": period, "advice": draw(st.lists(rows, max_size=8))}


def legal(rules, pile, last):
    moves, forbid = rules["moves"], rules.get("forbid", [])
    return [
        move
        for move in moves
        if move <= pile
        and not ("repeat" in forbid and move == last)
        and not ("opposite" in forbid and last and move + last == min(moves) + max(moves))
        and move in rules.get("after", {}).get(last, moves)
    ]


def solver(rules):
    @cache
    def wins(pile, last=None):
        moves = legal(rules, pile, last)
        return any(not wins(pile - move, move) for move in moves) if moves else rules.get("ending") == "misere"

    return wins


def card_moves(card, rules, pile, last):
    allowed = legal(rules, pile, last)
    for row in card["advice"]:
        fits = row.get("pile", pile) == pile and row.get("remainder", pile % card["period"]) == pile % card["period"]
        takes = [move for move in row["take"] if move in allowed]
        if fits and last in row.get("last", [last]) and takes:
            return takes[:1]
    return allowed


def replay(rules, start, moves):
    """The final position, once every move has been found legal."""
    pile, last = start, None
    for move in moves:
        assert move in legal(rules, pile, last)
        pile, last = pile - move, move
    return pile, last


def winner(rules, start, moves):
    """Of a finished game."""
    assert not legal(rules, *replay(rules, start, moves))
    first_is_stuck = len(moves) % 2 == 0
    return "first" if first_is_stuck == (rules.get("ending") == "misere") else "second"
