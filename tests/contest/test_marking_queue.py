import queue
from contextlib import closing
from pathlib import Path

import pytest

from arena.contest import marking_queue
from arena.contest.database import Database
from arena.contest.entrants import Entrants
from arena.contest.marking import Mark, Upload
from arena.contest.marking_queue import MarkingQueue
from arena.contest.versions import Versions
from arena.errors import ArenaError

from helpers import wait_for


class SteppedQueue:
    """Each marking waits until the test lets it end."""

    def __init__(self, database):
        Entrants(database, b"salt").add_missing(["amy", "ben", "looper"])
        self.versions = Versions(database)
        self.versions.mark_under("settings")
        self.queue = MarkingQueue(self.versions, self._mark)
        self._begun = queue.Queue()
        self._endings = {name: queue.Queue() for name in ("amy", "ben", "looper")}

    def submit(self, name):
        count = len(self.versions.of(name))
        self.versions.add(name, name, Upload("bot.py", f"{name} {count}".encode()))
        self.queue.wake()

    def begun(self):
        return self._begun.get(timeout=60)

    def end(self, name, fault=None):
        self._endings[name].put(fault)

    def _mark(self, version):
        self._begun.put((version.entrant, version.number))
        if fault := self._endings[version.entrant].get():
            raise ArenaError(fault)
        self.versions.keep_mark(version, Mark((), None), "settings")


@pytest.fixture
def stepped():
    with closing(Database(Path("site.db"))) as database:
        made = SteppedQueue(database)
        yield made
        made.queue.close()


def test_fifty_versions_of_one_pupil_delay_the_others_by_one_turn(stepped):
    stepped.queue.start(markers=1, quick_places=1)
    stepped.submit("looper")
    order = [stepped.begun()]
    for name in [*["looper"] * 49, "amy", "ben"]:
        stepped.submit(name)
    for _ in range(4):
        stepped.end(order[-1][0])
        order.append(stepped.begun())
    assert order == [("looper", 1), ("amy", 1), ("ben", 1), ("looper", 50), ("looper", 49)]
    assert stepped.queue.people_waiting() == 0  # so the ladder's games need not wait for the other 47

    stepped.submit("amy")
    stepped.end("looper")
    assert stepped.begun() == ("amy", 2)


def test_one_pupil_never_holds_two_markers(stepped):
    for name in ["looper"] * 3:
        stepped.submit(name)
    stepped.queue.start(markers=2, quick_places=2)
    assert stepped.begun() == ("looper", 3)
    stepped.submit("amy")
    assert stepped.begun() == ("amy", 1)


def test_a_slow_marking_leaves_its_quick_place_to_the_next(stepped, monkeypatch):
    monkeypatch.setattr(marking_queue, "QUICK_SECONDS", 3600)
    for name in ("looper", "amy", "ben"):
        stepped.submit(name)
    stepped.queue.start(markers=2, quick_places=1)
    assert stepped.begun() == ("looper", 1)
    [loop], [amys], [bens] = map(stepped.versions.of, ("looper", "amy", "ben"))
    assert [stepped.queue.place_of(version) for version in (loop, amys, bens)] == [None, 1, 2]
    assert not stepped.queue.is_slow(loop)

    monkeypatch.setattr(marking_queue, "QUICK_SECONDS", 0)
    stepped.queue.wake()
    assert stepped.begun() == ("amy", 1)
    assert [stepped.queue.is_slow(version) for version in (loop, bens)] == [True, False]


def test_a_fault_of_the_machine_gives_no_mark_and_holds_nobody_up(stepped):
    stepped.submit("amy")
    stepped.submit("ben")
    stepped.queue.start(markers=1, quick_places=1)
    stepped.end("amy", fault="No compiler.")
    assert [stepped.begun(), stepped.begun()] == [("amy", 1), ("ben", 1)]
    assert wait_for(stepped.queue.faults) == ["No compiler."]
    assert not stepped.versions.of("amy")[0].is_marked
