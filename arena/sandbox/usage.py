"""Measures the time and memory that a bot's process uses."""

import contextlib
import sys
from pathlib import Path

import psutil

# Waiting is charged at this fraction where it may not be the bot's doing. Only Linux tells sleep from a busy machine.
_BACKSTOP = 1 / 50 if sys.platform == "linux" else 1 / 5
MOST_THREADS = 256


class Meter:
    """A bot is charged for the CPU it uses and the time it sleeps, but not for waiting on a busy machine."""

    def __init__(self, pid: int) -> None:
        self._process = psutil.Process(pid)
        self._cpu = self._idle = 0.0

    def seconds(self) -> float:
        with contextlib.suppress(psutil.Error):
            self._cpu = sum(self._process.cpu_times()[:2])
        return self._cpu + self._idle

    def waited(self, seconds: float) -> None:
        """Note that the bot owed an answer for this long and sent nothing."""
        cpu_before = self._cpu
        self.seconds()
        unused = max(0.0, seconds - (self._cpu - cpu_before))
        self._idle += unused if self._asleep() else unused * _BACKSTOP

    def megabytes(self) -> float:
        try:
            return float(self._process.memory_info().rss) / 2**20
        except psutil.Error:
            return 0.0

    def threads(self) -> int:
        try:
            return self._process.num_threads()
        except psutil.Error:
            return 0

    def _asleep(self) -> bool:
        if sys.platform != "linux":
            return False
        try:
            tasks = Path(f"/proc/{self._process.pid}/task").iterdir()
            # R is running or waiting for a core, and D is waiting for a disk.
            return not any((task / "stat").read_bytes().rpartition(b") ")[2][:1] in b"RD" for task in tasks)
        except OSError:
            return False
