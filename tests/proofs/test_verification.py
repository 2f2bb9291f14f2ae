import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest
import yaml

import arena
from arena.config.lookup import bundled

import oracles
import plain_game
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


@pytest.mark.parametrize("source", ["pass", "import sys\nfor line in sys.stdin: print(99, flush=True)"])
def test_a_program_that_forfeits_every_game_is_refuted(source):
    write({"program.py": source})
    found = verdict({"command": [sys.executable, "program.py"], "files": ["program.py"], "name": "quitter"}, "dice")
    assert (found.verdict, found.as_expected) == ("refuted", False)
    assert found.checked >= len(found.failures) > 0
    assert all(failure.problem for failure in found.failures)


def test_a_bot_that_gives_up_where_it_is_not_judged_does_not_pass_unchecked():
    """From 9 it is judged in the second seat alone. It dies in the first seat's games."""
    write({"bot.py": "import os\nclass Bot:\n    def choose(self, state):\n        os._exit(1)"})
    assert verdict("bot.py", "dice", 9).verdict == "refuted"


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("import random\ndef choose(s):\n    random.random()\n    return best(s)", "draws random numbers"),
        ("import random\nSTYLE = random.random()\nchoose = best", "draws random numbers"),
        (
            "seen = set()\ndef choose(s):\n    again = s.key in seen\n    seen.add(s.key)\n"
            "    return [5] if again and s.pile == 10 and 5 in s.legal else best(s)",
            "answers differently",
        ),
    ],
    ids=["draws", "draws at import", "varies"],
)
def test_a_falsely_pure_bot_is_said_to_be_so_and_never_holds(source, words):
    write({"bot.py": f"{DICE_PLAYER}pure = True\n{source}"})
    text = command("verify", "bot.py", "--rules", "dice", "--starts", "1..30").stdout
    assert text.startswith("bot at dice: no_fault_found.")
    assert words in text


def test_an_import_of_random_alone_is_no_fault():
    write({"bot.py": f"import random\n{DICE_PLAYER}pure = True\nchoose = best"})
    assert verdict("bot.py", "dice").verdict == "holds"


WIDER = [
    {"moves": [1, 2, 3], "forbid": ["own_repeat", "whole_pile"], "opening": "roll"},
    {"moves": {"first": [1, 3], "second": [2, 3]}, "overshoot": True, "ending": "misere"},
    {"moves": [1, 2, 3, 4], "supply": 2, "growth": 2},
]


@pytest.mark.parametrize("rules", WIDER)
def test_bots_under_rules_that_remember(rules):
    write({"careless.py": "class Bot:\n    def choose(self, state):\n        return state.legal[0]"})
    write({"least.py": "pure = True\ndef choose(state):\n    return state.legal[0]"})
    assert verdict("perfect", rules, "1..14").verdict == "holds"
    played, searched = verdict("careless.py", rules, "1..10"), verdict("least.py", rules, "1..10")
    assert [each.start for each in played.failures] == [each.start for each in searched.failures] != []
    for failure in played.failures + searched.failures:
        assert plain_game.winner(rules, failure.start, failure.game) != failure.seat


@pytest.mark.parametrize("wrong", [5, 1.5, [1, 2, 3], b"dice", object(), True], ids=lambda value: type(value).__name__)
def test_arguments_of_the_wrong_type_are_refused(wrong):
    calls = [
        lambda: arena.solve(wrong),
        lambda: arena.verify(wrong, "dice"),
        lambda: arena.verify("nines", wrong),
        lambda: arena.verify("nines", "dice", seat=wrong),
        lambda: arena.verify("nines", "dice", confine=wrong),
        lambda: arena.verify(config=wrong),
    ]
    for call in calls:
        with pytest.raises(arena.ArenaError):
            call()


@pytest.mark.parametrize(
    "wrong", [1.5, [[1, 2], None], b"20", object(), True, range(0)], ids=lambda value: type(value).__name__
)
def test_starts_of_the_wrong_type_are_refused(wrong):
    for call in (lambda: arena.solve("dice", wrong), lambda: arena.verify("nines", "dice", wrong)):
        with pytest.raises(arena.ArenaError):
            call()


def test_starts_may_be_an_array():
    assert arena.solve("dice", np.arange(1, 20)).losing == [9, 18]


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
