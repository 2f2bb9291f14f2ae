"""The search, the proof and the writer of cards, each against a plain judge."""

from dataclasses import replace

import pytest
import yaml
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import arena
from arena.config.cards import card_text, read_card
from arena.config.document import node_of
from arena.config.lookup import bundled, find_rule_set
from arena.proofs.impossible_rows import impossible_rows
from arena.proofs.verification import verify_card
from arena.proofs.winning_card import winning_card
from arena.reports.words.verdicts import verdict_in_words

import oracles
import plain_card
import plain_game
from helpers import answer, command, write

FAR = range(1, 121)
RULES = plain_game.mixtures(largest=5)


def judged(card, rules, starts=None, seat=None):
    return verify_card(read_card(node_of(card, "card")), find_rule_set(rules), starts and tuple(starts), seat)


def written_card(rules):
    """As a dict, or None where a card cannot tell the supplies apart."""
    try:
        return yaml.safe_load(card_text(winning_card(find_rule_set(rules)), ""))
    except arena.ArenaError:
        assert "supply" in rules
        return None


@st.composite
def strategies(draw, with_goal=True):
    """Half of the cards are winning ones with a row or two spoilt, since random cards fail at once."""
    rules = draw(RULES)
    card = draw(plain_card.cards(rules, with_goal))
    if draw(st.booleans()) and (good := written_card(rules)):
        spoiler = {"pile": draw(st.integers(1, 60)), "take": draw(st.sampled_from(list(plain_card.FORMULAS)))}
        card = good | {"advice": [row for row in [spoiler, *good["advice"]] if draw(st.integers(0, 9))]}
    return rules, card, draw(st.sampled_from([None, None, "first", "second"]))


@settings(max_examples=200)
@given(strategies())
def test_the_search_finds_the_shortest_slip_of_each_start(strategy):
    rules, card, seat = strategy
    found = judged(card, rules, range(1, 16), seat)
    shortest_slip = plain_card.judge(card, rules)
    slips = {start: length for start in range(1, 16) if (length := shortest_slip(start, seat)) is not None}
    assert {failure.start: len(failure.line) for failure in found.failures} == slips
    assert found.verdict == ("refuted" if slips else "holds")
    for failure in found.failures:
        assert failure.game[: len(failure.line)] == failure.line
        assert plain_game.winner(rules, failure.start, failure.game) != failure.seat
        for number, move in enumerate(failure.game):
            state = plain_game.replay(rules, failure.start, failure.game[:number])
            is_roll = number == 0 and rules["opening"] == "roll"
            assert state.seat != failure.seat or is_roll or move in plain_card.moves(card, rules, state)
        if failure.fault == "blunder":
            state = plain_game.replay(rules, failure.start, failure.line[:-1])
            alone = card | {"advice": [card["advice"][failure.row]]}
            assert plain_card.moves(alone, rules, state) == plain_card.moves(card, rules, state)


@settings(max_examples=100)
@given(strategies(with_goal=False))
def test_the_proof_fails_at_the_least_start_that_fails(strategy):
    rules, card, seat = strategy
    found = judged(card, rules, seat=seat)
    shortest_slip = plain_card.judge(card, rules)
    least = next((start for start in FAR if shortest_slip(start, seat) is not None), None)
    assume(least or not found.failures or found.failures[0].start in FAR)
    assert (found.verdict, [failure.start for failure in found.failures[:1]]) == (
        ("refuted", [least]) if least else ("proved", [])
    )


@settings(max_examples=100)
@given(RULES)
def test_a_written_card_wins(rules):
    card = written_card(rules)
    assume(card)
    shortest_slip = plain_card.judge(card, rules)
    assert [start for start in FAR if shortest_slip(start) is not None] == []
    assert judged(card, rules).verdict == "proved"


@given(oracles.rule_sets())
def test_a_written_card_needs_every_row_where_only_the_last_move_counts(rules):
    card = written_card(rules)
    for place in range(len(card["advice"])):
        shortest_slip = plain_card.judge(card | {"advice": card["advice"][:place] + card["advice"][place + 1 :]}, rules)
        assert any(shortest_slip(start) is not None for start in FAR)


@pytest.mark.parametrize("rules", ["dice-8", "no-repeat-39", "fibonacci-12"])
def test_solve_writes_a_card_that_verify_proves(rules):
    command("solve", rules, "--card", "card.yaml")
    assert answer("verify", "card.yaml", "--rules", rules)[0]["verdict"] == "proved"


def test_no_card_is_written_that_would_have_to_know_the_supply():
    with pytest.raises(arena.ArenaError, match="depend on the supply"):
        winning_card(find_rule_set({"moves": "1..4", "supply": 2}))


def test_a_failure_far_out_is_found():
    repaired = bundled("bots")["dice_repaired"].read_text()
    write({"card.yaml": repaired.replace("advice:", "advice:\n  - {pile: 12343, take: 1}")})
    assert arena.verify("card.yaml", "dice", "1..500")[0].verdict == "holds"
    [failure] = arena.verify("card.yaml", "dice")[0].failures
    assert (failure.start, failure.line, failure.row) == (12343, [1], 0)
    assert oracles.winner(oracles.DICE, failure.start, failure.game) == "second"


@pytest.mark.parametrize(("opening", "last", "least"), [("free", 4, 14), ("roll", 4, 14), ("roll", 3, 13)])
def test_a_slip_that_only_starts_above_the_block_reach_is_found(opening, last, least):
    """The block is the piles 5 to 11."""
    rules = {"moves": [3, 4], "opening": opening}
    spoiler = {"remainder": 3, "last": last, "take": 4}
    card = {"period": 7, "advice": [spoiler, {"remainder": 3, "take": 3}, {"remainder": 6, "take": 4}]}
    assert min(start for start in FAR if plain_card.judge(card, rules)(start) is not None) == least
    assert judged(card, rules).failures[0].start == least


def test_a_card_with_a_goal_is_judged_there_unless_starts_are_given():
    card = {"goal": 20, "advice": [{"reach": "4..20 by 4"}]}
    found = judged(card, "race-3")
    assert (found.verdict, found.checked, found.starts) == ("holds", 1, (20,))
    assert [failure.start for failure in judged(card, "race-3", range(1, 22)).failures] == [21]


def test_every_move_of_a_leave_must_win():
    assert judged({"period": 4, "advice": [{"leave": 0}]}, "race-3").verdict == "proved"
    assert judged({"period": 4, "advice": [{"leave": [0, 1]}]}, "race-3").failures[0].line == [1]


BY_PILE = [{"pile": total, "take": 4 - total % 4} for total in range(20) if total % 4]


@pytest.mark.parametrize(
    ("card", "rules", "starts", "goal"),
    [
        ({"advice": BY_PILE}, "race-3", [20], 20),
        ({"advice": BY_PILE}, "race-3", None, 20),
        ({"period": 4, "advice": [{"take": "4 - remainder"}]}, "race-3", None, 20),
        ({"period": 20, "advice": [{"leave": 5}, {"take": "last / 2"}]}, "no-repeat-19", [65], 65),
        ({"period": 20, "advice": [{"leave": 5}, {"take": "last / 2"}]}, "no-repeat-19", None, 25),
        ({"advice": BY_PILE[1:]}, "race-3", [20], None),
        ({"advice": BY_PILE}, {"moves": "1..3"}, [20], None),
        ({"advice": [{"take": 1}]}, "race-3", None, None),
        ({"advice": []}, "race-3", None, None),
    ],
)
def test_a_card_that_would_be_right_in_totals_gets_a_hint(card, rules, starts, goal):
    found = judged(card, rules, starts)
    assert (found.verdict, found.totals_goal) == ("refuted", goal)


@given(strategies())
def test_a_row_is_called_impossible_exactly_if_no_position_uses_it(strategy):
    rules, card, _seat = strategy
    rules, card = find_rule_set(rules).rules, read_card(node_of(card, "card"))
    assume(len(rules.table.allowed) < 30 and len(card.rows) < 30)
    named = {row.number for row in impossible_rows(card.under(rules))}
    for number, row in enumerate(card.rows, 1):
        alone = replace(card, rows=(row,)).under(rules)
        piles = range(alone.largest_named_pile + alone.period + 20)
        is_used = any(alone.advice(position).advised for pile in piles for position in rules.positions(pile))
        assert is_used == (number not in named)


@pytest.mark.parametrize(
    ("card", "rules", "said"),
    [
        ("advice: [{take: 4}]", "race-3", "Row 1 can never happen in this game: 4 is not one of its moves."),
        ("advice: [{take: 1}, {last: 2, take: 2}]", "pentagon", "Row 2 can never happen in this game: wherever"),
        ("advice: [{take: [4, 8, 12]}]", "pentagon", "write 'reach' in its place"),
        ("{goal: 20, advice: [{reach: 4..20 by 4}]}", "pentagon", "reaching 4 needs the move 2, which is barred"),
        ("advice: [{pile: 1, take: 1}]", "race-3", "None of its rows fits this position."),
        ("advice: [{take: 3}]", "race-3", "Row 1 asks for the move 3, which would pass the goal."),
    ],
)
def test_verify_says_why_a_card_has_no_advice(card, rules, said):
    assert said in verdict_in_words(judged(yaml.safe_load(card), rules))
