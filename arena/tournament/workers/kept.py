"""Keeps local workers for a moment between calls, with their bots loaded. A notebook checks a bot again and again."""

import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import repeat
from multiprocessing.util import Finalize
from pathlib import Path
from typing import NamedTuple

from arena.entries.bot import Bot
from arena.game.limits import Limits
from arena.players.player_cache import PlayerCache
from arena.sandbox.spawn import Confinement
from arena.tournament.dispatch import run_jobs
from arena.tournament.workers.local import LocalWorkers

IDLE_SECONDS = 10.0  # short, since a fork holds on to its parent's memory and open files

_BEFORE_QUEUES_CLOSE = 20  # as a priority at the exit, where multiprocessing would otherwise wait for the workers


class _Idle(NamedTuple):
    setting: object
    workers: LocalWorkers
    timer: threading.Timer
    closer: "Finalize[None]"


_idle: dict[int, _Idle] = {}  # by process id, since a fork must leave its parent's alone. Whoever pops one owns it


@contextmanager
def kept_workers(size: int, limits: Limits, confinement: Confinement, visitor: Bot) -> Iterator[LocalWorkers]:
    """The workers of the call before, if new ones would be no different. They keep nothing of the `visitor`."""
    setting = (size, limits, confinement, Path.cwd(), dict(os.environ))
    workers = _take(setting) or LocalWorkers(size, limits, confinement)
    with ExitStack() as unless_kept:
        unless_kept.callback(workers.close)
        yield workers
        if workers.is_halted:
            return
        # All are idle, so each gets one.
        run_jobs(workers, partial(next, repeat(_ForgetJob(visitor), size), None), lambda _job, _result: None)
        unless_kept.pop_all()
    timer = threading.Timer(IDLE_SECONDS, close_kept_workers)
    timer.daemon = True
    idle = _Idle(setting, workers, timer, Finalize(None, workers.close, exitpriority=_BEFORE_QUEUES_CLOSE))
    if _idle.setdefault(os.getpid(), idle) is idle:
        timer.start()
    else:  # another thread has left its own
        idle.closer()


@dataclass(frozen=True)
class _ForgetJob:
    bot: Bot

    def run(self, player_cache: PlayerCache) -> None:
        player_cache.forget(self.bot)


def close_kept_workers() -> None:
    _take(setting=None)


def _take(setting: object) -> LocalWorkers | None:
    """Take the idle workers. Any that were made for another setting are closed."""
    idle = _idle.pop(os.getpid(), None)
    if idle is None:
        return None
    idle.timer.cancel()
    if idle.setting != setting:
        idle.closer()
        return None
    idle.closer.cancel()
    return idle.workers
