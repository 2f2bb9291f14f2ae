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


_Owner = tuple[str, int]  # a run's id and a thread

_caches: dict[_Owner, PlayerCache] = {}
_timers: dict[_Owner, threading.Timer] = {}  # for the idle caches, which are cleared away if their run falls silent
_lock = threading.Lock()


def perform(job: Job[Any], run: ClusterRun) -> tuple[Any, list[logging.LogRecord]]:
    """The job's result, and what it logged."""
    from distributed import get_worker

    # A worker may have joined since the run began.
    address = get_worker().address
    check_version(VERSION, run.version, address)
    with _lock:
        check_guards(run.confinement)

    with _player_cache(run) as player_cache, _log_of_this_thread() as records:
        result = job.run(player_cache)
    for record in records:
        record.processName = address
    return result, records


def release(run_id: str) -> None:
    """Stop the run's jobs on this worker, and clear its players away."""
    for owner, player_cache in list(_caches.items()):
        if owner[0] == run_id:
            player_cache.sandbox.halt.set()
            _clear_if_idle(owner)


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
    owner = run.id, threading.get_ident()
    with _lock:
        if owner in _timers:
            _timers.pop(owner).cancel()
        else:
            _caches[owner] = PlayerCache(SandboxSettings(new_workspace(), run.limits, run.confinement))
    try:
        yield _caches[owner]
    finally:
        with _lock:
            seconds = 0 if _caches[owner].sandbox.halt.is_set() else _IDLE_SECONDS
            _timers[owner] = threading.Timer(seconds, _clear_if_idle, [owner])
            _timers[owner].daemon = True
            _timers[owner].start()


def _clear_if_idle(owner: _Owner) -> None:
    with _lock:
        if owner not in _timers:
            return
        _timers.pop(owner).cancel()
        player_cache = _caches.pop(owner)
    player_cache.close()
    clear_workspace(player_cache.sandbox.workspace)


@contextmanager
def _log_of_this_thread() -> Iterator[list[logging.LogRecord]]:
    thread = threading.get_ident()
    handler = BufferingHandler(capacity=10**9)
    handler.addFilter(lambda record: record.thread == thread)
    worker_log.addHandler(handler)
    try:
        yield handler.buffer
    finally:
        worker_log.removeHandler(handler)
