"""Keeps workers busy with jobs until they are done, the time is up, or Ctrl-C is pressed."""

import contextlib
import logging
import math
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from arena.errors import ArenaError
from arena.files import replace_file
from arena.tournament.interrupts import deferred_interrupt
from arena.tournament.workers.interface import Job, Workers

_POLL_SECONDS = 0.2
_HALT_SECONDS = 0.7

log = logging.getLogger("arena.run")
log.addHandler(logging.NullHandler())  # outside a run, its records go nowhere
log.propagate = False
log.setLevel(logging.INFO)


def run_jobs(
    workers: Workers, take: Callable[[], Job[Any] | None], keep: Callable[[Any, Any], None], seconds: float = math.inf
) -> None:
    """Call `keep` with each job and its result, in the order in which they finish.

    `take` gives the next job, or None. It is asked again after each `keep`, which may have added work. Once the time
    is up, what the workers have in hand is kept. So it is on Ctrl-C, which then raises `KeyboardInterrupt`.
    """
    deadline = time.monotonic() + seconds

    def submit() -> None:
        while workers.has_room() and (job := take()):
            workers.submit(job)

    with deferred_interrupt() as interrupted:
        submit()
        while workers.in_flight and not interrupted.is_set() and time.monotonic() < deadline:
            finished = workers.collect(_POLL_SECONDS)
            submit()  # before the results are stored, so that no worker waits for that
            for job, result in finished:
                keep(job, result)
            submit()
        if workers.in_flight:
            workers.halt()
            deadline = time.monotonic() + _HALT_SECONDS
            with contextlib.suppress(ArenaError):  # the cluster may be gone too
                while workers.in_flight and (seconds_left := deadline - time.monotonic()) > 0:
                    for job, result in workers.collect(seconds_left):
                        keep(job, result)


class _LogFile(logging.FileHandler):
    def handleError(self, record: logging.LogRecord) -> None:
        """A full disk is reported once, by the store, and not with a traceback for each record."""


@contextlib.contextmanager
def run_log(path: Path, workers: Workers) -> Iterator[None]:
    """The log holds the latest run only, so that nightly runs do not grow it. The workers are closed at its end."""
    replace_file(path, "")
    handler = _LogFile(path, encoding="utf-8")
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(processName)s: %(message)s"))
    log.addHandler(handler)
    try:
        with contextlib.closing(workers):  # their last records arrive by then
            yield
    finally:
        log.removeHandler(handler)
        with contextlib.suppress(OSError):
            handler.close()
