import textwrap
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import arena
from arena.config.cards import card_text
from arena.config.lookup import bundled, find_rule_set
from arena.game.cards import Card
from arena.proofs.card_proof import prove
from arena.proofs.winning_card import winning_card

import oracles
from helpers import answer, command, write

REPAIRED = bundled("bots")["dice_repaired"].read_text()
DICE_PLAYER = """
WINNING = [[], [1, 5], [2, 3, 1], [3], [4], [5], [3, 6], [2, 3], [4]]
def best(state):
    return [move for move in WINNING[state.pile % 9] if move in state.legal][:1]
"""


def verdict(*arguments):
    [found] = arena.verify(*arguments)
    return found


@st.composite
def strategies(draw):
    """Half of the cards are winning ones with a row or two spoilt, since random cards fail at once."""
    rules = draw(oracles.rule_sets())
    card = draw(oracles.cards(rules))
    if draw(st.booleans()):
        good = winning_card(find_rule_set(rules))
        rows = [{key: value for key, value in vars(row).items() if value is not None} for row in good.rows]
        kept = [row | {"take": list(row["take"])} for row in rows if draw(st.integers(0, 9))]
        card = {"period": good.period, "advice": [row for row in card["advice"][:1] if "pile" in row] + kept}
    return rules, card, draw(st.sampled_from([None, None, "first", "second"]))


@settings(max_examples=150)
@given(strategies())
def test_agrees_with_a_search_of_the_whole_game_tree(strategy):
    rules, card, seat = strategy
    write({"card.yaml": yaml.safe_dump(card)})
    found = verdict("card.yaml", rules, "1..15", seat)
    slips = {start: oracles.shortest_slip(card, rules, start, seat) for start in range(1, 16)}
    assert {each.start: len(each.line) for each in found.failures} == {
        n: slip for n, slip in slips.items() if slip is not None
    }
    assert found.verdict == ("refuted" if found.failures else "holds")
    for failure in found.failures:
        assert failure.game[: len(failure.line)] == failure.line
        assert oracles.winner(rules, failure.start, failure.game) != failure.seat
        for number in range(failure.seat == "second", len(failure.game), 2):
            position = oracles.replay(rules, failure.start, failure.game[:number])
            rolled = number == 0 and rules["opening"] == "roll"
            assert rolled or failure.game[number] in oracles.card_moves(card, rules, *position)


@settings(max_examples=100)
@given(strategies())
def test_the_proof_for_every_start_agrees_with_the_search(strategy):
    rules, card, seat = strategy
    write({"card.yaml": yaml.safe_dump(card)})
    for_all, searched = verdict("card.yaml", rules, None, seat), verdict("card.yaml", rules, "1..600", seat)
    assert for_all.verdict == {"holds": "proved", "refuted": "refuted"}[searched.verdict]
    assert [each.start for each in for_all.failures[:1]] == [each.start for each in searched.failures[:1]]


@given(oracles.rule_sets())
def test_a_solved_card_is_proved_and_needs_every_row(rules):
    rule_set = find_rule_set(rules)
    card = winning_card(rule_set)
    write({"card.yaml": card_text(card, "")})
    assert verdict("card.yaml", rules).verdict == "proved"
    for at in range(len(card.rows)):
        assert prove(Card(card.period, card.rows[:at] + card.rows[at + 1 :]), rule_set.rules).failed


@pytest.mark.parametrize("rules", ["dice-8", "pentagon", "no-repeat-39"])
def test_solve_writes_a_card_that_verify_proves(rules):
    command("solve", rules, "--card", "card.yaml")
    assert answer("verify", "card.yaml", "--rules", rules)[0]["verdict"] == "proved"


def test_a_failure_far_out_is_found():
    write({"card.yaml": REPAIRED.replace("advice:", "advice:\n  - {pile: 123457, take: 1}")})
    assert verdict("card.yaml", "dice", "1..500").verdict == "holds"
    [failure] = verdict("card.yaml", "dice").failures
    assert (failure.start, failure.line) == (123457, [1])
    assert oracles.winner(oracles.DICE, failure.start, failure.game) == "second"


def test_a_proved_card_holds_at_huge_starts_and_other_bots_are_refused():
    assert verdict("dice_repaired", "dice", 10**15).verdict == "holds"
    with pytest.raises(arena.ArenaError, match="limit of 100,000"):
        verdict("perfect", "dice", 10**15)


def test_every_start_up_to_10000():
    assert (verdict("perfect", "dice", "1..10000").verdict, verdict("nines", "dice", "1..10000").checked) == (
        "holds",
        10000,
    )


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("pure = True\nchoose = best", "holds"),
        ("choose = best", "no_fault_found"),
        ("class Bot:\n    def choose(self, state):\n        return best(state)", "no_fault_found"),
        (
            """
                import random
                pure = True
                def choose(s):
                    return random.choice([3, 4]) if s.pile % 9 == 3 < s.pile and s.last not in (3, 4) else best(s)
            """,
            "no_fault_found",
        ),
        ("def choose(s):\n    return best(s) if s.rng.random() > 0.01 else s.legal", "refuted"),
        (
            """
                class Bot:
                    moves = 0
                    def choose(self, s):
                        self.moves += 1
                        return best(s) if self.moves < 9 else s.legal
            """,
            "refuted",
        ),
    ],
    ids=["pure", "plain", "class", "falsely pure", "rare slip", "tires"],
)
def test_no_more_is_said_than_was_shown(source, expected):
    write({"bot.py": DICE_PLAYER + textwrap.dedent(source)})
    found = verdict("bot.py", "dice")
    assert (found.verdict, found.checked) == (expected, 200)
    for failure in found.failures:
        assert oracles.winner(oracles.DICE, failure.start, failure.game) != failure.seat


@pytest.mark.parametrize(
    "form",
    ["pure = True\nchoose = play", "choose = play", "class Bot:\n    def choose(self, s):\n        return play(s)"],
)
@pytest.mark.parametrize(
    ("action", "fault"), [("1 / 0", "crash"), ("return 9", "illegal"), ("import os; os._exit(1)", "crash")]
)
def test_a_forfeit_is_a_counter_example(form, action, fault):
    play = f"def play(s):\n    if (s.pile, s.last) == (8, 1): {action}\n    return best(s)\n"
    write({"bot.py": DICE_PLAYER + play + form})
    [failure] = verdict("bot.py", "dice", "7..9").failures
    assert failure.to_dict() == {"start": 9, "seat": "second", "fault": fault, "line": [1], "game": [1]}


def test_a_bot_that_always_hangs_is_refuted_without_waiting_for_each_start():
    write({"bot.py": "def choose(state):\n    while True: pass"})
    found = verdict("bot.py", "dice")
    assert [failure.fault for failure in found.failures[:3]] == ["timeout"] * 3
    assert found.checked < 200


def test_claims(tmp_path):
    claims = [
        {"bot": "nines", "rules": "dice", "starts": 9, "expect": "refuted"},
        {"bot": "dice_repaired", "rules": "dice", "expect": "holds"},
        {"bot": "halving", "rules": "no-repeat-2..4"},
    ]
    write({"claims.yaml": yaml.safe_dump({"claims": claims})})
    assert [each["verdict"] for each in answer("verify", "--config", "claims.yaml")] == [
        "refuted",
        "proved",
        *["holds"] * 3,
    ]
    for wrong in ({"bot": "nines"}, {"bot": "perfect", "expect": "proved"}, {"bot": "perfect", "expect": "refuted"}):
        write({"claims.yaml": yaml.safe_dump({"claims": [*claims, wrong | {"rules": "dice"}]})})
        assert (
            "5 of 6 verdicts as expected"
            in command("verify", "--config", "claims.yaml", "--junit", "x.xml", status=1).stdout
        )
        assert Path("x.xml").read_text().count("<failure ") == 1


def test_a_claim_may_name_a_bot_and_a_rule_set_of_its_config():
    write({"entries/mine.yaml": REPAIRED})
    bots = ["entries", {"use": "noisy", "name": "steady", "params": {"slip": 0}}]
    claims = [{"bot": name, "rules": "ours"} for name in ("mine", "steady")]
    found = arena.verify(config={"rules": {"ours": "dice"}, "bots": bots, "claims": claims})
    assert [(each.bot, each.verdict) for each in found] == [("mine", "proved"), ("steady", "no_fault_found")]
