"""Slow work that a page asks for, and comes back to. Its results are derived, so they are kept only in memory."""

import threading
import time
from collections.abc import Callable, Hashable
from typing import Generic, NamedTuple, TypeVar

from arena.errors import message_of

Result = TypeVar("Result")

_FORGOTTEN_SECONDS = 30  # an open page asks again sooner than this
_MOST_RESULTS = 10_000


class _Errand(NamedTuple, Generic[Result]):
    work: Callable[[], Result]
    asker: int
    asked: float


class Errands(Generic[Result]):
    """Errands are done one at a time, and the people who ask for them take turns."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._wanted: dict[Hashable, _Errand[Result]] = {}
        self._results: dict[Hashable, Result | str] = {}
        self._last_turn: dict[int, float] = {}  # by asker
        self._is_working = False

    def outcome(self, key: Hashable, asker: int, work: Callable[[], Result]) -> Result | str | None:
        """The result, or the reason why there is none. None until the work is done. `key` is all that decides it."""
        with self._lock:
            if key not in self._results:
                self._wanted[key] = _Errand(work, asker, time.monotonic())
            return self._results.get(key)

    def advance(self) -> None:
        """Begin the next errand that somebody still waits for, unless one is being done."""
        with self._lock:
            now = time.monotonic()
            self._wanted = {key: each for key, each in self._wanted.items() if now - each.asked < _FORGOTTEN_SECONDS}
            if self._is_working or not self._wanted:
                return
            key, errand = min(self._wanted.items(), key=lambda item: self._last_turn.get(item[1].asker, 0))
            self._last_turn[errand.asker], self._is_working = now, True
        threading.Thread(target=self._do, args=(key, errand.work), daemon=True).start()

    def _do(self, key: Hashable, work: Callable[[], Result]) -> None:
        result: Result | str
        try:
            result = work()
        except Exception as error:
            result = message_of(error)
        with self._lock:
            if len(self._results) >= _MOST_RESULTS:
                del self._results[next(iter(self._results))]
            self._results[key] = result
            self._wanted.pop(key, None)
            self._is_working = False
