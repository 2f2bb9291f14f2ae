import random

import pytest

import arena
from arena.score.comparison import verdict_of

from helpers import GREEDY, answer, command, config, write, write_config

DICE = config([], starts="20..60")


def noisy(slip):
    return {"use": "noisy", "params": {"slip": slip}}


def test_compare_shows_what_was_mended_and_broken():
    right = "def choose(s):\n    return 2 if s.pile in WRONG else s.pile % 4 or 1"
    write({"old.py": right.replace("WRONG", "[7]"), "new.py": right.replace("WRONG", "[5, 9]")})
    file = write_config([], rules="race-3", starts=9)
    found = answer("compare", "old.py", "new.py", "--config", file, status=1)
    assert found["verdict"] == "worse"
    assert found["new"] < found["old"] < 100
    assert [{each["pile"] for each in found[kind]} for kind in ("mended", "broken")] == [{7}, {5, 9}]
    text = command("compare", "new.py", "old.py", "--config", file).stdout
    assert "is better" in text
    assert "race-3, with a total of 0 of 9, where 1 wins" in text


def test_small_differences_in_chance_are_told_apart():
    assert arena.compare(noisy(0.2), noisy(0.17), DICE).verdict == "better"


def test_a_bot_is_the_same_as_itself():
    write({"greedy.py": GREEDY})
    assert arena.compare("greedy", "greedy.py", DICE).verdict == "same"
    assert arena.compare(noisy(0.2), noisy(0.2), DICE).verdict == "same"


def test_a_broken_version_is_worse_and_its_fault_is_named():
    write({"new.py": "def choose(:"})
    assert "SyntaxError" in command("compare", "perfect", "new.py", status=1).stdout


def test_without_questions_the_games_decide():
    found = arena.compare("perfect", "random", config([], rules="race-1"))
    assert (found.old, found.new, found.verdict) == (None, None, "same")
    assert found.games.wins == found.games.losses > 0


@pytest.mark.parametrize("looks", [(2,), (8, 16, 32, 64)])
def test_luck_alone_is_seldom_called_a_difference(looks):
    rng = random.Random(0)
    alarms = 0
    for _ in range(400):
        differences = [rng.gauss(0, 3) for _ in range(looks[-1])]
        alarms += any(verdict_of(differences[:count]) in ("better", "worse") for count in looks)
    assert alarms <= 6
    assert verdict_of([rng.gauss(3, 3) for _ in range(64)]) == "better"
