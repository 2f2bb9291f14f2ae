"""The practice ladder. Scores show as soon as they are marked, and win rates once the games are played."""

import hashlib
import sys
import time
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import partial
from typing import Literal, get_args

from arena.config.document import node_of
from arena.contest.contest import Contest
from arena.contest.folder import stamp
from arena.contest.marking import why_programs_cannot_run
from arena.contest.marking_queue import RETRY_SECONDS
from arena.contest.results import Placing, play_contest
from arena.contest.runs import Run
from arena.errors import ArenaError

Visibility = Literal["shown", "frozen", "hidden"]
VISIBILITIES: tuple[Visibility, ...] = get_args(Visibility)

_UNPLAYED = sys.maxsize  # a rank behind all those of a run


class Ladder:
    def __init__(self, contest: Contest, cores: int) -> None:
        self._contest = contest
        self._database = contest.database
        self._workers = max(1, cores - 1)  # one core stays free for the next score
        self._run: Run | None = None
        self._run_state = ""
        self._failed: tuple[str, float] = ("", 0)  # the state, and when to try it again
        self._cached: tuple[object, list[Placing]] = (None, [])

    @property
    def is_playing(self) -> bool:
        return self._run is not None

    @property
    def visibility(self) -> Visibility:
        return self._database.setting("ladder_visibility") or "shown"

    def set_visibility(self, visibility: Visibility) -> None:
        if visibility != self.visibility:
            self._database.set(
                ladder_visibility=visibility, frozen_ladder=self.rows() if visibility == "frozen" else []
            )

    def rows_for_pupils(self) -> list[Placing] | None:
        """None while it is hidden."""
        if self.visibility == "frozen":
            return [Placing(*row) for row in self._database.setting("frozen_ladder")]
        return self.rows() if self.visibility == "shown" else None

    def rows(self) -> list[Placing]:
        key = (self._database.revision, self._contest.class_list, self._contest.practice)
        cached_key, rows = self._cached
        if cached_key != key:
            rows = _ranked(self._unranked(), self._contest.practice.rank_by == "score")
            self._cached = (key, rows)
        return rows

    def tend(self, final_is_running: bool) -> None:
        """Start, stop or finish the ladder's games. Scores and the final come first."""
        people_waiting = self._contest.queue.people_waiting()
        if self._run and self._run.is_over():
            self._finish(self._run)
        elif self._run and (final_is_running or people_waiting > 1):
            self._run.stop()
        elif not self._run and not final_is_running and not people_waiting:
            self._start_if_outdated()

    def close(self) -> None:
        if self._run:
            self._run.close()

    def _unranked(self) -> list[Placing]:
        """With the latest scores, but still with the ranks that the last run gave."""
        contest = self._contest
        played = {row.bot: row for row in (Placing(*row) for row in self._database.setting("ladder") or [])}
        entrants = contest.entrants.all()
        has_versions = contest.versions.counts()
        rows = [row for name, row in played.items() if name not in has_versions]
        patterns = [node.text().casefold() for node in contest.practice.exclude]
        for name, version in contest.entries().items():
            if any(fnmatchcase(name.casefold(), pattern) for pattern in patterns):
                continue
            score = version.score if version.is_marked else contest.versions.last_score(name)
            row = played.get(name, Placing(_UNPLAYED, name, score, None, bundled=False))
            rows.append(row._replace(score=score, alias=entrants[name].alias))
        return rows

    def _start_if_outdated(self) -> None:
        contest = self._contest
        config = contest.practice
        entries = contest.entries()
        if not entries or why_programs_cannot_run(config):
            return
        # An entry that the machine cannot mark, say for lack of its compiler, would stop everybody's games.
        unmarked = sorted(name for name, version in entries.items() if not version.is_marked)
        files = [(path, stamp(path)) for path in (contest.folder.practice, *sorted(contest.folder.entries.iterdir()))]
        digests = sorted((name, version.digest) for name, version in entries.items())
        state = hashlib.sha256(
            ascii((digests, unmarked, [(path.name, found) for path, found in files])).encode()
        ).hexdigest()
        failed_state, retry_time = self._failed
        if state == self._database.setting("ladder_state") or (state == failed_state and time.monotonic() < retry_time):
            return
        config = replace(config, exclude=(*config.exclude, *(node_of(name, "ladder") for name in unmarked)))
        self._run = Run(partial(play_contest, config, contest.folder.ladder_results, self._workers, contest.salt))
        self._run_state = state

    def _finish(self, run: Run) -> None:
        self._run = None
        try:
            placings = self._contest.entrants.with_aliases(run.result().placings)
            self._database.set(ladder=placings, ladder_state=self._run_state)
            self._contest.faults.pop("ladder", None)
        except ArenaError as error:
            if not run.was_stopped:
                self._contest.faults["ladder"] = error.text
                self._failed = (self._run_state, time.monotonic() + RETRY_SECONDS)


def _ranked(rows: list[Placing], by_score: bool) -> list[Placing]:
    """Equal results share a rank, and are listed by alias so that their order tells nothing of the names."""
    has_scores = any(row.score is not None for row in rows)
    has_games = any(row.win_rate is not None for row in rows)
    uses_score = (by_score and has_scores) or not has_games

    def merit(row: Placing) -> float:
        if not uses_score:
            return -row.rank  # by win rate, or by rating if the opponents were sampled
        return -1 if row.score is None else row.score

    ranked: list[Placing] = []
    for place, row in enumerate(sorted(rows, key=lambda row: (-merit(row), row.alias)), 1):
        is_tied = ranked and merit(ranked[-1]) == merit(row)
        ranked.append(row._replace(rank=ranked[-1].rank if is_tied else place))
    return ranked
