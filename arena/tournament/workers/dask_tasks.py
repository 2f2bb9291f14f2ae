"""What runs inside a Dask worker."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from logging.handlers import BufferingHandler
from typing import Any, NamedTuple

from arena.config.tournament import Limits
from arena.errors import ArenaError
from arena.players.player_cache import PlayerCache
from arena.players.process import SandboxSettings
from arena.sandbox.self_test import check_guards
from arena.sandbox.spawn import Confinement
from arena.sandbox.workspace import clear_workspace, new_workspace
from arena.text.language import _
from arena.tournament.workers.interface import Job, worker_log
from arena.version import VERSION

_IDLE_SECONDS = 30


class ClusterRun(NamedTuple):
    id: str
    limits: Limits
    confinement: Confinement
    version: str


class Task:
    """A plain class, which keeps Dask from searching a job's thousands of values for futures."""

    def __init__(self, job: Job[Any], run: ClusterRun) -> None:
        self.job = job
        self.run = run


class _KeptPlayers:
    """The players of one worker thread in one run. They are cleared away when the run ends or falls silent."""

    def __init__(self, run: ClusterRun) -> None:
        self.key = (run.id, threading.get_ident())
        self.cache = PlayerCache(SandboxSettings(new_workspace(), run.limits, run.confinement))
        self.timer: threading.Timer | None = None  # None while a job is using them

    def clear_if_idle(self) -> None:
        with _lock:
            if self.timer is None or _kept.get(self.key) is not self:
                return
            self.timer.cancel()
            del _kept[self.key]
        self.cache.close()
        clear_workspace(self.cache.sandbox.workspace)


_kept: dict[tuple[str, int], _KeptPlayers] = {}  # by run and thread
_lock = threading.Lock()


def perform(task: Task) -> tuple[Any, list[logging.LogRecord]]:
    """The job's result, and what it logged."""
    from distributed import get_worker

    # A worker may have joined since the run began.
    address = get_worker().address
    check_version(VERSION, task.run.version, address)
    with _lock:
        check_guards(task.run.confinement)

    with _player_cache(task.run) as player_cache, _log_of_this_thread() as records:
        result = task.job.run(player_cache)
    for record in records:
        record.processName = address
    return result, records


def release(run_id: str) -> None:
    """Stop the run's jobs on this worker, and clear its players away."""
    for (owner, _thread), players in list(_kept.items()):
        if owner == run_id:
            players.cache.sandbox.halt.set()
            players.clear_if_idle()


def check_version(found: object, wanted: str, worker: str) -> None:
    if found == wanted:
        return
    if isinstance(found, str):
        message = _(
            "The worker {worker} has version {found} of Arena, and this is version {wanted}. "
            "Install the same one on both.",
            worker=worker,
            found=found,
            wanted=wanted,
        )
    else:
        message = _(
            "The worker {worker} has no Arena installed, and this is version {wanted}. Install the same one on both.",
            worker=worker,
            wanted=wanted,
        )
    raise ArenaError(message)


@contextmanager
def _player_cache(run: ClusterRun) -> Iterator[PlayerCache]:
    with _lock:
        players = _kept.get((run.id, threading.get_ident())) or _KeptPlayers(run)
        _kept[players.key] = players
        if players.timer:
            players.timer.cancel()
        players.timer = None
    try:
        yield players.cache
    finally:
        with _lock:
            seconds = 0 if players.cache.sandbox.halt.is_set() else _IDLE_SECONDS
            players.timer = threading.Timer(seconds, players.clear_if_idle)
            players.timer.daemon = True
            players.timer.start()


@contextmanager
def _log_of_this_thread() -> Iterator[list[logging.LogRecord]]:
    thread = threading.get_ident()
    handler = BufferingHandler(capacity=10**9)
    handler.addFilter(lambda record: record.thread == thread)
    worker_log.setLevel(logging.INFO)
    worker_log.propagate = False
    worker_log.addHandler(handler)
    try:
        yield handler.buffer
    finally:
        worker_log.removeHandler(handler)
