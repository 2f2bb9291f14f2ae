"""Decides whose version is marked next.

A marking goes in steps of a few seconds, and a sound bot needs only one. The first step of a version that somebody
awaits is *urgent*, and any marker takes it. All other steps share a few markers, and the version that has had the least
time goes first. So endless loops wait for each other, and nobody waits for them.
"""

import itertools
import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from arena.background.budget import Busy
from arena.contest.marking import Unfinished
from arena.contest.versions import Version, Versions
from arena.errors import ArenaError
from arena.text.language import _

RETRY_SECONDS = 60
_SECONDS_FOR_A_REPLACED_VERSION = 10

_log = logging.getLogger(__name__)

# It gets what is done so far, and a test of whether to stop. It keeps a finished mark, and then returns None.
MarkingStep = Callable[[Version, Unfinished | None, Callable[[], bool]], Unfinished | None]


@dataclass
class _Marking:
    """The state of an upload that has had a step, and has no mark yet."""

    so_far: Unfinished | None = None
    seconds: float = 0
    machine_fault: str | None = None  # not the pupil's, so it is tried again
    rests_until: float = 0


class _Turn(NamedTuple):
    version: Version
    is_urgent: bool
    begun: float


class MarkingQueue:
    def __init__(self, versions: Versions, step: MarkingStep) -> None:
        self._versions = versions
        self._step = step
        self._changed = threading.Condition()
        self._turns = itertools.count(1)
        self._last_turn: dict[int, int] = {}  # by entrant
        self._in_hand: list[_Turn] = []
        self._markings: dict[str, _Marking] = {}  # by digest
        self._awaited = versions.awaited()
        self._asked_for: set[str] = set()  # digests
        self._shared_markers = 0
        self._is_closed = False

    def start(self, markers: int, shared_markers: int) -> None:
        self._shared_markers = shared_markers
        for _number in range(markers):
            threading.Thread(target=self._work, daemon=True).start()

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Add or choose a version inside this block, so that no marker sees it before it is known who awaits it."""
        with self._changed:
            yield
            self._awaited = self._versions.awaited()
            self._changed.notify_all()

    def start_over(self) -> None:
        """Forget the steps so far, since the config or a library has changed."""
        with self._changed:
            self._markings.clear()
            self._changed.notify_all()

    def ask_for(self, version: Version) -> None:
        """Have this version marked to the end, even if it was replaced."""
        with self._changed:
            self._asked_for.add(version.digest)
            self._changed.notify_all()

    def in_hand(self) -> list[Version]:
        with self._changed:
            return [turn.version for turn in self._in_hand]

    def waiting(self) -> list[Version]:
        """List the versions that wait, in the order of marking."""
        with self._changed:
            busy = {turn.version.digest for turn in self._in_hand}
            now = time.monotonic()
            versions = [
                version
                for version in self._versions.to_mark()
                if version.digest not in busy
                and self._marking_of(version).rests_until <= now
                and not self.is_left_unmarked(version)
            ]
            return sorted(versions, key=self._place)

    def place_of(self, version: Version) -> int | None:
        """The next version to be marked has place 1. A version whose marking has begun has none."""
        digests = [each.digest for each in self.waiting() if each.digest not in self._markings]
        return digests.index(version.digest) + 1 if version.digest in digests else None

    def so_far(self, version: Version) -> Unfinished | None:
        """What is known of a version that takes longer than a sound bot does."""
        return None if version.is_marked else self._marking_of(version).so_far

    def is_left_unmarked(self, version: Version, more_seconds: float = 0) -> bool:
        """A slow version that was replaced is not worth its time, unless somebody asks for it."""
        if self._is_awaited(version) or version.digest in self._asked_for:
            return False
        marking = self._marking_of(version)
        has_hung = marking.so_far is not None and marking.so_far.has_hung
        return has_hung or marking.seconds + more_seconds > _SECONDS_FOR_A_REPLACED_VERSION

    def people_waiting(self) -> int:
        """How many entrants await an urgent step, or its end."""
        with self._changed:
            versions = [*self.in_hand(), *self.waiting()]
            return len({version.entrant for version in versions if self._is_urgent(version)})

    def fault_of(self, version: Version) -> str | None:
        """Return the fault of the machine or the game that keeps this version from being marked."""
        return None if version.is_marked else self._marking_of(version).machine_fault

    def faults(self) -> list[str]:
        return [reason for reason in map(self.fault_of, self._versions.to_mark()) if reason]

    def _marking_of(self, version: Version) -> _Marking:
        return self._markings.get(version.digest) or _Marking()

    def _is_awaited(self, version: Version) -> bool:
        return (version.entrant, version.number) in self._awaited

    def _is_urgent(self, version: Version) -> bool:
        return self._is_awaited(version) and not version.is_marked and version.digest not in self._markings

    def _place(self, version: Version) -> tuple[bool, float, int, float]:
        """An entrant who has had a turn goes to the back. Of their replaced versions, the latest goes first."""
        is_awaited = self._is_awaited(version) and not version.is_marked
        age = version.received if is_awaited else -version.received
        return not is_awaited, self._marking_of(version).seconds, self._last_turn.get(version.entrant, 0), age

    def _work(self) -> None:
        while not self._is_closed:
            try:
                if turn := self._take():
                    self._mark(turn)
            except Exception as error:  # such as a failed query, which must not cost the marker
                if not (self._is_closed or isinstance(error, ArenaError)):
                    _log.exception("the marking queue failed")
                time.sleep(1)

    def _take(self) -> _Turn | None:
        """Return None after a while without work. An entrant has at most one urgent turn, and one other."""
        with self._changed:
            held = {(turn.version.entrant, turn.is_urgent) for turn in self._in_hand}
            has_shared_marker = sum(not turn.is_urgent for turn in self._in_hand) < self._shared_markers
            for version in self.waiting():
                is_urgent = self._is_urgent(version)
                if (is_urgent or has_shared_marker) and (version.entrant, is_urgent) not in held:
                    self._in_hand.append(_Turn(version, is_urgent, time.monotonic()))
                    return self._in_hand[-1]
            self._changed.wait(RETRY_SECONDS / 10)
            return None

    def _mark(self, turn: _Turn) -> None:
        version = turn.version
        before = self._marking_of(version)
        after: _Marking | None = _Marking(before.so_far)
        try:
            so_far = self._step(version, before.so_far, partial(self._is_abandoned, turn))
            after = None if so_far is None else _Marking(so_far)
        except Busy:
            """It was abandoned."""
        except Exception as error:
            after = _Marking(before.so_far, 0, self._reason(version, error), time.monotonic() + RETRY_SECONDS)
        with self._changed:
            self._in_hand.remove(turn)
            self._last_turn[version.entrant] = next(self._turns)
            if after is None:
                self._markings.pop(version.digest, None)
            else:
                after.seconds = before.seconds + time.monotonic() - turn.begun
                self._markings[version.digest] = after
            self._changed.notify_all()

    def _is_abandoned(self, turn: _Turn) -> bool:
        return self.is_left_unmarked(turn.version, time.monotonic() - turn.begun)

    def _reason(self, version: Version, error: Exception) -> str:
        if isinstance(error, ArenaError):
            return error.text
        if not self._is_closed:
            _log.error("marking the upload %s failed", version.digest, exc_info=error)
        return _("The marker stopped unexpectedly. The server's terminal says why.")
