"""A pool of child processes that do the site's computing, so that the server can time it, weigh it and stop it.

A job starts in one of a few quick places. If it runs on, it moves to a slow place and a new child takes the quick one,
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
        self._turn = threading.Lock()  # callers queue here, so that a newcomer cannot take the child that one waits for
        self._changed = threading.Condition()  # guards the rest
        self._quick: set[_MeteredChild] = set()  # starting, idle or in a quick job
        self._slow: set[_MeteredChild] = set()
        self._idle: list[_MeteredChild] = []  # the next to be used comes last

    def start(self) -> None:
        """Have a child for each quick place. Without this they start when they are needed."""
        for _place in range(self._budget.quick_places):
            self._fill_a_place()

    def close(self) -> None:
        with self._changed:
            children = self._quick | self._slow
            self._quick, self._slow, self._idle = set(), set(), []
        for child in children:
            child.interrupt()
        for child in children:
            child.stop()

    def call(
        self, job: Callable[[], Result], topic: Hashable = None, is_abandoned: Callable[[], bool] | None = None
    ) -> Result:
        """Do a job as `Child` does. A child that has had its topic is preferred, for what it has cached."""
        child = self._take(topic)
        try:
            self._watch(child, job, is_abandoned)
        except BaseException:
            self._discard(child)
            raise
        try:
            result = child.result()
        except CutShort as error:
            self._discard(child)
            raise OverBudget(error.text) from None
        except Exception:  # the job's own
            self._give_back(child)
            raise
        self._give_back(child)
        return cast(Result, result)

    def _watch(self, child: _MeteredChild, job: Callable[[], object], is_abandoned: Callable[[], bool] | None) -> None:
        """Return when the job is done, or raise why it must be stopped."""
        budget = self._budget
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
            if seconds > budget.quick_seconds:
                self._move_to_a_slow_place(child)

    def _move_to_a_slow_place(self, child: _MeteredChild) -> None:
        with self._changed:
            if child not in self._quick:
                return
            if len(self._slow) >= self._budget.slow_places:
                raise Busy
            self._quick.remove(child)
            self._slow.add(child)
            self._fill_a_place()

    def _take(self, topic: Hashable) -> _MeteredChild:
        with self._turn, self._changed:
            for child in [child for child in self._idle if not child.is_alive()]:
                self._idle.remove(child)
                self._discard(child)
            if not self._idle:
                self._fill_a_place()
                self._changed.wait_for(lambda: self._idle)
            with_topic = [child for child in self._idle if topic in child.topics]
            child = with_topic[-1] if with_topic else self._idle[-1]
            self._idle.remove(child)
        if topic not in child.topics:
            child.topics.append(topic)
        return child

    def _give_back(self, child: _MeteredChild) -> None:
        if child.megabytes() > self._budget.megabytes / 2:  # its caches must not count against the next job
            self._discard(child)
            return
        with self._changed:
            if child in self._slow:  # it is one too many now, but what it has worked out is likely to be wanted again
                self._slow.remove(child)
                self._quick.add(child)
                self._idle.append(child)
                self._changed.notify()
            else:
                self._make_idle(child)

    def _make_idle(self, child: _MeteredChild) -> None:
        with self._changed:
            if child not in self._quick:  # the pool was closed meanwhile
                return
            self._idle.append(child)
            if len(self._quick) > self._budget.quick_places:
                spare = min(self._idle, key=lambda idle: idle.longest_job)
                self._idle.remove(spare)
                self._quick.remove(spare)
                spare.stop()
            self._changed.notify()

    def _discard(self, child: _MeteredChild) -> None:
        child.stop()
        with self._changed:
            self._slow.discard(child)
            if child in self._quick:
                self._quick.remove(child)
                self._fill_a_place()

    def _fill_a_place(self) -> None:
        with self._changed:
            if len(self._quick) < self._budget.quick_places:
                child = _MeteredChild(self._module)
                self._quick.add(child)
                threading.Thread(target=self._await_start, args=(child,), daemon=True).start()

    def _await_start(self, child: _MeteredChild) -> None:
        child.begin(os.getpid)  # it answers once it has imported its module
        with contextlib.suppress(CutShort):  # its first job will tell of that
            child.result()
        self._make_idle(child)
