"""Keeps workers busy with jobs, through lost workers and Ctrl-C."""

import contextlib
import logging
import math
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from arena.errors import ArenaError
from arena.files import replace_file
from arena.text.language import _
from arena.tournament.interrupts import deferred_interrupt
from arena.tournament.workers.interface import Job, JobResult, WorkerLost, Workers

_POLL_SECONDS = 0.2
_HALT_SECONDS = 0.7
_MOST_LOSSES_IN_A_ROW = 5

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
    lost: list[Job[Any]] = []
    losses_in_a_row = 0

    def submit() -> None:
        while workers.has_room() and (job := lost.pop() if lost else take()):
            workers.submit(job)

    with deferred_interrupt() as interrupted:
        submit()
        while workers.in_flight and not interrupted.is_set() and time.monotonic() < deadline:
            outcomes = workers.collect(_POLL_SECONDS)
            submit()  # before the results are stored, so that no worker waits for that
            if _keep_results(outcomes, keep):
                losses_in_a_row = 0
            if failed := [outcome for outcome in outcomes if outcome.error]:
                losses_in_a_row += 1
                _check_can_go_on(failed, losses_in_a_row)
                lost += [outcome.job for outcome in failed]
            submit()
        if workers.in_flight:
            workers.halt()
            deadline = time.monotonic() + _HALT_SECONDS
            with contextlib.suppress(ArenaError):  # the cluster may be gone too
                while workers.in_flight and (seconds_left := deadline - time.monotonic()) > 0:
                    _keep_results(workers.collect(seconds_left), keep)


def _keep_results(outcomes: list[JobResult], keep: Callable[[Any, Any], None]) -> bool:
    """Keep the results of the jobs that have ended, and return whether there were any."""
    finished = [outcome for outcome in outcomes if outcome.error is None]
    for outcome in finished:
        keep(outcome.job, outcome.result)
    return bool(finished)


def _check_can_go_on(failed: list[JobResult], losses_in_a_row: int) -> None:
    """Only the jobs of a lost worker are tried again, and only a few times."""
    for _job, _result, error in failed:
        if isinstance(error, OSError):
            raise ArenaError(_("A worker failed: {error}. Once that is mended, run again to go on.", error=error))
        if error and not isinstance(error, WorkerLost):
            raise error
    log.warning("a worker was lost; its matches will be played again")
    if losses_in_a_row > _MOST_LOSSES_IN_A_ROW:
        raise ArenaError(
            _(
                "The workers were killed {count} times in a row. The machine may be short of memory: "
                "free some, or use fewer workers, and run it again to go on.",
                count=losses_in_a_row,
            )
        )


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
