"""Proofs that need no period of the game, starts with no end, short cards and conjectures."""

import json
import re
from pathlib import Path

import pytest
import yaml

import arena
from arena.reports.words.solutions import solution_in_words, starts_in_words
from arena.reports.words.verdicts import verdict_in_words

from helpers import command, write

ZECKENDORF = """
pure = True
def choose(state):
    rest, terms = state.pile, [1, 2]
    while terms[-1] < rest:
        terms.append(terms[-1] + terms[-2])
    for term in reversed(terms):
        if term <= rest:
            rest, smallest = rest - term, term
    return smallest if smallest in state.legal else state.legal
"""


def test_the_race_papers_first_theorem_is_proved_where_the_table_does_not_repeat():
    assert arena.verify("key_numbers_card", "no-repeat-86")[0].verdict == "proved"
    found = arena.solve("no-repeat-86")
    assert (found.solution.grid.period, found.period, found.since) == (None, 87, 1)


def test_a_period_that_no_card_proves_is_marked_as_observed(monkeypatch):
    monkeypatch.setattr("arena.proofs.patterns.key_number_card", lambda rules, pattern: None)
    found = arena.solve({"moves": "1..86", "forbid": "repeat"})
    assert (found.period, found.to_dict()["observed_period"]) == (None, 87)
    assert "only observed" in solution_in_words(found)


@pytest.mark.parametrize(
    ("condition", "verdict"),
    [
        ("pile % 4 = 0", "proved"),
        ("(2 * pile + 8) % (2k + 2) = 0 or pile < 0", "proved"),
        ("pile % 4 = 0 and pile < 900", "refuted"),
        ("pile % 4 = 0 or pile - 700 = 3 * 51", "refuted"),
        ("4 * floor(pile / 4) = pile", "holds"),
    ],
)
def test_a_condition_is_proved_only_if_it_repeats(condition, verdict):
    write({"card.yaml": f"advice:\n  - leave: {condition}"})
    assert arena.verify("card.yaml", "race-3")[0].verdict == verdict
    assert arena.solve("race-3", lost=condition).conjecture.verdict == verdict


def test_starts_may_have_no_end():
    write({"copy.yaml": "advice: [{take: 4 - last}]"})
    assert arena.verify("copy.yaml", "race-3", "4.. by 4", "second")[0].verdict == "proved"
    assert arena.verify("copy.yaml", "race-3", "4..by 2", "second")[0].failures[0].start == 6
    assert arena.verify("copy.yaml", "race-3", "400.. by 401")[0].failures[0].start == 801
    [found] = arena.verify("key_numbers", "race-3", "4.. by 4", "second")
    assert (found.verdict, found.checked) == ("holds", 50)


def test_a_cap_is_named_only_where_it_is_the_cause():
    write({"zeckendorf.py": ZECKENDORF})
    assert "The cap is the cause" in verdict_in_words(arena.verify("zeckendorf.py", "fibonacci-20", "1..60")[0])
    assert not arena.verify("greedy", "fibonacci-20", "47")[0].cap_is_cause


@pytest.mark.parametrize(("rules", "rows"), [("no-repeat-19", 2), ("race-4", 1), ("no-repeat-86", 1)])
def test_solve_writes_the_shortest_card(rules, rows):
    command("solve", rules, "--card", "card.yaml")
    assert len(yaml.safe_load(Path("card.yaml").read_text())["advice"]) == rows
    assert arena.verify("card.yaml", rules)[0].verdict == "proved"


def test_a_conjecture_says_how_far_it_holds():
    assert "proved for all N" in command("solve", "race-3", "--lost", "pile % (k + 1) = 0").stdout
    assert "(1..40)" in command("solve", "race-3", "--starts", "1..40", "--lost", "pile % 4 == 0").stdout
    assert arena.solve("nim", lost="xor(piles) = 0").conjecture.verdict == "holds"
    assert arena.solve("kayles", "0..30", lost="pile = 0").conjecture.verdict == "holds"
    assert "several piles" in command("solve", "nim", "--lost", "pile = 0", status=2).stderr


def test_a_false_conjecture_gets_its_first_counterexample():
    done = command("solve", "pentagon", "--lost", "pile % (k + 2) = 0", "--json", status=1)
    assert json.loads(done.stdout)["conjecture"]["counterexample"] == 13
    wythoff = arena.solve("wythoff", lost="min(a, b) = floor(1.6 * (max(a, b) - min(a, b)))")
    assert wythoff.conjecture.counterexample == (20, 33)


def test_a_family_takes_a_step_and_shows_its_gaps():
    rows = command("solve", "no-repeat-3..13 by 2", "--lost", "pile % (k + 1) = 0", status=1).stdout.splitlines()[2:]
    cells = [re.split(r"  +", row) for row in rows]
    assert [row[:2] for row in cells[:2]] == [["no-repeat-3", "proved for all N"], ["no-repeat-5", "refuted at 6"]]
    assert (len(cells), cells[1][-1]) == (6, "6, 7, 6, 7, 6, 7, ...")


def test_solve_gives_its_conclusion_before_its_table():
    words = solution_in_words(arena.solve("dice"))
    assert words.index("multiples of 9") < words.index("Winning first moves")


def test_the_starts_that_are_left_out_are_counted_one_by_one():
    assert starts_in_words([1, 5, *range(20, 30), *range(40, 50)], most=2) == "1, 5 and 20 more"


def test_the_notes_of_claims_are_shown():
    write({"claims.yaml": "claims: [{bot: nines_card, rules: dice, expect: refuted, note: The rule loses.}]"})
    assert command("verify", "--config", "claims.yaml").stdout.startswith("The rule loses.\n")


def test_a_configs_claim_may_have_starts_with_no_end():
    claim = {"bot": "key_numbers_card", "rules": "race-3", "starts": "4.. by 4", "seat": "second", "expect": "proved"}
    write({"claims.yaml": yaml.safe_dump({"claims": [claim]})})
    assert "starts 4.. by 4, second seat  proved" in command("verify", "--config", "claims.yaml").stdout


def test_a_slip_on_a_board_is_told_in_squares():
    words = verdict_in_words(arena.verify("greedy", "domineering", "7+7+7")[0])
    assert "Here greedy allows playing c1-c2. Playing b1-b2 or b2-b3 would have won." in words
