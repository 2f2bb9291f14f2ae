"""Whatever stops the making of a store, the next run goes on."""

import os
from pathlib import Path

import pytest

import arena
from arena.store import database
from arena.store.schema import LatestRun

from helpers import posix_only


def has_failed_in_a_child(prepare):
    pid = os.fork()
    if pid == 0:
        try:
            prepare()
            with database.connect(Path(), create=True):
                os._exit(0)
        finally:
            os._exit(1)
    return os.waitpid(pid, 0)[1] != 0


def assert_that_a_run_can_go_on():
    with pytest.raises(arena.ArenaError, match="has not finished"):
        arena.load(".")
    with database.connect(Path(), create=True) as connection:
        assert LatestRun.read(connection).runs == 0


@posix_only
@pytest.mark.parametrize(("owner", "step"), [(database, "create_tables"), (LatestRun, "write")])
def test_a_kill(owner, step):
    assert has_failed_in_a_child(lambda: setattr(owner, step, lambda *_: os._exit(9)))
    assert_that_a_run_can_go_on()


@posix_only
@pytest.mark.parametrize("room", [0, 100, 4096, 16_384, 20_000, 50_000, 120_000])
def test_a_full_disk(room):
    import resource

    assert has_failed_in_a_child(lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    assert_that_a_run_can_go_on()
