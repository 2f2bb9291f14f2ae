"""What the dispatcher needs of a group of workers."""

import logging
from concurrent.futures import Future
from pathlib import Path
from typing import Protocol

from arena.store.records import BlockResult
from arena.tournament.jobs import Job


class Workers(Protocol):
    size: int
    guard_warning: str

    def log_to(self, path: Path) -> None: ...

    def submit(self, job: Job) -> "Future[list[BlockResult]]": ...

    def is_broken(self) -> bool:
        """Was a worker lost in a way that leaves the jobs in flight without an answer?"""

    def mend(self) -> None: ...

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
