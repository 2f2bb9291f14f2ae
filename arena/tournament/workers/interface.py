"""What the dispatcher needs of a group of workers, and what they need of a job."""

import logging
from typing import Any, Protocol, TypeVar

from arena.players.player_cache import PlayerCache

Result = TypeVar("Result", covariant=True)

worker_log = logging.getLogger("arena.worker")  # reaches the run's log from any worker
worker_log.propagate = False
worker_log.setLevel(logging.INFO)


class Job(Protocol[Result]):
    """A job and its result travel by pickle. It may be run again, if its worker is lost."""

    def run(self, player_cache: PlayerCache) -> Result: ...


class Workers(Protocol):
    size: int
    guard_warning: str
    in_flight: dict[Any, Job[Any]]  # the jobs that have been submitted and not collected

    def has_room(self) -> bool:
        """May another job be submitted?"""

    def submit(self, job: Job[Any]) -> None: ...

    def collect(self, seconds: float) -> list[tuple[Job[Any], Any]]:
        """The jobs that have ended, with their results. If none has, wait this long for one.

        A job's error is raised here. A lost worker's jobs are given to others, and stay in flight.
        """

    def halt(self) -> None:
        """Ask the jobs in flight to return what they have."""

    def close(self) -> None: ...
