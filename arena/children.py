"""Child processes that do the workbench's computing, so that the server can time it, weigh it and stop it.

A job starts in one of a few quick places. If it runs on, it moves to a slow place and a new child takes the quick one,
so quick jobs never wait for slow ones. The budget is of processor time, which a busy machine does not use up faster.
"""

import contextlib
import importlib
import multiprocessing
import os
import signal
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, TypeVar, cast

import psutil

from arena.errors import ArenaError
from arena.text.language import _, language, speaking

Result = TypeVar("Result")

_LOOK_SECONDS = 0.05
_WALL_CLOCK_FACTOR = 10  # for a job that waits, and so uses no processor time
_TOPICS_REMEMBERED = 16


@dataclass(frozen=True)
class Budget:
    seconds: float = 10
    megabytes: int = 500
    quick_seconds: float = 0.3
    quick_places: int = 4
    slow_places: int = 6


class OverBudget(Exception):
    """The job was stopped, and would be again."""


class Busy(Exception):
    """The job was stopped, because every slow place is taken or nobody waits for it."""

    def __str__(self) -> str:
        return _("The server is working on several large games. Try again in a few seconds.")


class Children:
    def __init__(self, module: str, budget: Budget) -> None:
        """Each child imports `module` before it gets a job."""
        self._module = module
        self._budget = budget
        self._slow_places = threading.Semaphore(budget.slow_places)
        self._turn = threading.Lock()  # callers queue here, so that a newcomer cannot take the child that one waits for
        self._changed = threading.Condition()  # guards the rest
        self._quick: set[_Child] = set()  # starting, idle or in a quick job
        self._idle: list[_Child] = []  # the next to be used comes last

    def start(self) -> None:
        """Have a child for each quick place. Without this they start when they are needed."""
        for _place in range(self._budget.quick_places):
            self._fill_a_place()

    def close(self) -> None:
        with self._changed:
            for child in self._quick:
                child.stop()
            self._quick.clear()
            self._idle.clear()

    def call(
        self, job: Callable[[], Result], topic: Hashable = None, is_abandoned: Callable[[], bool] | None = None
    ) -> Result:
        """Run a job that can be pickled. A child that has had its topic is preferred, for what it has cached.

        A slow job is stopped as soon as it `is_abandoned`.
        """
        child = self._take(topic)
        with contextlib.ExitStack() as slow_place:

            def while_slow() -> None:
                if is_abandoned and is_abandoned():
                    raise Busy
                if child in self._quick:
                    if not self._slow_places.acquire(blocking=False):
                        raise Busy
                    slow_place.callback(self._slow_places.release)
                    self._replace(child)

            try:
                answer = child.run(job, self._budget, while_slow)
            except BaseException:
                self._discard(child)
                raise
        self._give_back(child)
        if isinstance(answer, Exception):
            raise answer
        return cast(Result, answer)

    def _take(self, topic: Hashable) -> "_Child":
        with self._turn, self._changed:
            for child in [child for child in self._idle if not child.is_alive()]:
                self._idle.remove(child)
                self._discard(child)
            if not self._idle:
                self._fill_a_place()
                self._changed.wait_for(lambda: self._idle)
            child = ([child for child in self._idle if topic in child.topics] or self._idle)[-1]
            self._idle.remove(child)
        if topic not in child.topics:
            child.topics.append(topic)
        return child

    def _give_back(self, child: "_Child") -> None:
        if child.megabytes() > self._budget.megabytes / 2:  # its caches must not count against the next job
            self._discard(child)
            return
        with self._changed:
            if child in self._quick:
                self._make_idle(child)
            else:  # it is one too many now, but what it has worked out is likely to be wanted again
                self._quick.add(child)
                self._idle.append(child)
                self._changed.notify()

    def _make_idle(self, child: "_Child") -> None:
        self._idle.append(child)
        if len(self._quick) > self._budget.quick_places:
            spare = min(self._idle, key=lambda idle: idle.longest_job)
            self._idle.remove(spare)
            self._quick.remove(spare)
            spare.stop()
        self._changed.notify()

    def _discard(self, child: "_Child") -> None:
        child.stop()
        self._replace(child)

    def _replace(self, child: "_Child") -> None:
        with self._changed:
            if child in self._quick:
                self._quick.remove(child)
                self._fill_a_place()

    def _fill_a_place(self) -> None:
        with self._changed:
            if len(self._quick) < self._budget.quick_places:
                child = _Child(self._module)
                self._quick.add(child)
                threading.Thread(target=self._await_start, args=(child,), daemon=True).start()

    def _await_start(self, child: "_Child") -> None:
        child.wait_until_ready()
        with self._changed:
            if child in self._quick:
                self._make_idle(child)


class _Child:
    def __init__(self, module: str) -> None:
        self.topics: deque[Hashable] = deque(maxlen=_TOPICS_REMEMBERED)
        self.longest_job = 0.0  # in seconds, which tells what its caches are worth
        context = multiprocessing.get_context("spawn")  # a fork would copy the locks of the server's other threads
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=_work, args=(far_end, module), daemon=True)
        self._process.start()
        far_end.close()
        self._meter = psutil.Process(self._process.pid)

    def wait_until_ready(self) -> None:
        with contextlib.suppress(EOFError, OSError):  # its first job will tell of that
            self._pipe.recv()

    def run(self, job: Callable[[], object], budget: Budget, while_slow: Callable[[], None]) -> object:
        """The job's result, or its error."""
        try:
            seconds_before = self._seconds()
            deadline = time.monotonic() + _WALL_CLOCK_FACTOR * budget.seconds
            self._pipe.send((job, language()))
            while not self._pipe.poll(_LOOK_SECONDS):
                seconds = self._seconds() - seconds_before
                self.longest_job = max(self.longest_job, seconds)
                if seconds > budget.seconds or time.monotonic() > deadline:
                    raise OverBudget(_("Working this out takes over {seconds:g} seconds.", seconds=budget.seconds))
                if self.megabytes() > budget.megabytes:
                    raise OverBudget(_("Working this out takes over {size:,} MB of memory.", size=budget.megabytes))
                if seconds > budget.quick_seconds:
                    while_slow()
            return self._pipe.recv()
        except (EOFError, OSError, psutil.NoSuchProcess):
            raise OverBudget(_("The system stopped this work, perhaps for lack of memory.")) from None

    def is_alive(self) -> bool:
        return self._process.is_alive()

    def megabytes(self) -> float:
        return self._meter.memory_info().rss / 2**20

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()

    def _seconds(self) -> float:
        times = self._meter.cpu_times()
        return times.user + times.system


def _work(pipe: Any, module: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server
    threading.Thread(target=_end_with_server, daemon=True).start()
    importlib.import_module(module)
    with contextlib.suppress(EOFError, ConnectionError):
        pipe.send(True)
        while True:
            job, tag = pipe.recv()
            with speaking(tag):
                pipe.send(_answer(job))


def _answer(job: Callable[[], object]) -> object:
    try:
        return job()
    except ArenaError as error:
        return type(error)(*map(str, error.args))  # as plain text, which can always be pickled
    except Exception:
        return RuntimeError(traceback.format_exc())


def _end_with_server() -> None:
    server = multiprocessing.parent_process()
    assert server
    server.join()
    os._exit(0)
