"""What the dispatcher needs of a group of workers, and what they need of a job."""

import logging
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeVar

from arena.players.player_cache import PlayerCache

Result = TypeVar("Result", covariant=True)

worker_log = logging.getLogger("arena.worker")  # reaches the run's log from any worker


class Job(Protocol[Result]):
    """A job and its result travel by pickle. It may be run again, if its worker is lost."""

    def run(self, player_cache: PlayerCache) -> Result: ...


class WorkerLost(Exception):
    """The job has no result, through no fault of its own."""


class JobResult(NamedTuple):
    job: Job[Any]
    result: Any = None
    error: BaseException | None = None


class Workers(Protocol):
    size: int
    guard_warning: str
    in_flight: dict[Any, Job[Any]]  # the jobs that have been submitted and not collected

    def log_to(self, path: Path) -> None: ...

    def has_room(self) -> bool:
        """May another job be submitted?"""

    def submit(self, job: Job[Any]) -> None: ...

    def collect(self, seconds: float) -> list[JobResult]:
        """The jobs that have ended. If none has, wait this long for one."""

    def halt(self) -> None:
        """Ask the jobs in flight to return what they have."""

    def close(self) -> None: ...


class _LogFile(logging.FileHandler):
    def handleError(self, record: logging.LogRecord) -> None:
        """A full disk is reported once, by the store, and not with a traceback for each record."""


def log_file(path: Path) -> logging.Handler:
    handler = _LogFile(path, encoding="utf-8")
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(processName)s: %(message)s"))
    return handler
