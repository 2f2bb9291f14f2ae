"""The final: running it, and what it came to."""

import threading
import time
from dataclasses import dataclass, replace
from functools import partial

from arena.config.lookup import find_config
from arena.config.tournament import Config
from arena.contest.contest import Contest
from arena.contest.results import Placing, play_contest
from arena.contest.runs import Run
from arena.errors import ArenaError
from arena.text.language import _


@dataclass(frozen=True)
class Outcome:
    placings: list[Placing]
    notices: list[str]
    rule_sets: list[str]
    digests: dict[str, str]  # of the entries that played
    finished: float


class Final:
    def __init__(self, contest: Contest, cores: int) -> None:
        self._contest = contest
        self._database = contest.database
        self._cores = cores
        self._lock = threading.Lock()
        self.run: Run | None = None
        self.failure = ""
        self._playing: dict[str, object] = {}

    @property
    def outcome(self) -> Outcome | None:
        found = self._database.setting("final")
        return Outcome(**found | {"placings": [Placing(*row) for row in found["placings"]]}) if found else None

    @property
    def is_revealed(self) -> bool:
        return bool(self._database.setting("final_is_revealed"))

    def reveal(self, is_revealed: bool) -> None:
        self._database.set(final_is_revealed=is_revealed and self.outcome is not None)

    def is_outdated(self) -> bool:
        outcome = self.outcome
        return outcome is not None and outcome.digests != self._digests()

    def start(self) -> None:
        with self._lock:
            if self.run:
                return
            contest = self._contest
            config = self._config()
            self._database.set(final=None, final_is_revealed=False, final_is_wanted=True)
            try:
                contest.hold_entries()
            except ArenaError:
                self._database.set(final_is_wanted=False)
                raise
            self._playing = {"rule_sets": [each.name for each in config.rule_sets], "digests": self._digests()}
            self.failure = ""
            self.run = Run(partial(play_contest, config, contest.folder.final_results, self._cores, contest.salt))

    def resume(self) -> None:
        """Go on with a final that was running when the server stopped."""
        if self._database.setting("final_is_wanted"):
            try:
                self.start()
            except ArenaError as error:
                self.failure = error.text

    def stop(self) -> None:
        if run := self.run:
            run.stop()

    def tend(self) -> None:
        with self._lock:
            if not self.run or not self.run.is_over():
                return
            outcome = None
            try:
                played = self.run.result()
                placings = self._contest.entrants.with_aliases(played.placings)
                outcome = self._playing | {"placings": placings, "notices": played.notices, "finished": time.time()}
            except ArenaError as error:
                self.failure = error.text
            try:
                self._database.set(final=outcome, final_is_wanted=False)
            finally:
                self.run = None
                self._contest.release_entries()

    def close(self) -> None:
        if self.run:
            self.run.close()

    def _digests(self) -> dict[str, str]:
        return {name: version.digest for name, version in self._contest.entries().items()}

    def _config(self) -> Config:
        folder = self._contest.folder
        if not folder.final.is_file():
            raise ArenaError(_("{path} is missing. Put your copy of it back.", path=folder.final))
        config = find_config(folder.final)
        if config.roster is None and folder.roster.is_file():
            config = replace(config, roster=folder.roster)
        return config
