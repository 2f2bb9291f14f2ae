import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

import psutil
import pytest

from arena.background.children import Budget, Busy, Children, OverBudget
from arena.config.numbers import parse_start
from arena.errors import ArenaError
from arena.text.language import language, speaking

from helpers import linux_only, wait_for


def children(**budget):
    return closing(Children("arena.errors", Budget(**budget)))


def running(source):
    """A job that a child can unpickle without this module."""
    return partial(exec, source, {})


def spinning_until(name):
    """Leaves a file once it has surely outlasted a quick place."""
    path = str(Path(name).resolve())
    return running(
        "import os, time\n"
        "until = time.process_time() + 0.5\n"
        "while time.process_time() < until: pass\n"
        f"open({path + '.slow'!r}, 'w').close()\n"
        f"while not os.path.exists({path!r}): pass\n"
    )


def test_a_job_runs_elsewhere_in_the_callers_language_and_its_errors_come_back():
    with children() as pool, speaking("zh-TW"):
        assert pool.call(os.getpid) != os.getpid()
        assert pool.call(language) == "zh-TW"
        with pytest.raises(ArenaError, match="twenty"):
            pool.call(partial(parse_start, "twenty"))


@pytest.mark.parametrize(
    ("job", "budget", "refusal"),
    [
        (running("while True: pass"), {"seconds": 0.2}, "over 0.2 seconds"),
        (partial(time.sleep, 60), {"seconds": 0.05}, "over 0.05 seconds"),
        (
            running("import time; held = b'x' * 150_000_000\nwhile True: time.sleep(0.01)"),
            {"megabytes": 120},
            "over 120 MB",
        ),
    ],
)
def test_a_job_past_its_budget_is_stopped(job, budget, refusal):
    with children(**budget) as pool, pytest.raises(OverBudget, match=refusal):
        pool.call(job)


def test_a_slow_job_holds_up_no_quick_one():
    with (
        children(quick_places=1, slow_places=1, quick_seconds=0.1, seconds=60) as pool,
        ThreadPoolExecutor() as threads,
    ):
        slow = threads.submit(pool.call, spinning_until("stop"))
        try:
            wait_for(Path("stop.slow").exists)
            assert pool.call(partial(int, "7")) == 7
            with pytest.raises(Busy):
                pool.call(spinning_until("stop"))
            assert not slow.done()
        finally:
            Path("stop").touch()
        slow.result()


def test_a_slow_job_that_nobody_waits_for_is_stopped():
    with children(quick_seconds=0.1) as pool, pytest.raises(Busy):
        pool.call(running("while True: pass"), is_abandoned=lambda: True)


def test_more_callers_than_places_are_all_answered_and_a_topic_finds_its_child():
    with children(quick_places=2) as pool, ThreadPoolExecutor(12) as threads:
        pids = set(threads.map(lambda topic: pool.call(os.getpid, topic), range(12)))
        assert len(pids) <= 2
        first = pool.call(os.getpid, "mine")
        list(threads.map(lambda topic: pool.call(os.getpid), range(12)))
        assert pool.call(os.getpid, "mine") == first


def test_a_child_that_the_system_ends_is_replaced():
    with children() as pool:
        with pytest.raises(OverBudget, match="stopped"):
            pool.call(partial(os._exit, 1))
        assert pool.call(partial(int, "7")) == 7


@linux_only
def test_a_child_has_the_servers_surroundings_even_once_the_system_has_ended_what_it_is_forked_from(monkeypatch):
    with children() as pool:
        template = psutil.Process(pool.call(os.getppid))
    monkeypatch.setenv("SET_LATER", "yes")
    Path("later").mkdir()
    monkeypatch.chdir("later")
    with children() as pool:
        assert pool.call(os.getppid) == template.pid != os.getpid()
        assert (pool.call(partial(os.getenv, "SET_LATER")), pool.call(Path.cwd)) == ("yes", Path.cwd())
        template.kill()
        wait_for(lambda: template.status() == psutil.STATUS_ZOMBIE)
        assert pool.call(partial(int, "7")) == 7
    with children() as pool:
        assert pool.call(os.getppid) != template.pid


@linux_only
@pytest.mark.parametrize("temporary", ["tmp", "long" * 30])
def test_children_start_whatever_the_current_and_the_temporary_folder(temporary):
    Path(temporary).mkdir()
    Path("difflib.py").write_text("raise SystemExit")
    source = (
        "from arena.background.children import Budget, Children\nprint(Children('arena.errors', Budget()).call(int))"
    )
    environment = os.environ | {"TMPDIR": str(Path(temporary).resolve())}
    assert subprocess.check_output([sys.executable, "-P", "-c", source], env=environment, timeout=60) == b"0\n"
