"""A Dask run across three hosts that share no disk. Each host is a network namespace, linked only to the others."""

import os
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import arena

from helpers import linux_only, skip_if, wait_for, write

DASK = [sys.executable, "-m", "dask"]
SCHEDULER = "tcp://10.0.0.1:8786"
# Dask would wait five minutes for a silent worker.
ENVIRONMENT = {"DASK_DISTRIBUTED__SCHEDULER__WORKER_TTL": "10s", "DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "120s"}

SCRIPT = """
import sys, time
import arena

def dawdler(state):
    time.sleep(0.001)
    return state.rng.choice(state.legal)

rules = {f"own-{pile}": {"use": "halves.py", "starts": f"{pile}+9"} for pile in range(20, 32)}
config = {"rules": rules, "games": 40, "bots": [dawdler, "random", "greedy"]}
arena.run(config, sys.argv[1], scheduler=sys.argv[2] if sys.argv[2:] else None)
"""


def can_make_hosts():
    tools = all(map(shutil.which, ["unshare", "nsenter", "ip", "mount"]))
    trial = ["unshare", "--net", "--mount", "sh", "-c", "ip link add one type veth && ip link add two type bridge"]
    return tools and subprocess.run(trial, capture_output=True).returncode == 0


@contextmanager
def running(arguments):
    with subprocess.Popen(arguments, env=os.environ | ENVIRONMENT, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


class Host:
    """Its namespaces last as long as its processes."""

    def __init__(self, stack):
        self._stack = stack
        self.pid = stack.enter_context(running(["unshare", "--net", "--mount", "sleep", "infinity"])).pid
        wait_for(lambda: Path(f"/proc/{self.pid}/comm").read_text() == "sleep\n")
        self._enter = ["nsenter", f"--target={self.pid}", "--net", "--mount"]
        self.do("ip link set lo up")

    def do(self, *commands):
        subprocess.run([*self._enter, "sh", "-c", " && ".join(commands)], check=True)

    def start(self, *arguments):
        return self._stack.enter_context(running([*self._enter, "env", "-C", Path.cwd(), *arguments]))


@linux_only
@skip_if(not can_make_hosts(), "network namespaces cannot be made here")
def test_three_hosts_play_the_same_games_even_if_one_is_cut_off():
    write({"script.py": SCRIPT, "halves.py": "def pile_moves(pile):\n    return range(pile // 2, pile)"})
    log = Path("remote/arena.log")
    with ExitStack() as stack:
        main = Host(stack)
        main.do("ip link add hub up type bridge", "ip address add 10.0.0.1/24 dev hub")
        main.start(*DASK, "scheduler", "--host", SCHEDULER, "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
        for number in (2, 3):
            host = Host(stack)
            main.do(
                f"ip link add wire{number} type veth peer name eth0 netns {host.pid}",
                f"ip link set wire{number} master hub up",
            )
            host.do(f"ip address add 10.0.0.{number}/24 dev eth0", "ip link set eth0 up")
            host.do(f"mount -t tmpfs none '{Path.cwd()}'", f"test ! -e '{Path.cwd()}/halves.py'")
            options = ["--host", f"10.0.0.{number}", "--nthreads", "1", "--no-nanny", "--no-dashboard"]
            host.start(f"TMPDIR={Path.cwd()}", *DASK, "worker", SCHEDULER, *options)
        waiting = f"import distributed; distributed.Client({SCHEDULER!r}).wait_for_workers(2, timeout=120)"
        assert main.start(sys.executable, "-c", waiting).wait(180) == 0

        run = main.start(sys.executable, "script.py", "remote", SCHEDULER)
        wait_for(lambda: log.exists() and "10.0.0.3:" in log.read_text(), seconds=120)
        main.do("ip link set wire3 down")
        assert run.poll() is None
        assert run.wait(240) == 0
    assert "10.0.0.2:" in log.read_text()
    subprocess.run([sys.executable, "script.py", "local"], check=True)
    assert arena.load("remote").games.equals(arena.load("local").games)
