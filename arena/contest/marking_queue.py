"""Decides whose version is marked next, and has child processes mark it.

An entrant has at most one version in the hands of a marker, and then goes to the back of the queue. A marking
that runs on, as that of an endless loop does, leaves its quick place to the next in the queue.
"""

import itertools
import logging
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

from arena.contest.versions import Version, Versions
from arena.errors import ArenaError
from arena.text.language import _

RETRY_SECONDS = 60
QUICK_SECONDS = 3

_log = logging.getLogger(__name__)


class Held(NamedTuple):
    """The machine could not mark an upload. That is not the pupil's fault, so it is tried again."""

    reason: str
    until: float


class _Marking(NamedTuple):
    version: Version
    begun: float


class MarkingQueue:
    def __init__(self, versions: Versions, mark: Callable[[Version], None]) -> None:
        """`mark` keeps the mark that it gives, or raises the machine's fault."""
        self._versions = versions
        self._mark = mark
        self._changed = threading.Condition()
        self._turns = itertools.count(1)
        self._last_turn: dict[str, int] = {}
        self._in_hand: dict[str, _Marking] = {}  # by entrant
        self._quick_places = 0
        self._held: dict[str, Held] = {}  # by digest
        self._is_closed = False

    def start(self, markers: int, quick_places: int) -> None:
        self._quick_places = quick_places
        for _number in range(markers):
            threading.Thread(target=self._work, daemon=True).start()

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()

    def wake(self) -> None:
        with self._changed:
            self._changed.notify_all()

    def retry_held(self) -> None:
        with self._changed:
            self._held.clear()
            self._changed.notify_all()

    def in_hand(self) -> list[Version]:
        with self._changed:
            return [marking.version for marking in self._in_hand.values()]

    def waiting(self) -> list[Version]:
        """In the order of marking: entries and latest versions come before versions that were since replaced."""
        with self._changed:
            busy = {marking.version.digest for marking in self._in_hand.values()}
            now = time.monotonic()
            resting = {digest for digest, held in self._held.items() if held.until > now}
            last_turn = dict(self._last_turn)
        versions = [version for version in self._versions.unmarked() if version.digest not in busy | resting]
        awaited = self._versions.awaited() if versions else set()

        def place(version: Version) -> tuple[bool, int, float]:
            if (version.entrant, version.number) in awaited:
                return False, last_turn.get(version.entrant, 0), version.received
            return True, last_turn.get(version.entrant, 0), -version.received

        return sorted(versions, key=place)

    def place_of(self, version: Version) -> int | None:
        """From 1 for the next to be marked. None if it is being marked."""
        digests = [each.digest for each in self.waiting()]
        return digests.index(version.digest) + 1 if version.digest in digests else None

    def is_slow(self, version: Version) -> bool:
        """Has it been in a marker's hands for longer than a sound bot needs?"""
        with self._changed:
            marking = self._in_hand.get(version.entrant)
            return (
                marking is not None and marking.version == version and marking.begun + QUICK_SECONDS < time.monotonic()
            )

    def people_waiting(self) -> int:
        """How many entrants await a score, with those whose version is being marked."""
        awaited = self._versions.awaited()
        versions = [*self.in_hand(), *self.waiting()]
        return len(
            {each.entrant for each in versions if (each.entrant, each.number) in awaited and not self.fault_of(each)}
        )

    def fault_of(self, version: Version) -> str | None:
        held = self._held.get(version.digest)
        return held.reason if held and not version.is_marked else None

    def faults(self) -> list[str]:
        return [reason for reason in map(self.fault_of, self._versions.unmarked()) if reason]

    def _work(self) -> None:
        while version := self._take():
            reason = self._try_to_mark(version)
            with self._changed:
                del self._in_hand[version.entrant]
                self._last_turn[version.entrant] = next(self._turns)
                if reason:
                    self._held[version.digest] = Held(reason, time.monotonic() + RETRY_SECONDS)
                else:
                    self._held.pop(version.digest, None)
                self._changed.notify_all()

    def _take(self) -> Version | None:
        with self._changed:
            while not self._is_closed:
                if seconds := self._seconds_to_a_quick_place():
                    self._changed.wait(seconds)
                    continue
                for version in self.waiting():
                    if version.entrant not in self._in_hand:
                        self._in_hand[version.entrant] = _Marking(version, time.monotonic())
                        return version
                self._changed.wait(RETRY_SECONDS / 10)
        return None

    def _seconds_to_a_quick_place(self) -> float:
        latest = sorted(marking.begun for marking in self._in_hand.values())[-self._quick_places :]
        if len(latest) < self._quick_places:
            return 0
        return max(0, latest[0] + QUICK_SECONDS - time.monotonic())

    def _try_to_mark(self, version: Version) -> str | None:
        try:
            self._mark(version)
        except ArenaError as error:
            return error.text
        except Exception:
            if not self._is_closed:
                _log.exception("marking version %d of %r failed", version.number, version.entrant)
            return _("The marker stopped unexpectedly. The server's terminal says why.")
        return None
