"""Any rule set, played and solved in the plainest way. It shares no code with the product, and reads rules as dicts."""

from functools import cache
from typing import NamedTuple

from hypothesis import strategies as st


@st.composite
def mixtures(draw, largest=6):
    """Rule sets that mix all the keys."""

    def sometimes(strategy):
        return draw(st.one_of(st.none(), strategy))

    some_sizes = st.lists(st.integers(1, largest), min_size=1, max_size=4, unique=True)
    by_seat = sometimes(st.fixed_dictionaries({"first": some_sizes, "second": some_sizes}))
    rules = {"moves": by_seat or draw(some_sizes)}
    move = st.sampled_from(all_moves(rules))
    rules |= {
        "forbid": draw(st.lists(st.sampled_from(["repeat", "opposite", "own_repeat", "whole_pile"]), unique=True)),
        "after": sometimes(st.dictionaries(move, st.lists(move, unique=True), max_size=2)),
        "supply": sometimes(st.integers(1, 3) | st.dictionaries(move, st.integers(0, 3), max_size=2)),
        "growth": sometimes(st.integers(1, 3)),
        "overshoot": draw(st.booleans()),
        "ending": draw(st.sampled_from(["normal", "misere"])),
        "opening": draw(st.sampled_from(["free", "free", "roll"])),
    }
    return {key: value for key, value in rules.items() if value}


def all_moves(rules):
    moves = rules["moves"]
    return sorted({*moves["first"], *moves["second"]} if isinstance(moves, dict) else moves)


def supply_of(rules, move):
    supply = rules.get("supply", {})
    return supply.get(move) if isinstance(supply, dict) else supply


class State(NamedTuple):
    pile: int
    seat: str = "first"  # to move
    last: int | None = None
    own_last: int | None = None
    limited_played: tuple = ()  # sorted


def is_legal(rules, state, move):
    moves, forbid, supply = rules["moves"], rules.get("forbid", []), supply_of(rules, move)
    breaches = [
        isinstance(moves, dict) and move not in moves[state.seat],
        state.pile == 0,
        move > state.pile and not rules.get("overshoot"),
        "whole_pile" in forbid and state.last is None and move >= state.pile,
        "repeat" in forbid and move == state.last,
        "own_repeat" in forbid and move == state.own_last,
        "opposite" in forbid and state.last and move + state.last == min(all_moves(rules)) + max(all_moves(rules)),
        "growth" in rules and state.last and move > rules["growth"] * state.last,
        move not in rules.get("after", {}).get(state.last, [move]),
        supply is not None and state.limited_played.count(move) >= supply,
    ]
    return not any(breaches)


def legal(rules, state):
    return [move for move in all_moves(rules) if is_legal(rules, state, move)]


def after(rules, state, move):
    played = state.limited_played
    if supply_of(rules, move) is not None:
        played = tuple(sorted([*played, move]))
    seat = "second" if state.seat == "first" else "first"
    return State(max(0, state.pile - move), seat, move, state.last, played)


def solver(rules):
    """A function that says whether the player to move in a state can force a win."""

    @cache
    def wins(state):
        moves = legal(rules, state)
        if not moves:
            return rules.get("ending") == "misere"
        return any(not wins(after(rules, state, move)) for move in moves)

    return wins


def replay(rules, start, moves):
    """The final state, once every move has been found legal."""
    state = State(start)
    for move in moves:
        assert move in legal(rules, state)
        state = after(rules, state, move)
    return state


def winner(rules, start, moves):
    """Of a finished game."""
    end = replay(rules, start, moves)
    assert not legal(rules, end)
    return "first" if (end.seat == "first") == (rules.get("ending") == "misere") else "second"
