"""Work that a page waits for, such as the move of a pupil's own bot. It never holds up the marking."""

import threading
from collections.abc import Callable
from typing import TypeVar

from werkzeug.exceptions import TooManyRequests

from arena.contest.bot_children import BotChildren
from arena.text.language import _

Result = TypeVar("Result")

_PLACES = 2
_MOST_WAITING = 12  # each holds one of the server's threads


class OnDemand:
    def __init__(self) -> None:
        self._children = BotChildren(_PLACES)
        self._lock = threading.Lock()
        self._waiting: set[str] = set()

    def call(self, person: str, job: Callable[[], Result]) -> Result:
        with self._lock:
            if person in self._waiting or len(self._waiting) >= _MOST_WAITING:
                raise TooManyRequests(_("The server is busy. Reload this page in a few seconds."), retry_after=2)
            self._waiting.add(person)
        try:
            return self._children.run(job)
        finally:
            with self._lock:
                self._waiting.remove(person)

    def close(self) -> None:
        self._children.close()
