import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import chdir, closing
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

import arena
from arena.api.results import reading
from arena.api.run import run_lineup
from arena.api.setup import named_bot, settings
from arena.entries.lineup import Lineup
from arena.entries.roster.students import Student, Submission

from helpers import (
    ARENA,
    GREEDY,
    RANDOM,
    command,
    config,
    processes_in,
    run,
    score_bot,
    tables,
    wait_for,
    write,
    write_config,
)

MOODY = {
    "dicey.py": RANDOM,
    "global.py": """
        import random
        STYLE = random.random()
        def choose(s):
            return random.choices(s.legal, [STYLE + m for m in s.legal])
    """,
    "numeric.py": "import numpy as np\ndef choose(s):\n    return np.random.choice(s.legal)",
    "counting.py": """
        import tally
        def choose(s):
            tally.calls += 1
            return s.legal[(tally.calls + hash('a')) % len(s.legal)]
    """,
    "tally.py": "calls = 0",
    "diarist.py": """
        import os
        def choose(s):
            with open("diary", "a") as diary:
                diary.write("x")
            return s.legal[os.path.getsize("diary") % len(s.legal)]
    """,
}
FIELD = ["random", "noisy", "dice_replies", "*.py"]
SLOW = "import time\ndef choose(state):\n    time.sleep(0.0005)\n    return state.rng.choice(state.legal)"


def games(results, without=None):
    table = results.games
    return table[(table["first"] != without) & (table["second"] != without)].to_dict("records")


def test_the_same_seed_gives_the_same_games_however_the_work_is_split():
    write(MOODY)
    alone = games(run(FIELD, "alone", workers=1))
    assert games(run(FIELD[::-1], "shared", workers=3)) == alone
    assert games(run([*FIELD, "greedy"], "larger", workers=2), without="greedy") == alone
    assert games(run(FIELD, "reseeded", seed=1)) != alone


@pytest.mark.parametrize("method", ["spawn", "forkserver"])
def test_a_plain_script_works_under_other_start_methods(method):
    write(MOODY)
    script = f"""
        import multiprocessing, arena
        multiprocessing.set_start_method("{method}")
        print("once")
        arena.run({config(FIELD)}, "spawned", workers=2)
    """
    write({"scripts/plain.py": script})
    done = subprocess.run([sys.executable, "scripts/plain.py"], capture_output=True, text=True, check=True)
    assert done.stdout == "once\n"
    assert "Traceback" not in done.stderr
    assert games(arena.load("spawned")) == games(run(FIELD))
    assert "Process-" in Path("spawned/arena.log").read_text()


def test_only_the_matches_of_a_changed_bot_are_played_again():
    write({"mine.py": RANDOM})
    file = write_config(["random", "greedy", "nines", "mine.py"], rules=["dice", "race-3"])
    assert command("run", file).stderr.endswith("played 12 matches, reused 0\n")
    assert command("run", file).stderr.endswith("played 0 matches, reused 12\n")
    write({"mine.py": GREEDY})
    assert command("run", file).stderr.endswith("played 6 matches, reused 6\n")
    assert command("run", file, "--out", "new").stderr.endswith("played 12 matches, reused 0\n")
    assert tables("leaderboards/test") == tables("new")
    assert command("run", file, "--fresh").stderr.endswith("played 12 matches, reused 0\n")
    assert command("run", file, "--seed", 5).stderr.endswith("played 12 matches, reused 0\n")


def test_many_games_of_two_bots_use_every_worker():
    results = run(["random", "greedy"], workers=2, starts="50..100", games=10_000)
    lines = (results.folder / "arena.log").read_text().splitlines()
    assert len({line.split()[3] for line in lines if " blocks in " in line}) == 2
    assert results.leaderboard["wins"].sum() == results.starts["wins"].sum() == 51 * 2 * 10_000


def write_slow_tournament():
    write({f"slow{number}.py": SLOW for number in range(5)})
    return write_config(["*.py"], starts="20..40", games=3)


@pytest.fixture(scope="module")
def unbroken_tables(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("unbroken")):
        return tables(arena.run(write_slow_tournament(), "out", workers=4).folder)


class TestStopping:
    @pytest.fixture(autouse=True)
    def _running(self, own_temp, unbroken_tables):
        self.file = write_slow_tournament()
        self.unbroken = unbroken_tables
        environment, self.temp = own_temp
        arguments = [*ARENA, "run", self.file, "--out", "out", "--workers", "2"]
        self.run = subprocess.Popen(
            arguments, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        )
        wait_for(self.stored_blocks)
        yield
        self.run.kill()
        self.run.communicate()

    def stored_blocks(self):
        try:
            with closing(sqlite3.connect("file:out/arena.db?mode=ro", uri=True)) as store:
                return store.execute("SELECT count(*) FROM blocks").fetchone()[0]
        except sqlite3.OperationalError:
            return 0

    def assert_nothing_is_left_and_the_tables_are_right(self):
        wait_for(lambda: not processes_in(self.temp))
        assert not list(self.temp.glob("arena-*"))
        resumed = arena.run(self.file, "out", workers=4)
        assert resumed.reused > 0
        assert tables(resumed.folder) == self.unbroken

    def test_ctrl_c(self):
        self.run.send_signal(signal.SIGINT)
        assert "run the command again" in self.run.stderr.read()
        assert self.run.wait() == 130
        with pytest.raises(arena.ArenaError, match="has not finished"):
            arena.load("out")
        self.assert_nothing_is_left_and_the_tables_are_right()

    def test_the_main_process_is_killed(self):
        self.run.kill()
        self.assert_nothing_is_left_and_the_tables_are_right()

    def test_a_worker_is_killed(self):
        def is_fork_server(process):
            return "fork_server" in str(process.cmdline())

        started = psutil.Process(self.run.pid).children()
        next(
            each for each in started if not is_fork_server(each) and "resource_tracker" not in str(each.cmdline())
        ).kill()
        assert self.run.stderr.read().endswith("played 10 matches, reused 0\n")
        assert self.run.wait() == 0
        self.assert_nothing_is_left_and_the_tables_are_right()

    def test_a_second_run_into_the_folder_is_refused(self):
        self.run.send_signal(signal.SIGSTOP)
        assert "Another run is using out" in command("run", self.file, "--out", "out", status=2).stderr


def test_a_large_field_keeps_few_processes(own_temp):
    write({f"entries/bot{number}.py": GREEDY for number in range(62)})
    environment, temp = own_temp
    running = subprocess.Popen([*ARENA, "run", write_config(["entries"], starts=9), "--workers", "1"], env=environment)
    most = 0
    while running.poll() is None:
        most = max(most, len(processes_in(temp)))
        time.sleep(0.1)
    assert running.returncode == 0
    assert 10 < most <= 52


def test_a_lineup_brings_its_own_bots_students_and_scores():
    found = settings(config(["nowhere.py"], games=2), None)
    ann = Student("Ann", "01")
    bots = [replace(named_bot("greedy"), name="1", submission=Submission((ann,))), named_bot("perfect")]
    known = [replace(part, right=part.questions) for part in score_bot(bots[0], found)]
    results = run_lineup(found, Lineup(bots, (), (ann,)), Path("out"), 1, known_scores={"1": known}, salt=b"salt")
    assert results.leaderboard["score"].tolist() == [100, 100]
    with reading(Path("out")) as store:
        assert (store.salt, store.manifest.bots[0].submission.students) == (b"salt", (ann,))
