"""Measures the time, memory and disk that a bot's process uses."""

import contextlib
import itertools
import os
import stat
import sys
import time
from pathlib import Path

import psutil

from arena.sandbox.workspace import listing

MOST_THREADS = 256
MOST_SCRATCH_FILES = 5_000
LARGEST_SCRATCH_MB = 128

# Waiting is charged at this fraction where it may not be the bot's doing. Only Linux tells sleep from a busy machine.
_WAITING_CHARGE = 1 / 50 if sys.platform == "linux" else 1 / 5
_SECONDS_BETWEEN_SEARCHES = 0.25


class Meter:
    """A bot is charged for the CPU it uses and the time it sleeps, but not for waiting on a busy machine."""

    def __init__(self, pid: int) -> None:
        self._process = psutil.Process(pid)
        self._cpu_seconds = {self._process: 0.0}  # of the bot's process, and of any that it was seen to start
        self._idle_seconds = 0.0
        self._next_search = 0.0

    def seconds(self) -> float:
        for process in self._cpu_seconds:
            with contextlib.suppress(psutil.Error):
                self._cpu_seconds[process] = _cpu_seconds_of(process)
        return sum(self._cpu_seconds.values()) + self._idle_seconds

    def waited(self, seconds: float) -> None:
        """Note that the bot owed an answer for this long and sent nothing."""
        before = sum(self._cpu_seconds.values()) + self._idle_seconds
        if sys.platform != "linux":
            self._find_children()
        unused = max(0.0, seconds - (self.seconds() - before))
        if self._is_asleep():
            self._idle_seconds += unused
        else:
            self._idle_seconds += unused * _WAITING_CHARGE

    def megabytes(self) -> float:
        resident = 0
        for process in self._cpu_seconds:
            with contextlib.suppress(psutil.Error):
                resident += process.memory_info().rss
        return resident / 2**20

    def threads(self) -> int:
        try:
            return self._process.num_threads()
        except psutil.Error:
            return 0

    def scratch_is_full(self, folder: Path) -> bool:
        sizes = [entry.size for entry in itertools.islice(listing(folder), MOST_SCRATCH_FILES + 1)]
        if sys.platform == "linux":
            sizes += self._sizes_of_unlinked_files(folder)
        return len(sizes) > MOST_SCRATCH_FILES or sum(sizes) > LARGEST_SCRATCH_MB * 2**20

    def _find_children(self) -> None:
        """On Windows, `python`, `py` and `java` are often launchers that start the real program and wait for it."""
        if time.monotonic() < self._next_search:
            return
        self._next_search = time.monotonic() + _SECONDS_BETWEEN_SEARCHES
        with contextlib.suppress(psutil.Error):
            for child in self._process.children(recursive=True):
                self._cpu_seconds.setdefault(child, 0.0)

    def _sizes_of_unlinked_files(self, folder: Path) -> list[int]:
        """A deleted file keeps its room on the disk for as long as it is open, or mapped into memory."""
        about = Path(f"/proc/{self._process.pid}")
        try:
            descriptors = list((about / "fd").iterdir())
            mappings = os.fsdecode((about / "maps").read_bytes()).split("\n")
        except OSError:
            return []
        sizes = {}  # by inode
        for mapping in mappings:
            if mapping.endswith(" (deleted)") and f" {folder}/" in mapping:
                inode = int(mapping.split()[4])
                sizes[inode] = LARGEST_SCRATCH_MB * 2**20  # unless it is also open, its size cannot be read
        for descriptor in descriptors:
            with contextlib.suppress(OSError):
                status = descriptor.stat()
                if stat.S_ISREG(status.st_mode) and status.st_nlink == 0:
                    sizes[status.st_ino] = status.st_size
        return list(sizes.values())

    def _is_asleep(self) -> bool:
        if sys.platform != "linux":
            return False
        try:
            for thread in Path(f"/proc/{self._process.pid}/task").iterdir():
                state = (thread / "stat").read_bytes().rpartition(b") ")[2][:1]
                if state in b"RD":  # R is running or waiting for a core, and D is waiting for a disk
                    return False
        except OSError:
            return False
        return True


def _cpu_seconds_of(process: psutil.Process) -> float:
    """Under a match time this is read twice for each message, and the process's clock is far quicker than /proc."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            return time.clock_gettime((~process.pid << 3) | 2)  # the id that `clock_getcpuclockid` gives
    times = process.cpu_times()
    return times.user + times.system
