"""One version's result, as both its pupil and the teacher see it."""

import io
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from pathlib import PurePath

from flask import Response, render_template, send_file
from werkzeug.exceptions import NotFound

from arena.contest import materials
from arena.contest.sources import Source, differences, faulty_line, sources_of
from arena.contest.versions import MOST_KEPT_MB, MOST_VERSIONS, Version
from arena.errors import ArenaError
from arena.reports.feedback.content import FaultInWords, Feedback
from arena.reports.replays import replay_data
from arena.score.comparison import HeadToHead
from arena.score.levels import LevelScore
from arena.site.contest.access import contest, services
from arena.store.scores import PartScore, total_score
from arena.text.language import _


class Result:
    def __init__(self, version: Version) -> None:
        self.version = version
        self.previous = next((old for old in contest.versions.of(version.entrant) if old.number < version.number), None)
        self.mark = contest.marks.of(version) if version.is_marked else None
        title = _("Version {number}", number=version.number)
        self.feedback = Feedback(known_parts(version), contest.practice.rule_sets, title)
        previous_mark = contest.marks.of(self.previous) if self.previous else None
        self._old_parts = previous_mark.parts if previous_mark else ()
        self._conduct = services.ladder.conduct_of(version)

    @property
    def change(self) -> float | None:
        return change_between(self.previous, self.version)

    def change_in(self, part: PartScore) -> float | None:
        old_scores = {(old.rules_name, old.band): old.score for old in self._old_parts}
        old = old_scores.get((part.rules_name, part.band))
        return None if old is None or part.score is None else round(part.score) - round(old)

    def change_at(self, level: LevelScore) -> float | None:
        names = {rule_set.name for rule_set in level.rule_sets}
        old = total_score(part for part in self._old_parts if part.rules_name in names)
        return None if old is None or level.score is None else round(level.score - old, 1)

    def faulty_line(self, file_name: str) -> int | None:
        faults = [fault for part in self.feedback.reached_parts for fault in part.faults]
        return faulty_line(file_name, [*faults, *(case for _rules, case in self._conduct.forfeits.values())])

    @cached_property
    def ladder_forfeits(self) -> list[FaultInWords]:
        return replace(self.feedback, conduct=self._conduct).forfeits


def change_between(old: Version | None, new: Version) -> float | None:
    if old is None or old.score is None or new.score is None:
        return None
    return round(new.score - old.score, 1)


def history_page(template: str, entrant: int) -> str:
    """The page lists the versions, the latest first, each with its change of score."""
    versions = contest.versions.of(entrant)
    return render_template(
        template,
        entrant=contest.entrants.get(entrant),
        history=[(version, change_between(old, version)) for version, old in pairwise([*versions, None]) if version],
        entry=contest.versions.current().get(entrant),
        most_versions=MOST_VERSIONS,
        most_mb=MOST_KEPT_MB,
    )


def find_version(entrant: int, number: int) -> Version:
    for version in contest.versions.of(entrant):
        if version.number == number:
            return version
    raise NotFound(_("There is no version {number}.", number=number))


def known_parts(version: Version) -> Sequence[PartScore]:
    if version.is_marked and (mark := contest.marks.of(version)):
        return mark.parts
    so_far = contest.queue.so_far(version)
    return so_far.all_parts if so_far else ()


def version_page(entrant: int, number: int) -> str:
    result = Result(find_version(entrant, number))
    contest.queue.ask_for(result.version)
    sources, duels = _sources(result.version), _duels(result)
    lost = next(iter(result.feedback.lost_games), None)
    return render_template(
        "contest/version.html",
        result=result,
        entrant=contest.entrants.get(entrant),
        entry=contest.versions.current()[entrant],
        sources=sources,
        is_editable=materials.starter_like(contest.folder, result.version.file_name) is not None,
        differences=_differences(result.previous, sources),
        duels=duels,
        awaits_duels=any(None in results for results in duels.values()),
        lost_game={"rules": lost.rules, "data": replay_data([result.feedback.replay(lost)])} if lost else None,
    )


def version_file(entrant: int, number: int) -> Response:
    upload = contest.versions.upload(find_version(entrant, number))
    return download(upload.content, upload.file_name)


def download(content: bytes, name: str) -> Response:
    """Send a file that the browser saves and never shows, whatever it holds."""
    return send_file(io.BytesIO(content), "application/octet-stream", as_attachment=True, download_name=name)


def _duels(result: Result) -> dict[str, list[HeadToHead | str | None]]:
    """Ask for the games of this version, and of the one before, against each fixed opponent."""
    trials, versions = services.trials, [each for each in (result.version, result.previous) if each]
    opponents = trials.fixed_opponents() if result.mark else []
    return {line.name or PurePath(line.use).stem: [trials.games(each, line) for each in versions] for line in opponents}


def _sources(version: Version) -> list[Source]:
    return sources_of(contest.versions.upload(version), contest.practice.encoding)


def _differences(previous: Version | None, sources: list[Source]) -> list[str] | None:
    with suppress(ArenaError):  # a damaged version says so on its own page
        return differences(_sources(previous), sources) if previous else None
    return None
