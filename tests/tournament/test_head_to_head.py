import random
from pathlib import Path

import pytest

import arena
from arena.api.comparison import play_each_other
from arena.api.setup import named_bot, settings
from arena.contest.marking import Upload, mark_further
from arena.score.comparison import verdict_of_pairs

from helpers import answer, command, config, write, write_config

RULES = {
    "race": {"use": "race-3", "points": 100, "games": 0},
    "duel": {"use": "nim", "solve": False, "starts": "5+6+7"},
}
RACER = "def choose(state):\n    if state.pile:\n        return state.pile % 4 or 1\n"
CHANCE = RACER + "    return state.rng.choice(state.legal)\n"
BOUTON = RACER + "    return min(state.legal, key=lambda piles: piles[0] ^ piles[1] ^ piles[2])\n"


def test_equal_scores_are_decided_by_the_duel():
    write({"chance.py": CHANCE, "bouton.py": BOUTON})
    file = write_config([], rules=RULES)
    found = answer("compare", "chance.py", "bouton.py", "--config", file)
    assert (found["old"], found["new"], found["verdict"]) == (100, 100, "better")
    assert found["games"]["wins"] > 2 * found["games"]["losses"]
    assert "is WORSE: it won" in command("compare", "bouton.py", "chance.py", "--config", file, status=1).stdout
    assert arena.compare("bouton.py", "bouton.py", file).verdict == "same"
    assert arena.compare("chance.py", "bouton.py", config([], rules={"duel": RULES["duel"]})).verdict == "better"


def test_the_games_stop_when_the_time_is_up():
    write({"slow.py": "import time\ndef choose(state):\n    time.sleep(0.3)\n    return max(state.legal)"})
    duel = settings(config([], rules=RULES), None)
    assert play_each_other(named_bot("slow.py"), named_bot("slow.py"), duel, seconds=0.5)[:3] == (0, 0, "undecided")


def test_equal_bots_are_seldom_told_apart_however_often_the_test_looks():
    rng = random.Random(0)
    verdicts = []
    for _match in range(200):
        pairs = [0, 0, 0]
        while (verdict := verdict_of_pairs(*pairs)) == "undecided":
            pairs[rng.choice([0, 1, 1, 1, 1, 2])] += 1
        verdicts.append(verdict)
    assert verdicts.count("same") >= 196


@pytest.mark.parametrize(("late", "kind"), [("1 / 0", "ZeroDivisionError"), ("while True: pass", "took more than")])
def test_a_check_sees_a_fault_late_in_a_duel(late, kind, monkeypatch):
    monkeypatch.setattr("arena.api.check._play", lambda *_arguments: [])  # as when no match ends in time
    write({"late.py": RACER + f"    if sum(state.piles) < 3:\n        {late}\n    return max(state.legal)\n"})
    checked = arena.check("late.py", config(["greedy"], rules=RULES, limits={"move_seconds": 0.5}), workers=1)
    assert checked.would_forfeit
    assert kind in str(checked)


def test_a_bot_that_plays_itself_keeps_its_memory_for_each_seat():
    bot = """
        class Bot:
            turns = 0
            def choose(self, state):
                self.turns += 1
                assert self.turns < 5, "the fifth turn"
                return max(state.legal)
    """
    write({"tires.py": bot})
    duel = {"duel": {"use": "nim", "solve": False, "starts": "40+40", "games": 1}}
    upload = Upload("bot.py", Path("tires.py").read_bytes())
    mark = mark_further(upload, settings(config([], rules=duel), "off"), "", None)
    assert sum(mark.parts[0].faults[0].pile) == 80 - 8
