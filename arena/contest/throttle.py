"""Limits how often something may happen."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Hashable


class Throttle:
    def __init__(self, most: int, seconds: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._most = most
        self._seconds = seconds
        self._clock = clock
        self._lock = threading.Lock()
        self._times: dict[Hashable, deque[float]] = {}  # the key that was counted longest ago comes first

    def count(self, key: Hashable) -> int:
        """Count one more and return 0, or else return the seconds to wait."""
        with self._lock:
            now = self._clock()
            self._forget_before(now - self._seconds)
            times = self._times.get(key, deque(maxlen=self._most))
            if len(times) == self._most and times[0] > now - self._seconds:
                return math.ceil(times[0] + self._seconds - now)
            times.append(now)
            self._times.pop(key, None)
            self._times[key] = times
            return 0

    def _forget_before(self, moment: float) -> None:
        while self._times:
            key, times = next(iter(self._times.items()))
            if times[-1] > moment:
                break
            del self._times[key]
