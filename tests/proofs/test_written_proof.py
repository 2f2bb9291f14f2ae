"""Written proofs, confirmed by a checker that reads only their tables."""

import re
from pathlib import Path

import proof_checker
import pytest
from hypothesis import assume, given, settings

import arena
from arena.config.lookup import find_rule_set
from arena.proofs.verification import verify_card
from arena.proofs.winning_card import shortest_card
from arena.reports.tables.text import as_markdown
from arena.reports.words.proofs import proof_blocks
from arena.text.language import speaking

import plain_game
from helpers import command

RACE = {"moves": [1, 2, 3]}
DICE = {"moves": [1, 2, 3, 4, 5, 6], "forbid": ["repeat", "opposite"]}


def written(*claim):
    return as_markdown(proof_blocks(arena.verify(*claim)[0]))


def test_the_race_to_20_needs_three_rows():
    command("verify", "key_numbers_card", "--rules", "race-3", "--proof", "proof.md")
    proof = Path("proof.md").read_text("utf-8")
    proof_checker.check(proof, RACE)
    assert [" ".join(row.values()) for row in proof_checker.tables(proof)[2]] == ["A 1 3 A", "A 2 2 A", "A 3 1 A"]


def test_the_repaired_die_strategy_fits_on_two_pages():
    proof = written("dice_repaired", "dice")
    proof_checker.check(proof, DICE)
    assert len(proof.splitlines()) < 100


@pytest.mark.parametrize("k", [19, 30])
def test_many_moves_with_one_formula_are_one_row(k):
    proof = written("halving_card", f"no-repeat-{k}")
    proof_checker.check(proof, {"moves": list(range(1, k + 1)), "forbid": ["repeat"]})
    assert len(proof_checker.tables(proof)[2]) < 15


def test_a_proof_covers_the_starts_and_the_seat_that_were_claimed():
    proof = written("key_numbers_card", "race-3", "4.. by 4", "second")
    proof_checker.check(proof, RACE, first=4, step=4, seat="second")
    assert "4, 8, 12 and so on" in proof


@settings(max_examples=60)
@given(plain_game.mixtures(largest=5))
def test_the_proof_of_any_winning_card_is_right(rules):
    assume("supply" not in rules or len(plain_game.all_moves(rules)) < 3)
    rule_set = find_rule_set(rules)
    try:
        card = shortest_card(rule_set)
    except arena.ArenaError:
        assume("supply" not in rules)
        raise
    proof_checker.check(as_markdown(proof_blocks(verify_card(card, rule_set))), rules)


def test_the_checker_notices_any_wrong_or_missing_row():
    lines = written("dice_repaired", "dice").splitlines()
    rows = [place for place, line in enumerate(lines) if re.match(r"\| \w ", line)]
    assert len(rows) > 40
    for place in rows:
        spoilt = re.sub(r"\d(?=\D*$)", lambda digit: str(int(digit[0]) % 6 + 1), lines[place])
        for replacement in ([], [spoilt]) if "cannot move" not in spoilt and " to " not in spoilt else ([],):
            with pytest.raises((AssertionError, ValueError)):
                proof_checker.check("\n".join(lines[:place] + replacement + lines[place + 1 :]), DICE)


def test_the_chinese_proof_has_the_same_tables():
    def figures(proof):
        return [
            [re.findall(r"\d+|\b[A-E]\b", " ".join(row.values())) for row in rows]
            for rows in proof_checker.tables(proof)
        ]

    with speaking("zh-TW"):
        chinese = written("dice_repaired", "dice")
    assert "餘數" in chinese
    assert figures(chinese) == figures(written("dice_repaired", "dice"))


@pytest.mark.parametrize(
    ("claim", "status"), [("nines_card --rules dice", 1), ("dice_repaired --rules dice --starts 9", 2)]
)
def test_only_a_proved_verdict_is_written_out(claim, status):
    command("verify", *claim.split(), "--proof", "proof.md", status=status)
    assert not Path("proof.md").exists()
