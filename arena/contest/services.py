"""The services that run behind a contest's pages."""

import logging
import math
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TypeVar

from arena.background.budget import Budget, Busy
from arena.background.children import Children
from arena.contest import marking, results
from arena.contest.contest import Contest
from arena.contest.database import Database
from arena.contest.finals import Finals
from arena.contest.folder import Folder
from arena.contest.ladder import Ladder
from arena.contest.migrations import migrate
from arena.contest.sessions import Sessions, SignInLink
from arena.contest.throttle import Throttle
from arena.contest.trials import Trials
from arena.errors import ArenaError, cannot_use, message_of
from arena.text.language import _, plural, retold
from arena.tournament.workers.local import usable_cores

Result = TypeVar("Result")

MOST_WRONG_CODES = 10  # in a minute, from one address
MOST_UPLOADS = 60  # in ten minutes, from one entrant

_MOST_SHARED_MARKERS = 8
_SPARE_MARKERS = 4  # for urgent steps alone
_PAGE_CHILDREN = 2
_TRIAL_CHILDREN = 2  # for the starter's score, and for a version's games
_MOST_WAITING_PAGES = 12  # each holds one of the server's threads
_ADVANCE_SECONDS = 0.5

_log = logging.getLogger(__name__)


@contextmanager
def running_contest(root: Path) -> Iterator["Services"]:
    """The contest in this folder, with its queue and its ladder going."""
    folder = Folder(root)
    try:
        with folder.claimed(), closing(Database(folder.database)) as database:
            migrate(database, folder)
            with closing(Services(folder, database)) as services:
                services.start()
                yield services
    except OSError as error:
        raise cannot_use(error) from None


class Services:
    def __init__(self, folder: Folder, database: Database) -> None:
        cores = usable_cores()
        self._shared_markers = min(cores, _MOST_SHARED_MARKERS)
        self._markers = Children(marking.__name__, _budget(self._shared_markers + _SPARE_MARKERS))
        self._page_children = Children(results.__name__, _budget(_PAGE_CHILDREN))
        self._trial_children = Children(marking.__name__, _budget(_TRIAL_CHILDREN))
        self._waiting: set[int] = set()  # people whose page waits for a child
        self._waiting_lock = threading.Lock()
        self.contest = Contest(folder, database, self._markers)
        self.ladder = Ladder(self.contest, cores)
        self.finals = Finals(self.contest, cores)
        self.sessions = Sessions(database)
        self.sign_in_link = SignInLink()
        self.trials = Trials(self.contest, self._trial_children)
        self.wrong_codes = Throttle(MOST_WRONG_CODES, seconds=60)
        self.uploads = Throttle(MOST_UPLOADS, seconds=600)
        self._is_closed = threading.Event()
        self._clock = threading.Thread(target=self._keep_advancing, daemon=True)

    def start(self) -> None:
        self._markers.start()
        self.contest.queue.start(self._shared_markers + _SPARE_MARKERS, self._shared_markers)
        self.finals.resume_after_restart()
        self._clock.start()

    def close(self) -> None:
        self._is_closed.set()
        self.contest.queue.close()
        if self._clock.is_alive():
            self._clock.join()
        for service in (self.ladder, self.finals, self._page_children, self._trial_children, self._markers):
            service.close()

    def for_a_page(self, person: int, job: Callable[[], Result]) -> Result:
        """Work that a page waits for, such as a bot's move. It never holds up the marking. Raises `Busy`."""
        with self._waiting_lock:
            if person in self._waiting or len(self._waiting) >= _MOST_WAITING_PAGES:
                raise Busy
            self._waiting.add(person)
        try:
            return self._page_children.call(job)
        finally:
            self._waiting.remove(person)

    def warnings(self) -> list[str]:
        """Tell the teacher all that is wrong with the machine or the folder."""
        contest = self.contest
        found = []
        if contest.practice.confine == "off":
            found.append(
                _(
                    "practice.yaml says 'confine: off', so entries run without guards. Any entry can read the "
                    "teacher's code, the final and its rivals."
                )
            )
        if reason := marking.why_programs_cannot_run(contest.practice):
            found.append(reason)
            found.append(_("If you trust every pupil, 'confine: off' in practice.yaml marks programs without guards."))
        found.append(contest.database.write_failure)
        found += [contest.versions.damage_of(version).text for version in list(contest.versions.damaged.values())]
        found += [contest.practice_file.fault, contest.roster_file.fault, *contest.faults.values()]
        found += [*contest.files.faults, *contest.queue.faults(), self.finals.config_fault()]
        return list(dict.fromkeys(retold(each) for each in found if each))

    def repairs(self) -> list[str]:
        """Tell the teacher what was damaged since the server started, and has been made again."""
        found = list(dict.fromkeys(map(retold, self.contest.mended)))
        if count := self.contest.marks.damaged:
            found.append(
                plural(
                    "{count:,} mark in site.db was damaged, so its version is marked again.",
                    "{count:,} marks in site.db were damaged, so their versions are marked again.",
                    count=count,
                )
            )
        return found

    def _keep_advancing(self) -> None:
        faults = self.contest.faults
        while not self._is_closed.wait(_ADVANCE_SECONDS):
            try:
                self.finals.advance()
                self.contest.follow_folder()
                self.ladder.advance(self.finals.is_running)
                self.trials.advance(may_play=not (self.finals.is_running or self.contest.queue.people_waiting()))
                faults.pop("advancing", None)
            except Exception as error:
                if "advancing" not in faults and not isinstance(error, ArenaError):
                    _log.exception("advancing the contest failed")
                faults["advancing"] = message_of(error)


def _budget(places: int) -> Budget:
    """The config's limits bound each bot, so this only stops a child that has gone wrong."""
    return Budget(seconds=600, megabytes=4_000, quick_seconds=math.inf, quick_places=places)
