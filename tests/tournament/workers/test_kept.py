import multiprocessing
import subprocess
import sys

import pytest

import arena
from arena.tournament.workers import kept

from helpers import processes_in, wait_for, write

CONFIG = {"rules": "dice", "starts": "20..22", "bots": ["noisy", "nines"]}


def workers():
    return set(multiprocessing.active_children())


@pytest.fixture(autouse=True)
def _none_kept():
    kept.close_kept_workers()
    yield
    kept.close_kept_workers()


def test_a_later_check_has_the_same_workers_and_the_same_result_even_if_one_has_died():
    others = workers()
    first = arena.check("greedy", CONFIG, workers=2).to_dict()
    own = workers() - others
    again = first | {"previous": first["score"]}
    assert arena.check("greedy", CONFIG, workers=2).to_dict() == again
    assert workers() - others == own and len(own) == 2
    own.pop().kill()
    assert arena.check("greedy", CONFIG, workers=2).to_dict() == again


def test_other_limits_get_other_workers_and_idle_ones_end(monkeypatch):
    others = workers()
    arena.check("greedy", CONFIG, workers=1)
    [first] = workers() - others
    monkeypatch.setattr(kept, "IDLE_SECONDS", 0.01)
    arena.check("greedy", CONFIG | {"limits": {"moves": 5}}, workers=1)
    assert not first.is_alive()
    wait_for(lambda: workers() <= others)


def test_a_script_ends_and_leaves_nothing(own_temp):
    environment, temp = own_temp
    write({"script.py": f"import arena\narena.check('greedy', {CONFIG})"})
    done = subprocess.run([sys.executable, "script.py"], env=environment, capture_output=True, timeout=60)
    assert (done.returncode, done.stderr, list(temp.iterdir())) == (0, b"", [])
    wait_for(lambda: not processes_in(temp))
