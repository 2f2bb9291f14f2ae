import shutil
from pathlib import Path

import pytest
from hypothesis import given

import arena
from arena.api.setup import named_bot, settings
from arena.config.lookup import find_rule_set
from arena.config.tournament import Limits
from arena.game.model import RuleSet
from arena.score.questions import MOST_QUESTIONS, parts_of, questions_of
from arena.store.scores import total_score

import oracles
from helpers import (
    GREEDY,
    RANDOM,
    REPOSITORY,
    STARTERS,
    command,
    config,
    feedback,
    row,
    run,
    score_bot,
    write,
)

SEARCHES = """
known = {}
def wins(state):
    if state.key not in known:
        children = [state.after(move) for move in state.legal]
        known[state.key] = any(not wins(child) for child in children) if children else state.rules.misere
    return known[state.key]
def choose(state):
    if state.pile > 1000:
        HUGE
    return [move for move in state.legal if not wins(state.after(move))]
"""
DIE_GAME_ONLY = """
from functools import cache
@cache
def wins(pile, last):
    return any(not wins(pile - m, m) for m in range(1, 7) if m <= pile and m not in (last, 7 - last))
def choose(state):
    pile = min(state.pile, 45 + state.pile % 9)
    return [move for move in state.legal if move <= 6 and not wins(pile - move, move)]
"""


def parts(bot, **keys):
    return score_bot(named_bot(bot), settings(config([], **keys), None))


@given(oracles.rule_sets())
def test_each_question_can_be_reached_and_has_a_winning_and_a_losing_move(written):
    rules, wins = find_rule_set(written).rules, oracles.solver(written)
    reachable = set()
    wave = {(start, None) for start in (15, 22)}
    for number in range(5):
        if number or written["opening"] == "free":
            reachable |= wave
        wave = {(pile - move, move) for pile, last in wave for move in oracles.legal(written, pile, last)}

    [part] = parts_of([RuleSet("r", rules, (15, 22))], 0, Limits(moves=5))
    positions, guessing = questions_of(part)
    asked = [(position.pile, rules.last(position)) for position in positions]
    shares = {}
    for pile, last in reachable:
        outcomes = [not wins(pile - move, move) for move in oracles.legal(written, pile, last)]
        if any(outcomes) and not all(outcomes):
            shares[pile, last] = sum(outcomes) / len(outcomes)
    assert len(asked) == len(shares) <= MOST_QUESTIONS
    assert dict(zip(asked, guessing, strict=True)) == pytest.approx(shares)


@pytest.mark.parametrize(
    ("source", "low", "high"),
    [
        ("def choose(state):\n    print(state.legal[0])", 0, 0),
        ((STARTERS / "starter.py").read_text("utf-8"), 0, 9.9),
        (DIE_GAME_ONLY, 15, 30),
        (SEARCHES.replace("HUGE", "return state.rng.choice(state.legal)"), 45, 55),
        (SEARCHES.replace("HUGE", "__import__('os')._exit(1)"), 45, 55),
        ((REPOSITORY / "tests/contest/period_finder.py").read_text("utf-8"), 100, 100),
    ],
    ids=["prints", "starter", "die game only", "guesses on huge piles", "dies on huge piles", "period finder"],
)
def test_the_ladder_of_the_practice_round(source, low, high):
    shutil.copy(REPOSITORY / "tests" / "contest" / "without_levels" / "practice.yaml", ".")
    write({"bot.py": source})
    assert low <= total_score(score_bot(named_bot("bot.py"), settings("practice.yaml", None))) <= high


def test_the_score_owes_nothing_to_names_the_field_or_the_workers():
    write({"adam.py": RANDOM, "zoe.py": RANDOM})
    slips = {"use": "noisy", "params": {"slip": 0.5}}
    few = run(["adam.py", slips], "few", rank_by="score")
    many = run(["zoe.py", "adam.py", slips | {"name": "b"}, slips | {"name": "y"}], workers=3, rank_by="score")
    assert row(few, "adam")["score"] == row(many, "adam")["score"] == row(many, "zoe")["score"]
    assert 30 < row(few, "noisy")["score"] == row(many, "b")["score"] == row(many, "y")["score"] < 70
    assert list(many.leaderboard["rank"]) == [1, 1, 3, 3]
    assert row(few, "noisy")["score"] == total_score(parts(slips))


def test_a_score_is_stored_and_reused(tmp_path):
    write({"bot.py": f"open({str(tmp_path / 'loads')!r}, 'a').write('x')\n" + GREEDY})
    first = run(["bot.py", "random"], confine="off")
    loads = Path("loads").read_text()
    again = run(["bot.py", "random"], confine="off")
    assert Path("loads").read_text() == loads
    assert row(again, "bot")["score"] == row(first, "bot")["score"]
    assert "the same as the time before" in feedback(again, "bot")


def test_a_part_without_questions_is_left_out():
    assert total_score(parts("perfect", rules=["race-1", "dice"])) == 100
    results = run(["perfect", "random"], rules="race-1", rank_by="score")
    assert results.leaderboard["score"].isna().all()
    assert "There is no score" in feedback(results, "perfect")


def test_what_is_unanswered_in_time_is_wrong():
    write(
        {"slow.py": "import time\n" + SEARCHES.replace("state.pile > 1000", "True").replace("HUGE", "time.sleep(0.1)")}
    )
    [part] = parts("slow.py", limits={"match_seconds": 1})
    assert part.right == part.questions - part.unanswered
    assert part.unanswered > part.questions / 2
    assert not part.faults


def test_each_question_gets_a_new_instance():
    once = """
        class Bot:
            is_used = False
            def choose(self, state):
                assert not self.is_used
                self.is_used = True
                return []
    """
    write({"once.py": once})
    [part] = parts("once.py")
    assert (part.faults, part.right) == ((), pytest.approx(part.guessing))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("import random\nAT = random.choice([0, -1])\ndef choose(s):\n    return s.legal[AT]", True),
        (
            "style = {}\ndef choose(s):\n    return s.legal[style.setdefault(0, s.rng.randrange(99)) % len(s.legal)]",
            True,
        ),
        ("import random\ndef choose(s):\n    return random.choice(s.legal)", False),
        (GREEDY, False),
    ],
    ids=["at import", "at the first move", "at each move", "never"],
)
def test_a_style_that_is_drawn_once_is_noticed(source, expected):
    write({"bot.py": source})
    assert parts("bot.py")[0].draws_at_load is expected


@pytest.mark.parametrize("pile", [11, 14])
def test_a_coin_that_is_tossed_at_one_pile_alone_is_no_style(pile):
    write({"bot.py": f"def choose(s):\n    return s.rng.choice(s.legal[:2]) if s.pile == {pile} else s.legal[0]"})
    assert not parts("bot.py", rules="race-20", starts=20)[0].draws_at_load


def test_an_exact_run_has_the_same_scores():
    bots = ["nines", "lookahead"]
    exact = arena.run(config(bots), "exact", exact=True, workers=1)
    assert row(exact, "nines")["score"] == row(run(bots), "nines")["score"]
    assert "score" in command("export", "exact", "history").stdout.splitlines()[0]
