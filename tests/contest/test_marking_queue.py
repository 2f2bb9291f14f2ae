import queue
from contextlib import closing
from pathlib import Path

import pytest

from arena.background.children import Busy
from arena.contest.class_list import Pupil
from arena.contest.database import Database
from arena.contest.entrants import Entrants
from arena.contest.marking import Mark, Unfinished, Upload
from arena.contest.marking_queue import MarkingQueue
from arena.contest.marks import Marks
from arena.contest.versions import Versions
from arena.errors import ArenaError
from arena.store.scores import FaultCount, PartScore
from arena.text.problems import problem

from helpers import wait_for

NAMES = ("amy", "ben", "looper", "spinner")
HUNG = Unfinished(
    "settings", hang=PartScore("dice", 0, 9, 0, 3, faults=(FaultCount("timeout", 1, problem("slow_move")),))
)


class SteppedQueue:
    """Each step waits until the test lets it end."""

    def __init__(self, database):
        entrants = Entrants(database, b"salt")
        entrants.enrol(entrants.changes_by([Pupil(name, name) for name in NAMES], {}))
        self.keys = {entrant.name: key for key, entrant in entrants.all().items()}
        self.versions = Versions(database)
        self.marks = Marks(database)
        self.marks.mark_under("settings")
        self.queue = MarkingQueue(self.versions, self._step)
        self._begun = queue.Queue()
        self._endings = {}

    def submit(self, name):
        count = len(self.versions.of(self.keys[name]))
        with self.queue.changing():
            self.versions.add(self.keys[name], 1, Upload("bot.py", f"{name} {count}".encode()))
        return self.versions.of(self.keys[name])[0]

    def begun(self):
        return self._begun.get(timeout=60)

    def end(self, step, ending=None):
        """With a mark, or else with what is unfinished or an error."""
        self._endings[step] = ending

    def _step(self, version, so_far, is_abandoned):
        step = (NAMES[version.entrant - 1], version.number)
        self._begun.put(step)
        wait_for(lambda: step in self._endings or is_abandoned())
        if step not in self._endings:
            raise Busy
        ending = self._endings.pop(step)
        if isinstance(ending, Exception):
            raise ending
        if ending is None:
            self.marks.keep(version, Mark((), None), "settings")
        return ending


@pytest.fixture
def stepped():
    with closing(Database(Path("site.db"))) as database:
        made = SteppedQueue(database)
        yield made
        made.queue.close()


def test_fifty_versions_of_one_pupil_delay_the_others_by_one_turn(stepped):
    stepped.queue.start(markers=1, shared_markers=1)
    stepped.submit("looper")
    order = [stepped.begun()]
    for name in [*["looper"] * 49, "amy", "ben"]:
        stepped.submit(name)
    for _ in range(4):
        stepped.end(order[-1])
        order.append(stepped.begun())
    assert order == [("looper", 1), ("amy", 1), ("ben", 1), ("looper", 50), ("looper", 49)]
    assert stepped.queue.people_waiting() == 0  # so the ladder's games need not wait for the other 47

    stepped.submit("amy")
    stepped.end(order[-1])
    assert stepped.begun() == ("amy", 2)


def test_one_pupil_never_holds_two_urgent_markers(stepped):
    stepped.queue.start(markers=2, shared_markers=1)
    stepped.submit("looper")
    assert stepped.begun() == ("looper", 1)
    second, amys = stepped.submit("looper"), stepped.submit("amy")
    assert stepped.begun() == ("amy", 1)
    assert [stepped.queue.place_of(version) for version in (amys, second)] == [None, 1]


def test_loops_share_their_markers_and_leave_the_others_to_new_versions(stepped):
    loop, _spin = stepped.submit("looper"), stepped.submit("spinner")
    stepped.queue.start(markers=2, shared_markers=1)
    assert {stepped.begun(), stepped.begun()} == {("looper", 1), ("spinner", 1)}
    stepped.end(("looper", 1), HUNG)
    assert stepped.begun() == ("looper", 1)
    assert stepped.queue.so_far(loop) == HUNG
    stepped.end(("spinner", 1), HUNG)
    wait_for(lambda: stepped.queue.people_waiting() == 0)
    stepped.submit("amy")
    assert stepped.begun() == ("amy", 1)


def test_marking_a_replaced_loop_stops_until_somebody_asks_for_it(stepped):
    loop = stepped.submit("looper")
    stepped.queue.start(markers=1, shared_markers=1)
    stepped.end(stepped.begun(), HUNG)
    assert stepped.begun() == ("looper", 1)
    stepped.submit("looper")
    assert stepped.begun() == ("looper", 2)
    stepped.end(("looper", 2))
    wait_for(lambda: not stepped.queue.in_hand())
    assert stepped.queue.waiting() == []
    stepped.queue.ask_for(loop)
    assert stepped.begun() == ("looper", 1)


def test_a_fault_of_the_machine_gives_no_mark_and_holds_nobody_up(stepped):
    stepped.submit("amy")
    stepped.submit("ben")
    stepped.queue.start(markers=1, shared_markers=1)
    stepped.end(("amy", 1), ArenaError("No compiler."))
    assert [stepped.begun(), stepped.begun()] == [("amy", 1), ("ben", 1)]
    assert wait_for(stepped.queue.faults) == ["No compiler."]
    assert not stepped.versions.of(stepped.keys["amy"])[0].is_marked


def test_a_failed_query_does_not_cost_the_marker(stepped, monkeypatch):
    def fail_once():
        monkeypatch.undo()
        raise ArenaError("Locked.")

    stepped.submit("amy")
    monkeypatch.setattr(stepped.versions, "to_mark", fail_once)
    stepped.queue.start(markers=1, shared_markers=1)
    assert stepped.begun() == ("amy", 1)
