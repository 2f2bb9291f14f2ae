"""Games with several piles, against a plain search and against published results."""

from functools import reduce
from itertools import product
from math import isqrt
from operator import xor

import plain_piles
import pytest
from hypothesis import assume, given, settings

import arena
from arena.config.lookup import find_rule_set
from arena.game.notation import written

import plain_game

SMALL_STARTS = {
    "wythoff": "0..6 + 0..6",
    "euclid": "0..9 + 0..9",
    "chomp": "1..4 + 0..4 + 0..4",
    "moore-2": "0..2 + 0..3 + 0..3",
    "staircase": "0..2 + 0..2 + 0..2",
}


def solve(game, starts, **keys):
    return arena.solve({"use": game} | keys, starts)


def losing_piles(game, largest):
    return [pile for (pile,) in solve(game, f"0..{largest}").losing]


@pytest.mark.parametrize("ending", ["normal", "misere"])
@pytest.mark.parametrize("game", plain_piles.MOVES)
def test_each_preset_agrees_with_a_plain_search(game, ending):
    following = plain_piles.MOVES[game]
    wins = plain_piles.searcher(following, ending == "misere")
    found = solve(game, SMALL_STARTS.get(game, "0..8, 0..3 + 1..5"), ending=ending)
    for start, winning in found.winning_moves.items():
        assert set(found.rule_set.rules.legal(start)) == following(start)
        assert winning == sorted(move for move in following(start) if not wins(move))
        assert (start not in found.losing) == wins(start)


@settings(max_examples=40)
@given(plain_game.mixtures(largest=4))
def test_rule_sets_side_by_side_agree_with_a_plain_search(rules):
    assume(isinstance(rules["moves"], list) and "own_repeat" not in rules.get("forbid", []))
    rules["opening"] = "free"

    def following(states):
        return [
            (*states[:place], plain_game.after(rules, state, move)._replace(own_last=None), *states[place + 1 :])
            for place, state in enumerate(states)
            for move in sorted(plain_game.legal(rules, state), reverse=True)
        ]

    def by_piles(states):
        """Of the moves that overshoot, the smallest stands for all."""
        return {tuple(state.pile for state in option): option for option in following(states)}

    wins = plain_piles.searcher(lambda states: by_piles(states).values(), rules["ending"] == "misere")
    found = arena.solve(rules, "0..4 + 1..6")
    for start, winning in found.winning_moves.items():
        states = tuple(map(plain_game.State, start))
        assert winning == sorted(piles for piles, option in by_piles(states).items() if not wins(option))
        assert (start not in found.losing) == wins(states)


def test_nim_is_won_by_the_binary_sum():
    assert solve("nim", "3+4+5").winning_moves == {(3, 4, 5): [(1, 4, 5)]}
    found = solve("nim", "0..7 + 0..7 + 0..7, 100+200+300")
    assert all(value == reduce(xor, start) for start, value in found.values.items())


def test_misere_nim_differs_only_where_no_pile_is_above_one():
    starts = product(range(5), repeat=3)
    expected = [start for start in starts if reduce(xor, start) == (1 if max(start) <= 1 else 0)]
    assert solve("nim", "0..4 + 0..4 + 0..4", ending="misere").losing == expected


def test_wythoffs_losing_pairs_follow_the_golden_ratio():
    found = [start for start in solve("wythoff", "1..34 + 1..34").losing if start[0] < start[1]]
    smaller = [(n + isqrt(5 * n * n)) // 2 for n in range(1, 14)]
    assert found == [(pile, pile + n) for n, pile in enumerate(smaller, 1)]
    assert list(map(written, found[:4])) == ["1+2", "3+5", "4+7", "6+10"]


def test_euclid_is_lost_below_the_golden_ratio():
    starts = product(range(1, 31), repeat=2)
    expected = [start for start in starts if 1 < max(start) / min(start) < (1 + 5**0.5) / 2]
    assert solve("euclid", "1..30 + 1..30").losing == expected


def test_moores_game_is_lost_where_each_binary_column_is_a_multiple_of_one_more():
    starts = product(range(4), repeat=4)
    expected = [start for start in starts if all(sum(pile >> bit & 1 for pile in start) % 3 == 0 for bit in (0, 1))]
    assert solve("moore-2", "0..3 + 0..3 + 0..3 + 0..3").losing == expected


def test_the_staircase_is_nim_on_every_other_step():
    expected = [start for start in product(range(3), repeat=4) if start[0] == start[2]]
    assert solve("staircase", "0..2 + 0..2 + 0..2 + 0..2").losing == expected


def test_chomp_with_three_rows_has_one_winning_move():
    found = solve("chomp", [f"{n}+{n}+{n}" for n in range(1, 16)])
    assert {len(moves) for moves in found.winning_moves.values()} == {1}


def test_a_square_of_chomp_is_won_by_leaving_two_equal_arms():
    assert solve("chomp", "5+5+5+5+5").winning_moves == {(5,) * 5: [(5, 1, 1, 1, 1)]}


@pytest.mark.parametrize(
    ("game", "period", "since"),
    [("kayles", 12, 71), ("octal-0.77", 12, 71), ("dawson", 34, 52), ("octal-0.07", 34, 53)],
)
def test_octal_periods_are_proved_whatever_the_starts(game, period, since):
    found = solve(game, 3)
    assert (found.value_period, found.value_from) == (period, since)


def test_laskers_nim_swaps_every_third_value_with_the_fourth():
    found = solve("lasker", "1..40")
    assert list(found.values.values()) == [pile + {3: 1, 0: -1}.get(pile % 4, 0) for pile in range(1, 41)]
    assert found.value_period is None


def test_the_losing_piles_of_three_games_with_no_known_period():
    assert losing_piles("squares", 50) == [0, 2, 5, 7, 10, 12, 15, 17, 20, 22, 34, 39, 44]
    assert losing_piles("primes", 100) == [0, 1, 9, 10, 25, 34, 35, 49, 55, 85, 91, 100]
    assert losing_piles("grundy", 275) == [0, 1, 2, 4, 7, 10, 20, 23, 26, 50, 53, 270, 273]


def test_a_period_of_values_reaches_huge_piles():
    found = arena.solve("race-3", "1e15 + 999999999999999 + 6")
    assert (found.value_period, list(found.values.values())) == (4, [0 ^ 3 ^ 2])


@pytest.mark.parametrize("keys", [{"ending": "misere"}, {"forbid": ["own_repeat"]}])
def test_no_values_are_given_where_their_sum_would_mislead(keys):
    assert not {"values", "value_period"} & arena.solve({"moves": "1..3"} | keys, 5).to_dict().keys()


@pytest.mark.parametrize("name", ["grundy", "nim", "kayles", "lasker", "dawson"])
def test_moves_that_are_made_only_when_read_are_the_legal_moves(name):
    table, position = find_rule_set(name).rules.table, (7, 1, 2, 9, 9, 0, 3, 2, 1, 12, 5, 1)
    assert tuple(table.lazy_legal(position)) == table.legal(position)
