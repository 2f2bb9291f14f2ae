"""All that runs behind a contest's pages."""

import logging
import threading

from arena.contest.bot_children import BotChildren
from arena.contest.contest import Contest
from arena.contest.database import Database
from arena.contest.final import Final
from arena.contest.folder import Folder
from arena.contest.ladder import Ladder
from arena.contest.marking import why_programs_cannot_run
from arena.contest.on_demand import OnDemand
from arena.contest.throttle import Throttle
from arena.errors import ArenaError
from arena.text.language import _, retold
from arena.tournament.workers.local import usable_cores

MOST_WRONG_CODES = 10  # in a minute, from one address
MOST_UPLOADS = 60  # in ten minutes, from one entrant

_MOST_QUICK_PLACES = 8
_SPARE_MARKERS = 4  # for bots that run out of time, so that a few of those hold nobody up
_TEND_SECONDS = 0.5

_log = logging.getLogger(__name__)


class Services:
    def __init__(self, folder: Folder, database: Database) -> None:
        cores = usable_cores()
        self._quick_places = min(cores, _MOST_QUICK_PLACES)
        self._marker_count = self._quick_places + _SPARE_MARKERS
        self._markers = BotChildren(self._marker_count)
        self.contest = Contest(folder, database, self._markers)
        self.ladder = Ladder(self.contest, cores)
        self.final = Final(self.contest, cores)
        self.on_demand = OnDemand()
        self.wrong_codes = Throttle(MOST_WRONG_CODES, seconds=60)
        self.uploads = Throttle(MOST_UPLOADS, seconds=600)
        self._is_closed = threading.Event()
        self._tender = threading.Thread(target=self._keep_tending, daemon=True)

    def start(self) -> None:
        self._markers.start()
        self.contest.queue.start(self._marker_count, self._quick_places)
        self.final.resume()
        self._tender.start()

    def close(self) -> None:
        self._is_closed.set()
        self.contest.queue.close()
        if self._tender.is_alive():
            self._tender.join()
        for part in (self.ladder, self.final, self.on_demand, self._markers):
            part.close()

    def warnings(self) -> list[str]:
        """For the teacher: all that is wrong with the machine or the folder."""
        contest = self.contest
        found = []
        if contest.practice.confine == "off":
            found.append(
                _(
                    "practice.yaml says 'confine: off', so entries run without guards. Any entry can read the "
                    "teacher's code, the final and its rivals."
                )
            )
        if reason := why_programs_cannot_run(contest.practice):
            found.append(reason)
            found.append(_("If you trust every pupil, 'confine: off' in practice.yaml marks programs without guards."))
        if failure := contest.database.write_failure:
            found.append(_("The latest change could not be saved: {reason}. Make room on the disk.", reason=failure))
        found += map(retold, [*contest.faults.values(), *contest.queue.faults()])
        return list(dict.fromkeys(found))

    def _keep_tending(self) -> None:
        while not self._is_closed.wait(_TEND_SECONDS):
            try:
                self.contest.follow_folder()
                self.final.tend()
                self.ladder.tend(final_is_running=self.final.run is not None)
                self.contest.faults.pop("tending", None)
            except Exception as error:
                if "tending" not in self.contest.faults and not isinstance(error, ArenaError):
                    _log.exception("tending the contest failed")
                self.contest.faults["tending"] = str(error)
