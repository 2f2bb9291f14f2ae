"""Workers on this machine."""

import contextlib
import logging
import multiprocessing
import os
import signal
import sys
import threading
import types
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from logging.handlers import QueueHandler
from multiprocessing import connection
from pathlib import Path
from typing import Any

from multiprocessing_logging import MultiProcessingHandler

from arena.config.tournament import Limits
from arena.players.player_cache import PlayerCache
from arena.players.process import SandboxSettings
from arena.sandbox.spawn import Confinement
from arena.sandbox.workspace import clear_workspace, new_workspace
from arena.store.records import BlockResult
from arena.tournament import jobs
from arena.tournament.workers.interface import log_file

MOST_WORKERS = 61 if sys.platform == "win32" else 256

_player_cache: PlayerCache  # of this process, if it is a worker


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, MOST_WORKERS)


class LocalWorkers:
    guard_warning = ""  # this machine's own is given before any crew is made

    def __init__(self, size: int, limits: Limits, confinement: Confinement) -> None:
        self.size, self._terms = size, (limits, confinement)
        self._pool: ProcessPoolExecutor | None = None

    def log_to(self, path: Path) -> None:
        self._log_path = path

    def submit(self, job: jobs.Job) -> "Future[list[BlockResult]]":
        with _main_module_hidden():
            return (self._pool or self._start()).submit(_play, job)

    def is_broken(self) -> bool:
        return any(not worker.is_alive() for worker in self._workers())

    def mend(self) -> None:
        self.close()

    def halt(self) -> None:
        if self._pool:
            self._halt_writer.send_bytes(b"halt")

    def close(self) -> None:
        if not self._pool:
            return
        pool: Any = self._pool
        workers, results, intact = self._workers(), pool._result_queue, not self.is_broken()
        self.halt()
        pool.shutdown(wait=False, cancel_futures=True)
        for worker in workers:
            worker.join(0.3 if intact else 0)
            intact = intact and worker.exitcode == 0
            worker.kill()
        # A worker that was killed while it sent a result would leave the pool's thread waiting for the rest.
        results._writer.close()
        clear_workspace(self._workspace)
        # Closing waits for the queue, and a killed worker may have left that locked.
        threading.Thread(target=self._log.close, daemon=not intact).start()
        self._pool = None

    def _start(self) -> ProcessPoolExecutor:
        self._workspace = new_workspace()
        self._log = MultiProcessingHandler("arena-log", log_file(self._log_path))
        self._halt_reader, self._halt_writer = multiprocessing.Pipe(duplex=False)
        setup = (self._workspace, *self._terms, self._log.queue, self._halt_reader)
        self._pool = ProcessPoolExecutor(self.size, initializer=_start_worker, initargs=setup)
        return self._pool

    def _workers(self) -> list[multiprocessing.Process]:
        return list((getattr(self._pool, "_processes", None) or {}).values())


@contextlib.contextmanager
def _main_module_hidden() -> Iterator[None]:
    """A spawned worker would run the user's script again, unless it had a `__main__` guard."""
    main = sys.modules["__main__"]
    sys.modules["__main__"] = types.ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


def _start_worker(workspace: Path, limits: Limits, confinement: Confinement, log_queue: Any, halt: Any) -> None:
    global _player_cache
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process decides how to stop
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    _player_cache = PlayerCache(SandboxSettings(workspace, limits, confinement))
    jobs.log.handlers, jobs.log.propagate = [QueueHandler(log_queue)], False
    jobs.log.setLevel(logging.INFO)
    threading.Thread(target=_watch, args=(_player_cache.sandbox, halt), daemon=True).start()


def _watch(sandbox: SandboxSettings, halt: Any) -> None:
    parent = multiprocessing.parent_process()
    assert parent
    connection.wait([parent.sentinel, halt])
    sandbox.halt.set()
    parent.join()
    clear_workspace(sandbox.workspace)
    os._exit(1)


def _play(job: jobs.Job) -> list[BlockResult]:
    return jobs.play_job(job, _player_cache)
