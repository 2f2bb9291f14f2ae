"""Runs a teacher's own game so that its mistakes become errors that name a line.

This guards against mistakes and not against malice: the file runs unconfined.
"""

import ast
import ctypes
import io
import os
import site
import sys
import sysconfig
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypeVar

from arena.game.game_file import MODULE_NAME, Answers, GameFile, LoadedFile, MakeError, Piles, Refused

MOST_SECONDS = 5  # to load, or to give the moves of one position
MOST_MEGABYTES = 1_000  # that it may take meanwhile

_TICK_SECONDS = 0.1
_SECONDS_TO_STOP = 2  # that a slow call gets to end, once it has been interrupted
_SYSTEM_FOLDERS = ("/usr/lib", "/usr/share", "/lib", "/proc", "/sys", "/dev", "/etc")

# Chance shows as a difference between copies of the file, each loaded on its own.
_COPIES = 16
_SECONDS_FOR_COPIES = 0.2  # to load them, and again to ask all of them about every position
_SAMPLE = 8  # after that, one copy is asked about every eighth position

_Result = TypeVar("_Result")
Leave = Callable[[MakeError, int], None]  # reports the game's line, and ends the process

_turn = threading.RLock()  # streams and limits belong to the whole process, so threads take turns to change them
_calls: dict[int, "_Call"] = {}  # the game's call that is running, by thread
_exits: dict[int, Leave] = {}  # by process, so that a forked worker inherits none


class _Call:
    def __init__(self, error: MakeError) -> None:
        self.error = error
        self.seconds = 0.0


class _TooSlow(Refused):
    code = "too_slow"


class _NeedsFile(Refused):
    code = "needs_file"


class _LimitedFile(LoadedFile):
    def _run(self, function: Callable[..., _Result], *arguments: object) -> _Result:
        _start_watchdog(os.getpid())
        with _turn, _output_to_stderr(), _limited_memory():
            try:
                _calls[threading.get_ident()] = _Call(self.error)
                return function(*arguments)
            finally:
                del _calls[threading.get_ident()]


class GuardedFile(_LimitedFile):
    """Runs the file under the guards, and checks that it gives the same moves whenever it is asked."""

    def __init__(self, file: GameFile, error: MakeError) -> None:
        _check_imports(file, error)
        _refuse_files()
        super().__init__(file, error)
        deadline = time.thread_time() + _SECONDS_FOR_COPIES
        self._copies: list[LoadedFile] = []
        while not self._copies or (len(self._copies) < _COPIES and time.thread_time() < deadline):
            with _turn, redirect_stderr(io.StringIO()):
                self._copies.append(_LimitedFile(file, error))
        self._seconds_left = _SECONDS_FOR_COPIES
        self._questions = 0

    def moves(self, position: Piles, seat: str | None = None) -> Answers:
        answers = super().moves(position, seat)
        self._questions += 1
        if self._seconds_left > 0:
            began = time.thread_time()
            self._compare(position, seat, answers, self._copies)
            self._seconds_left -= time.thread_time() - began
        elif self._questions % _SAMPLE == 0:
            self._compare(position, seat, answers, [self._copies[self._questions // _SAMPLE % len(self._copies)]])
        return answers

    def unchecked_moves(self, position: Piles, seat: str | None = None) -> tuple[Piles, ...]:
        return ()

    def _compare(self, position: Piles, seat: str | None, answers: Answers, copies: list[LoadedFile]) -> None:
        with _turn, redirect_stderr(io.StringIO()):  # what the game prints has been shown once
            repeats = [copy.moves(position, seat) for copy in copies]
        if any(repeat != answers and set(repeat) != set(answers) for repeat in repeats):
            raise self.error("chance", position=position)


def exit_if_stuck(leave: Leave) -> None:
    """A game that sleeps, or that catches the interruption, can only be ended with its process.

    Another thread then calls `leave`, if the game holds up the main thread.
    """
    _exits[os.getpid()] = leave


@contextmanager
def _output_to_stderr() -> Iterator[None]:
    """Standard output is kept for Arena's own data."""
    stream = sys.__stdout__ or io.StringIO()  # a notebook's own stream is slow to flush
    stream.flush()
    kept = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        stream.flush()
        os.dup2(kept, 1)
        os.close(kept)


@contextmanager
def _limited_memory() -> Iterator[None]:
    """A loop inside C, as in `list(count())`, cannot be interrupted, but it can run out of memory."""
    if sys.platform != "linux":
        yield
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_AS)
    if soft == resource.RLIM_INFINITY:
        size = _size_of_process(int(time.monotonic() / _TICK_SECONDS))
        resource.setrlimit(resource.RLIMIT_AS, (size + MOST_MEGABYTES * 2**20, hard))
    try:
        yield
    finally:
        if soft == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_AS, (soft, hard))


@lru_cache(maxsize=1)
def _size_of_process(tick: int) -> int:
    """The size in bytes, which is read only once in each tick."""
    return int(Path("/proc/self/statm").read_bytes().split()[0]) * os.sysconf("SC_PAGE_SIZE")


@cache
def _start_watchdog(process: int) -> None:
    """Each process needs its own, since a fork does not copy threads."""
    threading.Thread(target=_interrupt_slow_calls, daemon=True).start()


def _interrupt_slow_calls() -> None:
    """Raise an exception in a slow call's thread. Unlike a signal, that reaches any thread, on Windows too."""
    while True:
        time.sleep(_TICK_SECONDS)
        for thread, call in _calls.copy().items():
            call.seconds += _TICK_SECONDS
            leave = _exits.get(os.getpid()) if thread == threading.main_thread().ident else None
            if leave and call.seconds > MOST_SECONDS + _SECONDS_TO_STOP:
                stack = traceback.walk_stack(sys._current_frames()[thread])
                lines = (line for frame, line in stack if frame.f_code.co_filename == MODULE_NAME)
                leave(call.error, next(lines, 0))
            if call.seconds > MOST_SECONDS:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(_TooSlow))


def _hosts_can_read(path: str) -> bool:
    """Bots' hosts run the game too, and they can read only the system and the installed libraries."""
    python = [sysconfig.get_path("stdlib"), f"{sys.base_prefix}/lib", f"{sys.base_prefix}/DLLs"]
    folders = [*_SYSTEM_FOLDERS, *python, *site.getsitepackages(), site.getusersitepackages()]
    return any(Path(path).resolve().is_relative_to(Path(folder).resolve()) for folder in folders)


def _check_imports(file: GameFile, error: MakeError) -> None:
    """A module that this process has imported already is not opened again, so `_refuse_files` would miss it."""
    for node in ast.walk(ast.parse(file.source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else [node.module or ""]
            for package in [name.partition(".")[0] for name in names]:
                path = getattr(sys.modules.get(package), "__file__", None)
                if package == "arena" or (path and not _hosts_can_read(path)):
                    raise error("needs_file", line=node.lineno)


@cache
def _refuse_files() -> None:
    def check(event: str, arguments: tuple[Any, ...]) -> None:
        if event in ("open", "builtins.input") and threading.get_ident() in _calls:
            is_descriptor = isinstance(arguments[0], int)
            if event != "open" or not (is_descriptor or _hosts_can_read(os.fsdecode(arguments[0]))):
                raise _NeedsFile

    sys.addaudithook(check)
