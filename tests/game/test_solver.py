import pytest
from hypothesis import given

import arena
from arena.config.lookup import find_rule_set
from arena.game.board import Board
from arena.game.generate import generate
from arena.game.positions import Position
from arena.game.solver import solved

import oracles

SQUARES = {"moves": [n * n for n in range(1, 60)]}


@given(oracles.rule_sets(largest=12))
def test_agrees_with_a_plain_search(rules):
    compiled = find_rule_set(rules).rules
    solution, wins = solved(compiled), oracles.solver(rules)
    for pile in range(400):
        for position in compiled.positions(pile):
            last = compiled.last(position)
            assert solution.wins(position) == wins(pile, last)
            winning = [move for move in oracles.legal(rules, pile, last) if not wins(pile - move, move)]
            assert list(solution.winning_moves(position)) == winning


@given(oracles.rule_sets())
def test_the_period_is_the_least_and_begins_as_early_as_it_can(rules):
    found, wins = arena.solve(rules), oracles.solver(rules)
    outcomes = [wins(start) for start in range(800)]

    def repeats(period, since):
        return outcomes[since:-period] == outcomes[since + period :]

    assert repeats(found.period, found.since)
    assert not any(repeats(period, 300) for period in range(1, found.period))
    assert found.since == 1 or not repeats(found.period, found.since - 1)


@given(oracles.rule_sets())
def test_the_board_agrees_with_a_plain_search(rules):
    board, wins = Board(find_rule_set(rules).rules), oracles.solver(rules)
    positions = [(pile, last) for pile in range(150) for last in (None, *rules["moves"])]
    codes = board.encode(position for pile in range(150) for position in board.rules.positions(pile))
    assert board.won(codes).tolist() == [wins(*position) for position in positions]
    assert board.stuck(codes).tolist() == [not oracles.legal(rules, *position) for position in positions]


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


def test_generated_rule_sets_follow_from_their_seed():
    assert generate(10, 12, 41)[:4] == generate(4, 12, 41) != generate(4, 12, 42)
    assert len(set(generate(30, 12, 41))) == 30


@pytest.mark.parametrize(("largest", "seed"), [(6, 1), (12, 41), (30, 7)])
def test_generated_rule_sets_are_worth_playing(largest, seed):
    for rules in generate(10, largest, seed):
        solution, starts = solved(rules), [Position(start) for start in range(10**15 - 3000, 10**15)]
        assert 0.15 < sum(map(solution.wins, starts)) / len(starts) < 0.85
        assert any(solution.wins(start) and rules.moves[-1] not in solution.winning_moves(start) for start in starts)
        assert rules.moves[-1] <= largest
