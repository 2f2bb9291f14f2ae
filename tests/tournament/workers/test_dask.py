import json
import os
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from distributed import Client

import arena

from helpers import (
    ARENA,
    RANDOM,
    command,
    config,
    needs_guards,
    problem,
    processes_in,
    run,
    wait_for,
    write,
    write_config,
)

DASK = [sys.executable, "-m", "dask"]
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextmanager
def started(arguments, folder):
    folder.mkdir(exist_ok=True)
    process = subprocess.Popen(
        arguments, cwd=folder, env=os.environ | {"TMPDIR": str(folder)}, stderr=subprocess.DEVNULL
    )
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def worker_of(address):
    return [*DASK, "worker", address, *LOOPBACK, "--nthreads", "1", "--no-nanny"]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """The address, a client, and the folder in which each process has one of its own. There are two workers."""
    folder = tmp_path_factory.mktemp("cluster")
    file = folder / "scheduler.json"
    options = ["--port", "0", "--scheduler-file", file]
    with started([*DASK, "scheduler", *LOOPBACK, *options], folder / "scheduler"):
        address = json.loads(wait_for(lambda: file.exists() and file.read_text()))["address"]
        with (
            started(worker_of(address), folder / "worker1"),
            started(worker_of(address), folder / "worker2"),
            Client(address, set_as_default=False) as client,
        ):
            client.wait_for_workers(2, timeout=60)
            yield address, client, folder


@needs_guards
def test_a_cluster_plays_the_same_games_confined(cluster, tmp_path):
    address, client, folder = cluster
    spy = f"def choose(state):\n    open({str(tmp_path / 'helper.py')!r})"
    write({"dicey.py": "from helper import pick\ndef choose(s):\n    return pick(s)", "spy.py": spy})
    write({"helper.py": RANDOM.replace("choose", "pick")})
    field = ["random", "noisy", "dice_replies", "dicey.py", "spy.py"]
    write({"halves.py": "def pile_moves(pile):\n    return range(pile // 2, pile)"})  # which no worker can see
    keys = {"games": 50, "rules": {"dice": "dice", "own": {"use": "halves.py", "starts": "5+6"}}}
    remote = arena.run(config(field, **keys), "remote", scheduler=address)
    assert remote.games.equals(run(field, **keys).games)
    assert "PermissionError" in problem(remote, "spy")
    log = Path("remote/arena.log").read_text()
    assert all(f"{worker}: played" in log for worker in client.nthreads())
    wait_for(lambda: len(processes_in(folder / "worker")) == 2)


def test_losing_a_worker_loses_nothing(cluster, tmp_path):
    address, client, _ = cluster
    slow = "import time\ndef choose(state):\n    time.sleep(0.0005)\n    return state.rng.choice(state.legal)"
    write({f"slow{number}.py": slow for number in range(5)})
    file, log = write_config(["*.py"], starts="20..40", games=3), Path("out/arena.log")
    with started(worker_of(address), tmp_path / "short-lived"):
        client.wait_for_workers(3, timeout=60)
        running = subprocess.Popen([*ARENA, "run", file, "--out", "out", "--scheduler", address])
        wait_for(lambda: log.exists() and " blocks in " in log.read_text())
    assert running.wait(120) == 0
    assert arena.load("out").games.equals(arena.run(file, "local", workers=4).games)


def test_a_worker_with_another_version_is_refused(cluster):
    address, client, _ = cluster
    client.run(exec, "import arena; arena.__version__ = '0.0.1'", {}, workers=list(client.nthreads())[:1])
    try:
        assert "has version 0.0.1 of Arena" in command("run", "race", "--scheduler", address, status=2).stderr
    finally:
        client.run(exec, "import arena; arena.__version__ = arena.VERSION", {})
    assert not Path("leaderboards").exists()


def test_an_unreachable_scheduler_is_a_clear_error():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        assert (
            f"No Dask scheduler answers at {address}" in command("run", "race", "--scheduler", address, status=2).stderr
        )
