"""Child processes that do the workbench's computing, so that the server can time it, weigh it and stop it.

A job starts in one of a few quick places. If it runs on, it moves to a slow place and frees the quick one, so quick
jobs never wait for slow ones. Only processor time counts, so a busy machine refuses nothing that a quiet one allows.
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
from arena.language import _, language, speaking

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
    """The job was stopped because every slow place is taken."""


class Children:
    def __init__(self, module: str, budget: Budget) -> None:
        """Each child imports `module` before its first job is timed."""
        self._module = module
        self._budget = budget
        self._quick_places = threading.Semaphore(budget.quick_places)
        self._slow_places = threading.Semaphore(budget.slow_places)
        self._lock = threading.Lock()
        self._idle: list[_Child] = []  # the next to be used comes last

    def start(self) -> None:
        """Have a child ready for each quick place. Without this they start when they are needed."""
        with self._lock:
            while len(self._idle) < self._budget.quick_places:
                self._idle.insert(0, _Child(self._module))

    def close(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop().stop()

    def call(self, job: Callable[[], Result], topic: Hashable = None) -> Result:
        """Run a job that can be pickled. A child that has had its topic is preferred, for what it has cached."""
        with contextlib.ExitStack() as quick_place, contextlib.ExitStack() as slow_place:
            quick_place.enter_context(self._quick_places)

            def move_to_slow_place() -> None:
                if not self._slow_places.acquire(blocking=False):
                    raise Busy(_("The server is working on several large games. Try again in a few seconds."))
                slow_place.callback(self._slow_places.release)
                quick_place.close()

            child = self._take(topic)
            try:
                answer = child.run(job, self._budget, move_to_slow_place)
            except (EOFError, ConnectionError, psutil.NoSuchProcess):
                child.stop()
                raise OverBudget(_("The system stopped this work, perhaps for lack of memory.")) from None
            except BaseException:
                child.stop()
                raise
            self._give_back(child)
        if isinstance(answer, Exception):
            raise answer
        return cast(Result, answer)

    def _take(self, topic: Hashable) -> "_Child":
        with self._lock:
            self._idle = [child for child in self._idle if child.is_alive()]
            if self._idle:
                child = ([child for child in self._idle if topic in child.topics] or self._idle)[-1]
                self._idle.remove(child)
            else:
                child = _Child(self._module)
        if topic not in child.topics:
            child.topics.append(topic)
        return child

    def _give_back(self, child: "_Child") -> None:
        if child.megabytes() > self._budget.megabytes / 2:  # its caches must not count against the next job
            child.stop()
            return
        with self._lock:
            self._idle.append(child)
            if len(self._idle) > self._budget.quick_places:
                self._idle.pop(0).stop()


class _Child:
    def __init__(self, module: str) -> None:
        self.topics: deque[Hashable] = deque(maxlen=_TOPICS_REMEMBERED)
        context = multiprocessing.get_context("spawn")  # a fork would copy the locks of the server's other threads
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=_work, args=(far_end, module), daemon=True)
        self._process.start()
        far_end.close()
        self._meter = psutil.Process(self._process.pid)
        self._is_ready = False

    def run(self, job: Callable[[], object], budget: Budget, on_slow: Callable[[], None]) -> object:
        """The job's result, or its error."""
        if not self._is_ready:
            self._is_ready = self._pipe.recv()
        seconds_before = self._seconds()
        deadline = time.monotonic() + _WALL_CLOCK_FACTOR * budget.seconds
        is_slow = False
        self._pipe.send((job, language()))
        while not self._pipe.poll(_LOOK_SECONDS):
            seconds = self._seconds() - seconds_before
            if seconds > budget.seconds or time.monotonic() > deadline:
                raise OverBudget(_("Working this out takes over {seconds:g} seconds.", seconds=budget.seconds))
            if self.megabytes() > budget.megabytes:
                raise OverBudget(_("Working this out takes over {size:,} MB of memory.", size=budget.megabytes))
            if seconds > budget.quick_seconds and not is_slow:
                on_slow()
                is_slow = True
        return self._pipe.recv()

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
