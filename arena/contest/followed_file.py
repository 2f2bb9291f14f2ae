"""A file that the teacher may edit by hand while the site runs."""

import math
import threading
import time
from collections.abc import Callable

from arena.errors import ArenaError, message_of

_RESTS_PER_READING = 100  # of a faulty file


class FollowedFile:
    def __init__(self, stamps: Callable[[], object], load: Callable[[], None]) -> None:
        """`load` takes the file up. It is called whenever `stamps` gives another value."""
        self._stamps = stamps
        self._load = load
        self._lock = threading.Lock()
        self._loaded_at: object = None
        self._retry_time = -math.inf
        self.fault = ""

    def refresh(self) -> bool:
        """Tell whether the file was read. A faulty one is read again though unchanged, but seldom if that is slow."""
        with self._lock:
            stamps, began = self._stamps(), time.monotonic()
            if stamps == self._loaded_at and began < self._retry_time:
                return False
            try:
                self._load()
                self.fault, self._retry_time = "", math.inf
            except (ArenaError, OSError) as error:
                self.fault = message_of(error)
                self._retry_time = began + _RESTS_PER_READING * (time.monotonic() - began)
            self._loaded_at = stamps
            return True
