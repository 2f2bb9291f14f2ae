"""Keeps workers busy with jobs, through lost workers and Ctrl-C."""

import contextlib
import logging
import math
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, Generic, TypeVar, cast

from arena.errors import ArenaError
from arena.files import replace_file
from arena.text.language import _
from arena.tournament.interrupts import deferred_interrupt
from arena.tournament.workers.interface import Job, JobResult, WorkerLost, Workers, log_file

_POLL_SECONDS = 0.2
_HALT_SECONDS = 0.7
_MOST_LOSSES_IN_A_ROW = 5

SomeJob = TypeVar("SomeJob", bound=Job[Any])

log = logging.getLogger("arena.run")


def run_jobs(workers: Workers, jobs: Iterable[SomeJob], keep: Callable[[SomeJob, Any], None]) -> None:
    """Call `keep` with each job and its result, in the order in which they finish."""
    upcoming = iter(jobs)
    Dispatcher(workers, lambda: next(upcoming, None), keep).run()


class Dispatcher(Generic[SomeJob]):
    """`take` gives the next job, or None. It is asked again after each `keep`, which may have added work."""

    def __init__(
        self, workers: Workers, take: Callable[[], SomeJob | None], keep: Callable[[SomeJob, Any], None]
    ) -> None:
        self._workers = workers
        self._take = take
        self._keep = keep
        self._in_flight = 0
        self._lost_jobs: list[SomeJob] = []
        self._losses_in_a_row = 0

    def run(self, seconds: float = math.inf) -> None:
        """Once the time is up, keep what the workers have in hand. On Ctrl-C too, and raise `KeyboardInterrupt`."""
        deadline = time.monotonic() + seconds
        with deferred_interrupt() as interrupted:
            self._submit()
            while self._in_flight and not interrupted.is_set() and time.monotonic() < deadline:
                outcomes = self._collect(_POLL_SECONDS)
                self._submit()  # before the results are stored, so that no worker waits for that
                self._settle(outcomes)
                self._submit()
            if self._in_flight:
                self._halt()

    def _submit(self) -> None:
        while self._workers.has_room():
            job = self._lost_jobs.pop() if self._lost_jobs else self._take()
            if job is None:
                return
            self._workers.submit(job)
            self._in_flight += 1

    def _collect(self, seconds: float) -> list[JobResult]:
        outcomes = self._workers.collect(seconds)
        self._in_flight -= len(outcomes)
        return outcomes

    def _settle(self, outcomes: list[JobResult]) -> None:
        self._keep_results(outcomes)
        failed = [outcome for outcome in outcomes if outcome.error]
        for job, _result, error in failed:
            if isinstance(error, WorkerLost):
                self._lost_jobs.append(cast(SomeJob, job))
            elif isinstance(error, OSError):
                raise ArenaError(_("A worker failed: {error}. Once that is mended, run again to go on.", error=error))
            elif error:
                raise error
        if failed:
            self._count_loss()

    def _keep_results(self, outcomes: list[JobResult]) -> None:
        for outcome in outcomes:
            if outcome.error is None:
                self._keep(cast(SomeJob, outcome.job), outcome.result)
                self._losses_in_a_row = 0

    def _count_loss(self) -> None:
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

    def _halt(self) -> None:
        self._workers.halt()
        deadline = time.monotonic() + _HALT_SECONDS
        with contextlib.suppress(ArenaError):  # the cluster may be gone too
            while self._in_flight and (seconds := deadline - time.monotonic()) > 0:
                self._keep_results(self._collect(seconds))


@contextlib.contextmanager
def run_log(path: Path, workers: Workers) -> Iterator[None]:
    """The log holds the latest run only, so that nightly runs do not grow it."""
    replace_file(path, "")
    workers.log_to(path)
    handler = log_file(path)
    log.handlers = [handler]
    log.propagate = False
    log.setLevel(logging.INFO)
    try:
        yield
    finally:
        log.handlers = []
        with contextlib.suppress(OSError):
            handler.close()
