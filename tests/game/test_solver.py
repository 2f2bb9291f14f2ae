import hashlib
import pickle

import numpy as np
import pytest
from hypothesis import given, settings

import arena
from arena.config.lookup import find_rule_set
from arena.game.boards.board import new_board
from arena.game.generate import generate
from arena.game.identity import rule_set_from_data, rule_set_to_data
from arena.game.positions import PilePosition
from arena.game.solving import solved

import plain_game

SQUARES = {"moves": [n * n for n in range(1, 60)]}


def reachable(rules, compiled, starts):
    """Every plain state that the starts lead to, with Arena's position after the same moves."""
    found = {plain_game.State(start): PilePosition(start) for start in starts}
    unvisited = list(found)
    while unvisited:
        state = unvisited.pop()
        for move in plain_game.legal(rules, state):
            following = plain_game.after(rules, state, move)
            if following not in found:
                found[following] = compiled.after(found[state], move)
                unvisited.append(following)
    return found


@settings(max_examples=150)
@given(plain_game.mixtures())
def test_rules_and_solution_agree_with_a_plain_search(rules):
    compiled, wins = find_rule_set(rules).rules, plain_game.solver(rules)
    solution, table = solved(compiled), compiled.table
    for state, position in reachable(rules, compiled, [*range(1, 12), 70]).items():
        legal = plain_game.legal(rules, state)
        assert (position.pile, compiled.last(position)) == (state.pile, state.last)
        assert list(compiled.legal(position)) == legal
        assert solution.wins(position) == wins(state)
        winning = [move for move in legal if not wins(plain_game.after(rules, state, move))]
        assert list(solution.winning_moves(position)) == winning
        assert table.seat(position) == (state.seat if isinstance(rules["moves"], dict) else None)
        assert table.own_last(position) == (state.own_last if "own_repeat" in rules.get("forbid", []) else None)
        for move, left in (table.supply(position) or {}).items():
            assert left == plain_game.supply_of(rules, move) - state.limited_played.count(move)


@given(plain_game.mixtures())
def test_the_period_is_the_least_and_begins_as_early_as_it_can(rules):
    found, wins = arena.solve(rules), plain_game.solver(rules)
    outcomes = [wins(plain_game.State(start)) for start in range(400)]

    def repeats(period, since):
        return outcomes[since:-period] == outcomes[since + period :]

    assert repeats(found.period, found.since)
    assert not any(repeats(period, 200) for period in range(1, found.period))
    assert found.since == 1 or not repeats(found.period, found.since - 1)


@pytest.mark.parametrize("tabulated", [0, 100])
@given(rules=plain_game.mixtures())
def test_the_board_agrees_with_the_rules(rules, tabulated):
    compiled = find_rule_set(rules).rules
    board = new_board(compiled)
    board.prepare([tabulated])
    check_board(board, [position for pile in [*range(9), 99] for position in compiled.positions(pile)])


def test_the_board_takes_huge_piles_with_many_contexts():
    rules = find_rule_set("thirty-one").rules
    check_board(new_board(rules), [*rules.positions(10**15)[::997], PilePosition(5)])


def check_board(board, positions):
    rules, codes = board.rules, board.encode(positions)
    assert board.decode(codes) == positions
    won, stuck = board.won_and_stuck(codes)
    assert won.tolist() == [solved(rules).wins(position) for position in positions]
    assert stuck.tolist() == [not rules.legal(position) for position in positions]
    assert board.count_legal(codes).tolist() == [len(rules.legal(position)) for position in positions]
    for index, move in enumerate(rules.moves, 1):
        legal = board.legal(codes, np.full(len(codes), index))
        playable = [position for position in positions if move in rules.legal(position)]
        assert board.decode(codes[legal]) == playable
        following = board.after(codes[legal], np.full(len(playable), index))
        assert board.decode(following) == [rules.after(position, move) for position in playable]
        places = np.array([rules.legal(position).index(move) + 1 for position in playable], np.int64)
        assert set(board.nth_legal(codes[legal], places).tolist()) <= {index}


@given(plain_game.mixtures())
def test_a_rule_set_is_stored_and_sent_whole(rules):
    rule_set = find_rule_set(rules | {"starts": "3..9", "games": 2})
    assert rule_set_from_data(rule_set_to_data(rule_set)) == rule_set
    sent = pickle.dumps(rule_set.rules)
    assert rule_set.rules.table.allowed == pickle.loads(sent).table.allowed
    assert pickle.dumps(rule_set.rules) == sent


def test_the_identity_of_a_game_with_every_rule_never_changes():
    keys = {"moves": {"first": [1, 2], "second": 2}, "forbid": ["repeat", "opposite", "own_repeat", "whole_pile"]}
    keys |= {"after": {1: 2}, "supply": {2: 3}, "growth": 4, "overshoot": True, "ending": "misere", "opening": "roll"}
    rules = find_rule_set(keys | {"count": "up", "solve": False}).rules
    assert rules.identity() == (
        *((1, 2), True, True, ((1, (2,)),), True, True, False),
        ("forbid_own_repeat", True),
        ("forbid_whole_pile", True),
        ("supply", ((2, 3),)),
        ("growth", 4),
        ("seat_moves", ((1, 2), (2,))),
        ("overshoot", True),
        ("unsolved", True),
    )


def test_each_later_rule_changes_the_identity_and_no_default_does():
    assert ascii(find_rule_set("race-3").rules.identity()) == "((1, 2, 3), False, False, (), False, False, False)"
    changes = [{}, {"forbid": "own_repeat"}, {"forbid": "whole_pile"}, {"supply": 2}, {"supply": {1: 2}}, {"growth": 2}]
    changes += [{"overshoot": True}, {"moves": {"first": [1, 2], "second": [2, 3]}}]
    assert len({find_rule_set({"use": "race-3"} | change).rules.identity() for change in changes}) == len(changes)


def test_thirty_one_has_dudeneys_openings():
    assert arena.solve("thirty-one", 31).winning_moves == {31: [1, 2, 5]}


def test_fibonacci_is_lost_at_the_fibonacci_numbers():
    assert arena.solve("fibonacci-100", "1..100").losing == [1, 2, 3, 5, 8, 13, 21, 34, 55, 89]


def test_huge_starts_are_answered_from_the_period():
    found = arena.solve("dice", [10**15 - 1, 10**15])
    assert found.losing == [10**15 - 1]
    assert found.winning_moves[10**15] == [1, 5]


def test_without_a_period_nothing_is_guessed():
    found = arena.solve(SQUARES, "1..20")
    assert (found.period, found.since, found.losing) == (None, None, [2, 5, 7, 10, 12, 15, 17, 20])
    with pytest.raises(arena.ArenaError, match="no period within the solver's limit of 100,000"):
        arena.solve(SQUARES, 100_001)


def test_a_rolled_opening_gives_chances():
    found = arena.solve({"use": "dice", "opening": "roll"}, "7..9")
    assert found.chances == {7: 4 / 6, 8: 1 / 6, 9: 0}
    assert list(found.table.columns) == ["start", "winner", "winning_moves", "chance"]


def test_an_awkward_period_divides_no_handy_number():
    found = arena.solve({"generate": 3, "seed": 1, "awkward_period": True}, 5)
    assert all(720_720 % each.period for each in found)


def test_for_several_piles_only_games_with_a_period_of_values_are_drawn():
    found = arena.solve({"generate": 12, "variants": True, "starts": "1e15+1e15+7"})
    assert all(each.values and each.value_from + each.value_period <= 3_000 for each in found)


def test_generated_rule_sets_follow_from_their_seed():
    assert generate(10, 12, 41)[:4] == generate(4, 12, 41) != generate(4, 12, 42)
    assert len(set(generate(30, 12, 41))) == 30


def test_a_seed_gives_the_rule_sets_that_it_gave_in_version_1_0():
    drawn = [rules.identity() for seed in range(4) for rules in generate(6, 12, seed)]
    assert hashlib.sha256(ascii(drawn).encode()).hexdigest()[:16] == "5ad2942d950b5a55"


def test_variants_draw_each_of_the_later_rules():
    drawn = generate(40, 12, 0, variants=True)
    for rule in ("forbid_own_repeat", "forbid_whole_pile", "supply", "growth", "seat_moves", "overshoot"):
        assert any(getattr(rules, rule) for rules in drawn)


@pytest.mark.parametrize(
    ("largest", "seed", "variants"), [(6, 1, False), (12, 41, False), (30, 7, False), (12, 3, True)]
)
def test_generated_rule_sets_are_worth_playing(largest, seed, variants):
    starts = [PilePosition(start) for start in range(10**15 - 3000, 10**15)]
    for rules in generate(10, largest, seed, variants):
        solution = solved(rules)
        assert 0.15 < sum(map(solution.wins, starts)) / len(starts) < 0.85
        assert any(solution.wins(start) and rules.moves[-1] not in solution.winning_moves(start) for start in starts)
        assert rules.moves[-1] <= largest
