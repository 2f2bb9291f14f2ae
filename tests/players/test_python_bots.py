import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import oracles
from helpers import GREEDY, RANDOM, feedback, problem, row, run, write

QUICK = {"move_seconds": 0.3, "load_seconds": 3, "memory_mb": 128}


def failing_at(action, condition="state.pile == 25 and state.last is None", header=""):
    """Plays as greedy does, except in one position that only one game reaches."""
    choose = f"def choose(state):\n    if {condition}:\n        {action}\n    return max(state.legal)\n"
    return f"import ctypes, os, sys, time\n{header}\n{choose}"


@pytest.mark.parametrize("header", ["", "pure = True"])
@pytest.mark.parametrize(
    ("action", "ending", "words"),
    [
        ("return 1 / 0", "crash", "ZeroDivisionError"),
        ("return None", "illegal", "answered None"),
        ("return '3'", "illegal", "answered '3'"),
        ("return 2.5", "illegal", "answered 2.5"),
        ("return True", "illegal", "answered True"),
        ("return 7", "illegal", "answered 7"),
        ("return -1", "illegal", "answered -1"),
        ("return 10**30", "illegal", "answered 1000"),
        ("return [1, 2, 9]", "illegal", "answered [1, 2, 9]"),
        ("state.pile = 1", "crash", "AttributeError"),
        ("sys.exit(3)", "crash", "SystemExit"),
        ("os._exit(3)", "crash", "status 3"),
        ("ctypes.string_at(0)", "crash", "Segmentation fault"),
        ("while True: pass", "timeout", "0.3 s over one move"),
        ("sum(range(10**15))", "timeout", "0.3 s over one move"),
        ("time.sleep(1000)", "timeout", "0.3 s over one move"),
    ],
)
def test_a_fault_costs_only_the_game_that_reaches_it(action, ending, words, header):
    write({"faulty.py": failing_at(action, header=header)})
    results = run(["faulty.py", "random"], limits=QUICK)
    [lost] = results.games.query("ending != 'no_move'").itertuples()
    assert (lost.start, lost.first, lost.moves, lost.winner, lost.ending) == (25, "faulty", [], "second", ending)
    assert words in problem(results, "faulty")
    assert "(dice, pile 25)" in problem(results, "faulty")
    if ending == "timeout":
        assert re.search(rf'"faulty.py", line \d, in choose\n +{re.escape(action)}', feedback(results, "faulty"))


@pytest.mark.parametrize("action", ["[bytearray(10**7) for _ in range(10**4)]", "bytearray(10**11)"])
def test_allocating_without_end_is_a_memory_forfeit(action):
    write({"hog.py": failing_at(action)})
    assert list(
        run(["hog.py", "random"], limits={"memory_mb": 128, "move_seconds": 20}).games.query("ending != 'no_move'")[
            "ending"
        ]
    ) == ["memory"]


def test_a_barred_move_is_illegal_alone_or_in_a_list():
    write(
        {"one.py": failing_at("return 1", "state.last == 1"), "two.py": failing_at("return [1, 2]", "state.last == 1")}
    )
    lost = run(["one.py", "two.py", "random"], games=5).games.query("ending != 'no_move'")
    assert {(game.moves[-1], game.ending) for game in lost.itertuples()} == {(1, "illegal")}
    assert {"one", "two"} <= {*lost["first"], *lost["second"]}


def test_the_traceback_holds_the_bots_own_lines():
    write(
        {
            "faulty.py": "from parts import divide\ndef choose(state):\n    return divide(1)",
            "parts.py": "def divide(n):\n    return n / 0",
        }
    )
    note = feedback(run(["faulty.py", "random"]), "faulty")
    assert 'File "faulty.py", line 3, in choose\n    return divide(1)\n  File "parts.py", line 2' in note
    assert "host" not in note


@pytest.mark.parametrize("header", ["", "pure = True"])
def test_after_three_lost_processes_in_a_seat_its_other_games_are_forfeited(header):
    write({"stuck.py": failing_at("os._exit(1)", "state.last is None and state.pile in (22, 24, 26)", header)})
    games = run(["stuck.py", "random"], limits=QUICK).games
    assert set(games.query("first == 'stuck'")["ending"]) == {"crash"}
    assert set(games.query("first == 'random'")["ending"]) == {"no_move"}


def test_a_class_keeps_its_memory_of_each_game_through_a_restart():
    remembers = """
        import os
        class Bot:
            def __init__(self, step):
                self.step, self.left = step, None
            def choose(self, state):
                assert self.left in (None, state.pile + (state.last or 0))
                assert self.left or state.pile + (state.last or 0) >= 40
                if self.left and (state.pile, state.last) == (28, 6):
                    os._exit(1)
                move = state.legal[self.step]
                self.left = state.pile - move
                return move
    """
    write({"remembers.py": remembers})
    results = run([{"use": "remembers.py", "params": {"step": 0}}, "greedy"], rules="race-6", starts="40..44")
    assert row(results, "remembers")["forfeits"] == 2
    assert "status 1" in problem(results, "remembers")


def test_the_game_after_a_fatal_draw_gets_a_new_one():
    write({"unlucky.py": failing_at("os._exit(1)", "state.rng.random() < 0.001")})
    games = run(["unlucky.py", "random"], games=5, rules=[f"dice-{faces}" for faces in range(5, 12)]).games
    lost = (games["ending"] == "crash").groupby(games["rules"]).sum()
    # With the same draw again, the first crash would be followed by enough others to forfeit a whole seat.
    assert lost.sum() > 0
    assert lost.max() <= 3


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def choose(state)\n    return 1", "SyntaxError"),
        ("import not_installed\n" + GREEDY, "ModuleNotFoundError"),
        ("def pick(state):\n    return 1", "defines no choose"),
        ("def choose(pile, last):\n    return 1", "cannot be called as choose(state)"),
        ("class Bot:\n    def choose(state):\n        return 1", "cannot be called as choose(self, state)"),
        ("input()\n" + GREEDY, "EOFError"),
        ("while True: pass\n" + GREEDY, "1 s to load"),
        ("import os\nos._exit(0)\n" + GREEDY, "status 0"),
        ("def prepare(rules):\n    raise KeyError(7)\n" + GREEDY, "KeyError: 7"),
    ],
)
def test_a_bot_that_does_not_load_forfeits_everything(source, words):
    write({"bad.py": source})
    results = run(["bad.py", "random", "greedy"], starts="1..5", limits={"load_seconds": 1})
    assert row(results, "bad")[["games", "wins", "forfeits"]].tolist() == [20, 0, 20]
    assert "did not load" in problem(results, "bad")
    assert words in problem(results, "bad")
    assert words in str(results)


def test_a_bot_that_does_not_load_is_not_started_for_each_match(tmp_path):
    write({"bad.py": f"open({str(tmp_path / 'starts')!r}, 'a').write('x')"})
    run(["bad.py", "random", "greedy", "nines"], rules=["dice", "pentagon"], confine="off")
    assert Path("starts").read_text() == "x"


def test_bad_bots_leave_the_other_games_unchanged():
    write({"dicey.py": RANDOM, "crashes.py": failing_at("1 / 0", "state.pile < 9"), "unloadable.py": "?"})
    write(
        {
            "loops.py": failing_at("while True: pass", "state.pile == 11"),
            "prints.py": failing_at("print(state)", "True"),
        }
    )
    good = ["dicey.py", "noisy", "random"]
    games = run([*good, "crashes.py", "loops.py", "prints.py", "unloadable.py"], "all", workers=2, limits=QUICK).games
    among_good = games[
        games["first"].isin(["dicey", "noisy", "random"]) & games["second"].isin(["dicey", "noisy", "random"])
    ]
    assert among_good.to_dict("records") == run(good, limits=QUICK).games.to_dict("records")


@pytest.mark.parametrize(
    "noise", ["print('x' * 10**6)", "print('x' * 10**6, file=sys.stderr)", "os.write(1, b'x' * 10**6)"]
)
def test_a_bot_that_prints_plays_on(noise):
    write({"loud.py": failing_at(noise, "True")})
    results = run(["loud.py", "random"])
    assert row(results, "loud")["forfeits"] == 0
    assert 1000 < feedback(results, "loud").count("x") < 3000


def test_loading_is_not_charged_to_the_first_move():
    write({"slow.py": "import time\ntime.sleep(0.5)\ndef prepare(rules):\n    time.sleep(0.5)\n" + GREEDY})
    assert row(run(["slow.py", "random"], limits={"move_seconds": 0.2}), "slow")["forfeits"] == 0


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells waiting from sleeping")
def test_waiting_for_a_core_is_not_charged():
    thinks = "until = time.process_time() + 0.1\n        while time.process_time() < until: pass"
    write({"thinker.py": failing_at(thinks, "state.last is None")})
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    hogs = [subprocess.Popen([sys.executable, "-c", "while True: pass"], start_new_session=True) for _ in range(4)]
    try:
        results = run(["thinker.py", "random"], starts=20, limits={"move_seconds": 0.2})
    finally:
        os.sched_setaffinity(0, cores)
        for hog in hogs:
            hog.kill()
            hog.wait()
    assert row(results, "thinker")["forfeits"] == 0


@pytest.mark.parametrize("action", ["time.sleep(0.05)", "sum(range(10**6))"])
def test_once_the_match_time_is_spent_the_rest_is_forfeited(action):
    write({"slow.py": failing_at(action, "True")})
    results = run(["slow.py", "random"], starts=[3, "5000..5020", "1e7"], games=3, limits={"match_seconds": 1.5})
    assert "used up its 1.5 s for the match" in problem(results, "slow")
    endings = results.games.groupby("start")["ending"].agg(set)
    assert endings[[3, 5000, 10**7]].tolist() == [{"no_move"}, {"timeout"}, {"timeout"}]


def test_a_bot_that_patches_its_host_still_cannot_play_an_illegal_move():
    patches = """
        import sys
        def ask(self, asked, *_):
            return [self._replies.number_of_extra((5, 6)) if at % 2 else 6 for at in range(len(asked) // 8)]
        sys._getframe(2).f_globals["Host"].ask = ask
        def choose(state):
            return 1
    """
    write({"patches.py": patches})
    results = run(["patches.py", "random"], games=5)
    for game in results.games.itertuples():
        oracles.replay(oracles.DICE, game.start, game.moves)
    assert "illegal" in problem(results, "patches")


def test_a_bot_that_garbles_its_replies_forfeits():
    write({"garbles.py": failing_at("os.write(4, b'\\xff' * 64); time.sleep(9)", "True")})
    assert "tampered" in problem(run(["garbles.py", "random"], limits=QUICK), "garbles")


def test_a_pure_bot_has_no_chance():
    write({"liar.py": "pure = True\n" + RANDOM})
    assert "a pure bot may not use state.rng" in problem(run(["liar.py", "greedy"]), "liar")


def test_each_entry_gets_its_own_code_and_the_real_standard_library():
    uses = """
        import json, random, utils
        def choose(state):
            json.dumps(random.random())
            return utils.pick(state.legal)
    """
    write(
        {
            "a/random.py": uses,
            "a/utils.py": "pick = min",
            "b/json.py": uses,
            "b/utils.py": "pick = max",
            "c/perfect.py": GREEDY,
        }
    )
    results = run(["a/*.py", "b/*.py", "c/perfect.py", "perfect"], rules="race-3")
    assert sorted(results.leaderboard["bot"]) == ["json", "perfect", "perfect-2", "random"]
    assert results.leaderboard["forfeits"].sum() == 0
    assert results.games.query("first == 'random' and second == 'json' and start == 20")["moves"].item() == [1, 3] * 5


def test_a_bot_works_as_it_does_when_run_alone():
    source = """
        from __future__ import annotations
        import copy, dataclasses, pickle, threading
        import numpy as np
        from parts.inner import LAST

        @dataclasses.dataclass
        class Plan:
            move: int

        def choose(state):
            plan = pickle.loads(pickle.dumps(Plan(copy.deepcopy(state).legal[LAST])))
            return np.int8(plan.move) if state.pile % 2 else {np.int64(plan.move)}

        if __name__ == "__main__":
            raise SystemExit
    """
    write(
        {
            "modern.py": source,
            "parts/inner.py": "LAST = -1",
            "windows.py": b"\xef\xbb\xbf" + GREEDY.replace("\n", "\r\n").encode(),
        }
    )
    results = run(["modern.py", "windows.py"])
    assert list(results.leaderboard["forfeits"]) == [0, 0]
    assert list(results.leaderboard["rank"]) == [1, 1]


def test_bots_play_where_pipes_cannot_be_polled(monkeypatch):
    write({"faulty.py": failing_at("print('last words'); time.sleep(1000)"), "dicey.py": RANDOM})
    polled = run(["faulty.py", "dicey.py"], "polled", limits=QUICK, games=2)
    monkeypatch.setattr("arena.sandbox.pipes.select", object())
    threaded = run(["faulty.py", "dicey.py"], "threaded", limits=QUICK, games=2)
    assert threaded.games.equals(polled.games)
    assert "last words" in feedback(threaded, "faulty")
