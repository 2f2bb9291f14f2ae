"""The time that a bot is told, and the time that it is charged."""

import re
import threading

import pytest

import arena
from arena.game.limits import Limits
from arena.players.answers import FaultError
from arena.players.process import BotProcess, SandboxSettings
from arena.sandbox.spawn import Confinement

from helpers import GREEDY, feedback, row, run, write

TELLS = "def choose(state):\n    print('seconds', state.seconds, state.after(state.legal[0]).seconds)\n    return []"
PROGRAM = """
import sys
print("arena: several piles\\narena: seat and time")
for _ in range(int(input().split()[0]) + 1):
    input()
print(input().split()[-1], flush=True)
for line in sys.stdin:
    if not line.startswith("-1"):
        print("asked", line.strip(), file=sys.stderr)
        print(1 if PILES else line.split()[3], flush=True)
"""
# It deepens its search until the time is nearly up, and answers with the last search that it finished.
SEARCHER = """
import time

def choose(state):
    deadline = time.perf_counter() + 0.8 * state.seconds
    best = state.legal[0]
    try:
        for depth in range(100):
            best = min(state.legal, key=lambda move: value(state.after(move), depth, deadline))
    except TimeoutError:
        pass
    return best

def value(state, depth, deadline):
    if time.perf_counter() > deadline:
        raise TimeoutError
    if not state.legal:
        return 1000 if state.rules.misere else -1000
    if depth == 0:
        return len(state.legal)
    return max(-value(state.after(move), depth - 1, deadline) for move in state.legal)
"""


@pytest.mark.parametrize(("rules", "start"), [("dice", 9), ("nim", "2+3"), ({"use": "chomp", "solve": False}, "3+3")])
def test_a_bot_is_told_the_limit_for_a_move(rules, start):
    write({"bot.py": TELLS})
    results = run(["bot.py", "greedy"], rules={"game": rules}, starts=start, games=1, limits={"move_seconds": 0.75})
    assert "seconds 0.75 0.75" in feedback(results, "bot")


@pytest.mark.parametrize(
    ("rules", "start", "asked"),
    [({"moves": {"first": [1], "second": [2]}}, 3, "2 1 1 2 2 750\n"), ("nim", "0+1", "2 0 1 0 0 1 2 0 0 0 750\n")],
)
def test_a_program_can_ask_for_its_seat_and_its_time(rules, start, asked):
    write({"bot.py": f"PILES = {rules == 'nim'}" + PROGRAM})
    bots = [{"name": "bot", "command": ["python", "bot.py"]}, "greedy"]
    results = run(bots, rules={"game": rules}, starts=start, games=1, limits={"move_seconds": 0.75})
    assert row(results, "bot")["forfeits"] == 0
    assert f"asked {asked}" in feedback(results, "bot")


@pytest.mark.parametrize("limits", [{"move_seconds": 0.02}, {"move_seconds": 0.5, "match_seconds": 1}])
def test_a_search_that_keeps_to_state_seconds_never_forfeits(limits):
    write({"bot.py": SEARCHER})
    duel = {"duel": {"use": "chomp", "solve": False}}
    results = run(["bot.py", "random"], rules=duel, starts="7+7+7+7+7", games=4, limits=limits)
    assert row(results, "bot")["forfeits"] == 0


def test_a_check_reports_the_time_that_is_charged_and_not_the_time_to_load():
    write({"bot.py": f"import time\ntime.sleep(0.5)\n{GREEDY}"})
    keys = {"rules": "race-3", "starts": 5, "games": 1, "bots": ["random"], "limits": {"match_seconds": 0.4}}
    told = repr(arena.check("bot.py", keys, workers=1))
    assert float(re.search(r"Longest match +([\d.]+) s, of 0.4 s allowed", told)[1]) < 0.4
    assert re.search(r"Time for a move +[\d.]+ s on average, of 1 s allowed", told)


class Readings:
    """Stands for a process whose steps and CPU time are as given, at one look after another."""

    def __init__(self, tmp_path, looks):
        self.looks = looks
        self.process = BotProcess(SandboxSettings(tmp_path, Limits(), Confinement(), threading.Event()), {})
        self.process.meter = self
        self.process.expect(0.1, "slow_move", lambda: self.step)

    def seconds(self):
        return self.time

    def is_late(self):
        for self.step, self.time in self.looks:  # noqa: B020
            try:
                self.process._check_time()
            except FaultError:
                return True
        return False


@pytest.mark.parametrize(
    ("looks", "is_late"),
    [
        ([(0, 0), (0, 0.2), (0, 0.2)], True),
        ([(0, 0), (0, 5), (50, 5), (50, 5.05), (50, 5.05)], False),  # the worker was kept waiting between two readings
        ([(0, 0), (0, 0.14), (0, 0.14), (1, 0.15)], False),
        ([(0, 0), (0, 0.14), (1, 0.15), (1, 0.29), (1, 0.29)], True),  # the grace has been spent
    ],
)
def test_only_a_move_that_is_seen_to_be_late_is_forfeited(tmp_path, looks, is_late):
    assert Readings(tmp_path, looks).is_late() == is_late
