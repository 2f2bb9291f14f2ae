"""A pool of child processes that do the site's computing, so that the server can time it, weigh it and stop it.

A job starts in one of a few quick places. If it runs on, it moves to a slow place and frees the quick one,
so quick jobs never wait for slow ones. The budget is of processor time, which a busy machine does not use up faster.
"""

import contextlib
import os
import threading
import time
from collections import deque
from collections.abc import Callable, Hashable
from typing import TypeVar, cast

import psutil

from arena.background.budget import Budget, Busy, OverBudget
from arena.background.child import Child, CutShort

Result = TypeVar("Result")

_LOOK_SECONDS = 0.05
_WALL_CLOCK_FACTOR = 10  # for a job that waits, and so uses no processor time
_TOPICS_REMEMBERED = 16


class _MeteredChild(Child):
    def __init__(self, module: str) -> None:
        super().__init__(module)
        self.topics: deque[Hashable] = deque(maxlen=_TOPICS_REMEMBERED)
        self.longest_job = 0.0  # in seconds, which tells what its caches are worth
        self._meter = psutil.Process(self.pid)

    def megabytes(self) -> float:
        with contextlib.suppress(psutil.NoSuchProcess):
            return self._meter.memory_info().rss / 2**20
        return 0

    def seconds(self) -> float:
        with contextlib.suppress(psutil.NoSuchProcess):
            times = self._meter.cpu_times()
            return times.user + times.system
        return 0


class Children:
    def __init__(self, module: str, budget: Budget) -> None:
        """Each child imports `module` before it gets a job."""
        self._module = module
        self._budget = budget
        self._turn = threading.Lock()  # callers queue here, so that a newcomer cannot take the place that one waits for
        self._quick_places = threading.Semaphore(budget.quick_places)
        self._slow_places = threading.Semaphore(budget.slow_places)
        self._lock = threading.Lock()  # guards the rest
        self._all: set[_MeteredChild] = set()
        self._idle: list[_MeteredChild] = []  # the next to be used comes last

    def start(self) -> None:
        """Have a child for each quick place. Without this they start when they are needed."""
        for _place in range(self._budget.quick_places):
            self._give_back(self._new_child())

    def close(self) -> None:
        with self._lock:
            children, self._all, self._idle = self._all, set(), []
        for child in children:
            child.interrupt()
        for child in children:
            child.stop()

    def call(
        self, job: Callable[[], Result], topic: Hashable = None, is_abandoned: Callable[[], bool] | None = None
    ) -> Result:
        """Do a job as `Child` does. A child that has had its topic is preferred, for what it has cached."""
        with contextlib.ExitStack() as place:
            with self._turn:
                place.enter_context(self._quick_places)
            child = self._take(topic)
            try:
                self._watch(child, job, place, is_abandoned)
            except BaseException:
                self._discard(child)
                raise
            try:
                return cast(Result, child.result())
            except CutShort as error:
                self._discard(child)
                raise OverBudget(error.text) from None
            finally:
                self._give_back(child)

    def _watch(
        self,
        child: _MeteredChild,
        job: Callable[[], object],
        place: contextlib.ExitStack,
        is_abandoned: Callable[[], bool] | None,
    ) -> None:
        """Return when the job is done, or raise why it must be stopped. Closing `place` frees the job's place."""
        budget, is_quick = self._budget, True
        child.begin(os.getpid)  # a new child answers once it has imported its module, which is not the job's time
        with contextlib.suppress(CutShort):  # the job's result will tell of that
            child.result()
        began, seconds_before = time.monotonic(), child.seconds()
        child.begin(job)
        while not child.is_done(_LOOK_SECONDS):
            waited, seconds = time.monotonic() - began, child.seconds() - seconds_before
            child.longest_job = max(child.longest_job, seconds)
            if seconds > budget.seconds or waited > _WALL_CLOCK_FACTOR * budget.seconds:
                raise budget.out_of_time()
            if child.megabytes() > budget.megabytes:
                raise budget.out_of_memory()
            if waited > budget.patience_seconds and is_abandoned and is_abandoned():
                raise Busy
            if is_quick and seconds > budget.quick_seconds:
                if not self._slow_places.acquire(blocking=False):
                    raise Busy
                place.close()
                place.callback(self._slow_places.release)
                is_quick = False

    def _take(self, topic: Hashable) -> _MeteredChild:
        with self._lock:
            alive = [child for child in self._idle if child.is_alive()]
            self._all -= set(self._idle) - set(alive)
            preferred = [child for child in alive if topic in child.topics] or alive
            child = preferred[-1] if preferred else None
            self._idle = [other for other in alive if other is not child]
        child = child or self._new_child()
        if topic not in child.topics:
            child.topics.append(topic)
        return child

    def _new_child(self) -> _MeteredChild:
        child = _MeteredChild(self._module)
        with self._lock:
            self._all.add(child)
        return child

    def _give_back(self, child: _MeteredChild) -> None:
        if child.megabytes() > self._budget.megabytes / 2:  # its caches must not count against the next job
            self._discard(child)
        with self._lock:
            if child in self._all:
                self._idle.append(child)
            if len(self._idle) <= self._budget.quick_places:
                return
            spare = min(self._idle, key=lambda idle: idle.longest_job)
            self._idle.remove(spare)
        self._discard(spare)

    def _discard(self, child: _MeteredChild) -> None:
        with self._lock:
            self._all.discard(child)
        child.stop()
