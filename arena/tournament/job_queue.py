"""The blocks that are still to be played, dealt out as jobs."""

import itertools
import math
from collections import deque
from collections.abc import Iterator

from arena.tournament.schedule import Block

_FIRST_JOB, _LARGEST_JOB = 24, 512  # in blocks


class JobQueue:
    """Jobs are sized to the workers' pace, so those in flight are neighbours in the schedule and share their bots."""

    def __init__(self, blocks: Iterator[Block], whole_matches: bool) -> None:
        self._upcoming, self._whole_matches = blocks, whole_matches
        self._next: deque[Block] = deque()
        self._pace = _FIRST_JOB

    def take(self, workers: int) -> list[Block]:
        """Empty if nothing is left. Jobs shrink towards the end, so that all workers finish together."""
        shares = 2 * workers
        self._read_ahead(shares * self._pace)
        job = [self._next.popleft() for _ in range(min(self._pace, math.ceil(len(self._next) / shares)))]
        # Leave the next job all the blocks of a passing bot, or two workers would each have to start it.
        while self._next and job[0].other != job[-1].other == self._next[0].other:
            self._next.appendleft(job.pop())
        while self._whole_matches and job and self._read_ahead(1) and self._next[0].match == job[-1].match:
            job.append(self._next.popleft())
        return job

    def settle(self, job: list[Block], played: int) -> None:
        """Take back the blocks that a worker did not get to."""
        self._next.extendleft(reversed(job[played:]))
        pace = max(played, 1) if played < len(job) else max(self._pace, played + played // 4 + 1)
        self._pace = min(pace, _LARGEST_JOB)

    def _read_ahead(self, count: int) -> bool:
        self._next.extend(itertools.islice(self._upcoming, max(0, count - len(self._next))))
        return bool(self._next)
