"""One running bot, held to its limits."""

import contextlib
import itertools
import math
import os
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NoReturn

from arena.config.tournament import Limits
from arena.game.endings import Ending
from arena.players.answers import Fault, FaultError
from arena.players.host.replies import OUT_OF_MEMORY
from arena.sandbox.pipes import Log, pipes_of
from arena.sandbox.spawn import Confinement, kill, start
from arena.sandbox.usage import LARGEST_SCRATCH_MB, MOST_SCRATCH_FILES, MOST_THREADS, Meter
from arena.sandbox.workspace import listing, remove, unpack
from arena.text.problems import problem

_TICK = 0.02
_TICKS_PER_FOLDER_CHECK = 10
_GRACE_SECONDS = 0.05  # for all the steps of a task together, so that a pause to collect garbage costs no game
_LAST_WORDS_SECONDS = 0.5
_LARGEST_KEPT_MB = 64  # a worker keeps dozens of processes


class Halted(Exception):
    """The run is being stopped."""


@dataclass(frozen=True)
class SandboxSettings:
    """Where and under which limits bots run."""

    workspace: Path
    limits: Limits
    confinement: Confinement
    halt: threading.Event = field(default_factory=threading.Event)


class BotProcess:
    """A bot's process. It runs in a private copy of the bot's files, which is also its scratch folder."""

    def __init__(self, sandbox: SandboxSettings, files: dict[str, bytes]) -> None:
        self._sandbox = sandbox
        self._private = Path(tempfile.mkdtemp(dir=sandbox.workspace))
        self.folder = self._private / "entry"
        self._lent: list[Path] = []
        unpack(files, self.folder)
        self._as_unpacked = set(listing(self.folder))
        self._tick = min(_TICK, max(0.002, sandbox.limits.move_seconds / 5))
        self._ticks = itertools.count(1)
        self.deadline = math.inf  # the reading of the meter at which the bot's match time is spent

    def lend(self, name: str, content: bytes) -> Path:
        """Make a file that the process may use, outside the bot's own folder."""
        path = self._private / name
        path.write_bytes(content)
        self._lent.append(path)
        return path

    def launch(
        self, command: Sequence[str], log: Log, variables: dict[str, str] | None = None, script: bytes | None = None
    ) -> None:
        sandbox = self._sandbox
        try:
            self._child = start(
                command,
                self.folder,
                sandbox.confinement,
                sandbox.limits.memory_mb,
                script=script,
                also_writable=self._lent,
                variables=variables,
            )
        except BaseException:
            remove(self._private)
            raise
        self.pipes = pipes_of(self._child, log)
        self.meter = Meter(self._child.pid)

    def expect(self, seconds: float, overrun: str, progress: Callable[[], int] = int) -> None:
        """Allow this long for each step of a task. `progress` counts the steps, and `overrun` is a problem's code."""
        self._allowed = seconds
        self._overrun = overrun
        self._progress = progress
        self._step = -1
        self._step_began = 0.0
        self._grace = _GRACE_SECONDS
        self._excess = 0.0  # by which the step at hand was past its time when it was last seen
        self._next_tick = time.monotonic() + self._tick
        self._has_waited = False

    def listen(self) -> bytes:
        """The next output. Raises `FaultError` if the bot dies or passes a limit."""
        while True:
            if time.monotonic() >= self._next_tick:
                self._check_limits()
            timeout = max(0.0, self._next_tick - time.monotonic())
            received = self.pipes.receive(timeout)
            if received is None:
                self._fail_with_exit_status()
            self._has_waited = timeout > 0 and not received
            if received:
                return received

    def is_untouched(self) -> bool:
        """Is the scratch folder as it was at the start, and the process small enough to keep?"""
        unchanged = all(entry in self._as_unpacked for entry in listing(self.folder))
        return unchanged and self.meter.megabytes() < min(_LARGEST_KEPT_MB, self._sandbox.limits.memory_mb / 2)

    def end_by(self, signal_number: int) -> None:
        """Send a signal that ends the process, and allow a moment for that."""
        with contextlib.suppress(subprocess.TimeoutExpired, ProcessLookupError):
            if self._child.poll() is None:
                os.kill(self._child.pid, signal_number)
                self._child.wait(_LAST_WORDS_SECONDS)

    def stop(self) -> None:
        kill(self._child)
        self.pipes.close()
        remove(self._private)

    def _check_limits(self) -> None:
        if self._sandbox.halt.is_set():
            raise Halted
        limits = self._sandbox.limits
        if self._has_waited:
            self.meter.waited(self._tick)
        if self.meter.megabytes() > limits.memory_mb:
            self._fail(Ending.MEMORY, "memory", megabytes=limits.memory_mb)
        if self.meter.threads() > MOST_THREADS:
            self._fail(Ending.MEMORY, "threads", most=MOST_THREADS)
        if next(self._ticks) % _TICKS_PER_FOLDER_CHECK == 0 and self.meter.scratch_is_full(self.folder):
            self._fail(Ending.MEMORY, "scratch", megabytes=LARGEST_SCRATCH_MB, files=MOST_SCRATCH_FILES)
        self._check_time()

    def _check_time(self) -> None:
        """On a busy machine, the bot can take many steps between any two lines here.

        So a step's time begins at a reading after the step was first seen. The step is late only if it is still at hand
        after a late reading, and after the output that had come by then has been read.
        """
        step = self._progress()
        seconds = self.meter.seconds()
        if seconds > self.deadline:
            raise FaultError(out_of_match_time(self._sandbox.limits))
        if step > self._step:
            self._step, self._step_began = step, seconds
            if self._excess <= self._grace:  # a larger one was never confirmed, and may hold later steps' time
                self._grace -= self._excess
        elif self._excess > self._grace:
            self._fail(Ending.TIMEOUT, self._overrun, seconds=self._allowed)
        self._excess = max(0.0, seconds - self._step_began - self._allowed)
        self._next_tick = time.monotonic() + (0 if self._excess > self._grace else self._tick)

    def _fail_with_exit_status(self) -> NoReturn:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._child.wait(1)  # a runtime may close its output a moment before it exits
        status = self._child.returncode
        if status is None:
            self._fail(Ending.CRASH, "closed_output")
        if status == OUT_OF_MEMORY:
            self._fail(Ending.MEMORY, "memory", megabytes=self._sandbox.limits.memory_mb)
        if status >= 0:
            self._fail(Ending.CRASH, "exited", status=status)
        self._fail(Ending.CRASH, "killed", signal=signal.strsignal(-status))

    def _fail(self, kind: Ending, code: str, **arguments: object) -> NoReturn:
        raise FaultError(Fault(kind, problem(code, **arguments), fatal=True))


def out_of_match_time(limits: Limits) -> Fault:
    return Fault(Ending.TIMEOUT, problem("match_time", seconds=limits.match_seconds), gave_up=True)
