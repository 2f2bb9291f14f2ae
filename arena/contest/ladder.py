"""The practice ladder. Scores show as soon as they are marked, and win rates once the games are played."""

import time
from collections.abc import Container
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import partial
from typing import Literal, get_args

from arena.background.child import Child, CutShort
from arena.config.game_files import game_files_of
from arena.contest import runs
from arena.contest.contest import Contest
from arena.contest.folder import content_digest, digest_of
from arena.contest.marking import why_programs_cannot_run
from arena.contest.marking_queue import RETRY_SECONDS
from arena.contest.runs import Handover, Placing, Played, Table
from arena.contest.versions import Version
from arena.errors import ArenaError
from arena.store.records import Conduct
from arena.store.serialising import from_data, to_data

Visibility = Literal["shown", "frozen", "hidden"]
VISIBILITIES: tuple[Visibility, ...] = get_args(Visibility)


class Ladder:
    def __init__(self, contest: Contest, cores: int) -> None:
        self._contest = contest
        self._database = contest.database
        self._workers = max(1, cores - 1)  # one core stays free for the next score
        self._run: Child | None = None
        self._run_state = ""
        self._failed: tuple[str, float] = ("", 0)  # the state, and when to try it again
        self._cached: dict[str, tuple[object, Table]] = {}

    @property
    def is_playing(self) -> bool:
        return self._run is not None

    @property
    def visibility(self) -> Visibility:
        return self._database.setting("ladder_visibility") or "shown"

    def set_visibility(self, visibility: Visibility) -> None:
        if visibility != self.visibility:
            with self._database.transaction():  # so that no games end between reading the table and freezing it
                frozen = to_data(self.table()) if visibility == "frozen" else None
                self._database.set(ladder_visibility=visibility, frozen_ladder=frozen)

    def table_for_pupils(self) -> Table | None:
        """Pupils get no table while the ladder is hidden."""
        if self.visibility == "hidden":
            return None
        return self._shown("frozen_ladder" if self.visibility == "frozen" else "ladder")

    def table(self) -> Table:
        return self._shown("ladder")

    def conduct_of(self, version: Version) -> Conduct:
        """Return the version's forfeits, if it played in the ladder's latest games."""
        kept = self._database.setting("ladder_conduct") or {}
        return from_data(kept.get(f"{version.entrant}-{version.digest}", {}), Conduct)

    def advance(self, final_is_running: bool) -> None:
        """Start, stop or finish the ladder's games. Scores and the final come first."""
        people_waiting = self._contest.queue.people_waiting()
        if self._run is None:
            if not final_is_running and not people_waiting:
                self._start_if_outdated()
        elif self._run.is_done():
            self._finish(self._run)
        elif final_is_running or people_waiting > 1:
            self._run.interrupt()

    def close(self) -> None:
        if self._run:
            self._run.stop()

    def _shown(self, setting: str) -> Table:
        """A stored table, with only those who still take part."""
        contest = self._contest
        state = (self._database.revision, contest.class_list, contest.practice)
        cached_state, table = self._cached.get(setting, (None, Table()))
        if cached_state != state:
            table = from_data(self._database.setting(setting) or {}, Table)
            rows = self._taking_part(table.rows, is_live=setting == "ladder")
            table = runs.ranked_table(rows, table.opponents, contest.practice)
            self._cached[setting] = (state, table)
        return table

    def _taking_part(self, stored: list[Placing], is_live: bool) -> list[Placing]:
        """The live ladder has each latest entry, and the frozen one those of its moment."""
        contest = self._contest
        entrants, scores, last_scores = contest.entrants.all(), contest.marks.scores(), contest.versions.last_scores()
        patterns = [node.text().casefold() for node in contest.practice.exclude]
        played = {row.entrant: row for row in stored}
        rows = [row for row in stored if row.entrant is None]
        for key, version in contest.entries().items():
            entrant, row = entrants[key], played.get(key)
            if any(fnmatchcase(entrant.name.casefold(), pattern) for pattern in patterns):
                continue
            if is_live and not (row and row.version == version.digest):
                score = last_scores.get(key)  # until this version has its own
                row = Placing("", entrant.alias, entrant=key, score=score, version=version.digest, awaits_games=True)
            if row:
                score = scores.get(row.version, row.score) if is_live or row.awaits_games else row.score
                awaits_games = row.awaits_games and row.version == version.digest  # a replaced one never gets them
                rows.append(replace(row, bot=entrant.name, title=entrant.title, score=score, awaits_games=awaits_games))
        return rows

    def _start_if_outdated(self) -> None:
        contest = self._contest
        with contest.lock:
            config, damaged = contest.practice, contest.versions.damaged
            # An entry that the machine cannot mark, say for lack of its compiler, would stop everybody's games.
            marked = {key: version.digest for key, version in contest.entries().items() if version.is_marked}
            digests = {key: digest for key, digest in marked.items() if digest not in damaged}
            if not digests or why_programs_cannot_run(config):
                return
            files = [content_digest(path) for path in (contest.folder.practice, *game_files_of(config.rule_sets))]
            files.append(contest.folder.digest_of_bots([line.use for line in config.bots], contest.register))
            if upgrade := self._database.setting("library_upgrade"):
                files.append(upgrade)
            state = digest_of((sorted(digests.items()), contest.class_list.digest, files))
            failed_state, retry_time = self._failed
            is_resting = state == failed_state and time.monotonic() < retry_time
            if is_resting or state == self._database.setting("ladder_state"):
                return
            job = partial(runs.play, self._handover(digests), contest.folder.ladder_results, self._workers)
        self._run, self._run_state = runs.start(job), state

    def _handover(self, playing: Container[int]) -> Handover:
        contest, folder = self._contest, self._contest.folder.entries
        contestants, register = contest.contestants(), contest.register
        uploads, marks = {}, {}
        for each in contestants:
            if each.entry and each.entry.entrant in playing and each.name in register.owners:
                uploads[each.name] = contest.versions.upload(each.entry)
                if mark := contest.marks.details(each.entry.digest, unless_stale=True):
                    marks[each.name] = mark
        others = register.others_in(folder)
        return Handover(contest.practice, folder, register, others, contestants, uploads, contest.salt, marks)

    def _finish(self, run: Child) -> None:
        contest = self._contest
        try:
            played: Played = run.result()
            self._keep(played)
            contest.faults.pop("ladder", None)
            contest.mended += played.mended
        except (ArenaError, RuntimeError) as error:
            if not (run.was_interrupted and isinstance(error, CutShort)):
                contest.faults["ladder"] = error.args[0]
                self._failed = (self._run_state, time.monotonic() + RETRY_SECONDS)
        finally:
            run.stop()
            self._run = None

    def _keep(self, played: Played) -> None:
        """On a frozen ladder, a row that awaited the games of one of these versions gets them."""
        by_version = {(row.entrant, row.version): row for row in played.table.rows}
        own = [row for row in played.table.rows if row.version and row.bot in played.conduct]
        conduct = {f"{row.entrant}-{row.version}": to_data(played.conduct[row.bot]) for row in own}
        with self._database.transaction():
            self._database.set(ladder=to_data(played.table), ladder_state=self._run_state, ladder_conduct=conduct)
            if self.visibility == "frozen":
                frozen = from_data(self._database.setting("frozen_ladder"), Table)
                rows = [
                    by_version.get((row.entrant, row.version), row) if row.awaits_games else row for row in frozen.rows
                ]
                self._database.set(frozen_ladder=to_data(replace(frozen, rows=rows)))
