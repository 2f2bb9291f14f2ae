"""Workers on this machine: a process each, with a pipe that carries one job at a time."""

import contextlib
import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
import types
from collections.abc import Iterator
from logging.handlers import QueueHandler
from multiprocessing import connection
from pathlib import Path
from typing import Any, NamedTuple

from multiprocessing_logging import MultiProcessingHandler

from arena.config.tournament import Limits
from arena.errors import ArenaError
from arena.players.host_script import host_script
from arena.players.player_cache import PlayerCache
from arena.players.process import SandboxSettings
from arena.sandbox.fork_client import ForkServer, ForkServerLost, adopt
from arena.sandbox.spawn import Confinement, fork_server
from arena.sandbox.workspace import clear_workspace, new_workspace
from arena.text.language import _
from arena.tournament.dispatch import log
from arena.tournament.interrupts import STOP_SIGNALS
from arena.tournament.workers.interface import Job, worker_log

MOST_WORKERS = 61 if sys.platform == "win32" else 256
_EXIT_SECONDS = 0.3
_MOST_LOSSES_IN_A_ROW = 5

Pipe = Any  # one end of a `multiprocessing.Pipe`, whose class differs on Windows


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, MOST_WORKERS)


class _Worker(NamedTuple):
    process: multiprocessing.process.BaseProcess
    pipe: Pipe


class _ToRunLog(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        log.handle(record)


class LocalWorkers:
    """The workers start with the first job."""

    guard_warning = ""  # this machine's own is given before any workers are made

    def __init__(self, size: int, limits: Limits, confinement: Confinement) -> None:
        self.size = size
        self.is_halted = False  # and so of no more use, until they are closed
        self._limits = limits
        self._confinement = confinement
        self._workers: list[_Worker] = []
        self._losses_in_a_row = 0
        self.in_flight: dict[Pipe, Job[Any]] = {}  # by their worker's pipe

    def has_room(self) -> bool:
        return len(self.in_flight) < self.size

    def submit(self, job: Job[Any]) -> None:
        if not self._workers:
            self._start()
        pipe = next(worker.pipe for worker in self._workers if worker.pipe not in self.in_flight)
        self.in_flight[pipe] = job
        with contextlib.suppress(OSError):  # `collect` will find that the worker is gone
            pipe.send(job)

    def collect(self, seconds: float) -> list[tuple[Job[Any], Any]]:
        finished = []
        ready: list[Pipe] = connection.wait(self.in_flight, seconds)
        for pipe in ready:
            try:
                result, error = pipe.recv()
            except (EOFError, OSError):
                self._start_again()
                break
            if isinstance(error, OSError):
                raise ArenaError(_("A worker failed: {error}. Once that is mended, run again to go on.", error=error))
            if error:
                raise error
            finished.append((self.in_flight.pop(pipe), result))
            self._losses_in_a_row = 0
        return finished

    def halt(self) -> None:
        if self._workers:
            self._halt_writer.send_bytes(b"halt")
            self.is_halted = True

    def close(self) -> None:
        if not self._workers:
            return
        self.halt()
        for worker in self._workers:
            with contextlib.suppress(OSError):
                worker.pipe.send(None)
        deadline = time.monotonic() + _EXIT_SECONDS
        for worker in self._workers:
            worker.process.join(max(0.0, deadline - time.monotonic()))
            worker.process.kill()
            worker.process.join()
            worker.pipe.close()
        clear_workspace(self._workspace)
        # Closing waits for the queue, and a killed worker may have left that locked.
        was_killed = any(worker.process.exitcode for worker in self._workers)
        # The queue may be closed by the time of the last record, and a Python that is exiting may start no thread.
        with contextlib.suppress(ValueError, RuntimeError):
            closing = threading.Thread(target=self._log.close, daemon=was_killed)
            closing.start()
            if not was_killed:  # its reader would otherwise notice only after 0.2 s, and hold up the exit
                self._log.queue.put(log.makeRecord(log.name, logging.INFO, "", 0, "the workers have ended", (), None))
                closing.join()
        self._workers = []
        self.in_flight = {}
        self.is_halted = False

    def _start_again(self) -> None:
        """If one worker is lost, all are replaced: it may have left the log's queue locked."""
        jobs, was_halted = list(self.in_flight.values()), self.is_halted
        self.close()
        if was_halted:
            return
        log.warning("a worker was lost; its matches will be played again")
        self._losses_in_a_row += 1
        if self._losses_in_a_row > _MOST_LOSSES_IN_A_ROW:
            raise ArenaError(
                _(
                    "The workers were killed {count} times in a row. The machine may be short of memory: "
                    "free some, or use fewer workers, and run it again to go on.",
                    count=self._losses_in_a_row,
                )
            )
        for job in jobs:
            self.submit(job)

    def _start(self) -> None:
        method = multiprocessing.get_start_method()
        # A fork server listens on a socket in the temporary folder, whose path may be too long for one.
        context: Any = multiprocessing.get_context("spawn" if method == "forkserver" else method)
        self._workspace = new_workspace()
        self._log = MultiProcessingHandler("arena-log", _ToRunLog())
        self._halt_reader, self._halt_writer = context.Pipe(duplex=False)
        settings = (self._workspace, self._limits, self._confinement, self._log.queue, self._halt_reader)
        for number, core in enumerate(_own_cores(self.size), 1):
            ours, theirs = context.Pipe()
            with _main_module_hidden(), theirs, _branch_of_fork_server() as branch:
                process = context.Process(
                    target=_work, args=(theirs, branch, core, *settings), name=f"Process-{number}"
                )
                process.start()
            self._workers.append(_Worker(process, ours))


@contextlib.contextmanager
def _branch_of_fork_server() -> Iterator[ForkServer | None]:
    server = fork_server()
    if server is None:
        yield None
        return
    server.script_number(host_script())  # once, for all workers
    branch = server.branch()
    try:
        yield branch
    finally:
        branch.disown()


def _own_cores(workers: int) -> list[int | None]:
    """If the workers take all cores, each keeps to one, with its bots.

    A worker and its bots take turns. Left free, they often wake up on another worker's core, while their own idles.
    """
    if sys.platform == "linux" and len(cores := os.sched_getaffinity(0)) == workers:
        return list(cores)
    return [None] * workers


@contextlib.contextmanager
def _main_module_hidden() -> Iterator[None]:
    """A spawned worker would run the user's script again, unless it had a `__main__` guard."""
    main = sys.modules["__main__"]
    sys.modules["__main__"] = types.ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


def _work(
    pipe: Pipe,
    branch: ForkServer | None,
    core: int | None,
    workspace: Path,
    limits: Limits,
    confinement: Confinement,
    log_queue: Any,
    halt: Pipe,
) -> None:
    if branch:
        adopt(branch)
    if sys.platform == "linux" and branch and core is not None:
        with contextlib.suppress(OSError):  # a container may forbid it
            os.sched_setaffinity(0, [core])
            os.sched_setaffinity(branch.pid, [core])
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)  # the main process decides how to stop
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    worker_log.handlers = [QueueHandler(log_queue)]
    player_cache = PlayerCache(SandboxSettings(workspace, limits, confinement))
    watcher = threading.Thread(target=_watch_main_process, args=(player_cache.sandbox, halt), daemon=True)
    watcher.start()
    try:
        while (job := pipe.recv()) is not None:
            pipe.send(_attempt(job, player_cache))
    except (EOFError, OSError):
        watcher.join()  # the main process is gone, and the watcher clears up


def _attempt(job: Job[Any], player_cache: PlayerCache) -> tuple[Any, Exception | None]:
    try:
        return job.run(player_cache), None
    except ForkServerLost:
        os._exit(1)  # its bots are gone, so this worker is replaced like any lost one
    except Exception as error:
        error.add_note(traceback.format_exc())  # a traceback does not survive pickling
        return None, error


def _watch_main_process(sandbox: SandboxSettings, halt: Pipe) -> None:
    parent = multiprocessing.parent_process()
    assert parent
    connection.wait([parent.sentinel, halt])
    sandbox.halt.set()
    parent.join()
    clear_workspace(sandbox.workspace)
    os._exit(1)
