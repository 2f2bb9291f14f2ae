"""The blocks that are still to be played, dealt out as jobs."""

import math
from collections import deque
from collections.abc import Iterator

from arena.tournament.schedule import Series

_JOB_SERIES = 64  # smaller tiles of one rule set are joined up to this size
_SHORTEST_JOB_SECONDS = 0.4  # less would go mostly to starting and loading bots


class JobQueue:
    """A job is a tile. A worker plays as much of it as fits in a short time, and the rest comes back here."""

    def __init__(self, tiles: Iterator[list[Series]]) -> None:
        self._upcoming = tiles
        self._ready: deque[list[Series]] = deque()
        self._games_a_second = 0.0  # in the latest job

    def take(self, workers: int) -> list[Series]:
        """Take the next job, if any is left. Jobs shrink towards the end, so that all workers finish together."""
        shares = 2 * workers if workers > 1 else 1
        self._read_ahead(2 * shares)
        if not self._ready:
            return []
        share = sum(map(len, self._ready)) / shares
        job = self._ready.popleft()
        least = _SHORTEST_JOB_SECONDS * self._games_a_second / sum(block.slice.size for block in job[0])
        most = math.ceil(max(share, least))
        self.give_back(job[most:])
        return job[:most]

    def give_back(self, unplayed: list[Series]) -> None:
        if unplayed:
            self._ready.appendleft(unplayed)

    def note_pace(self, games: int, seconds: float) -> None:
        self._games_a_second = games / seconds if seconds else 0.0

    def _read_ahead(self, jobs: int) -> None:
        while len(self._ready) <= jobs and (tile := next(self._upcoming, None)):
            if self._ready and _fit_together(self._ready[-1], tile):
                self._ready[-1] += tile
            else:
                self._ready.append(tile)


def _fit_together(job: list[Series], tile: list[Series]) -> bool:
    same_rules = job[0][0].slice.rules_name == tile[0][0].slice.rules_name
    return same_rules and len(job) + len(tile) <= _JOB_SERIES
