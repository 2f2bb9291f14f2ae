"""What a run gets from the contest: its entries, as values."""

from collections.abc import Mapping
from dataclasses import replace

from arena.config.tournament import Config
from arena.contest.contest import Contest
from arena.contest.runs import Entry, Handover
from arena.contest.versions import Version


def hand_over(contest: Contest, config: Config, entries: Mapping[int, Version], with_scores: bool = False) -> Handover:
    """The scores that go with the entries are those under the practice config."""
    folder = contest.folder
    with contest.lock:
        entrants, register = contest.entrants.all(), contest.register
        by_name = {}
        for key, version in entries.items():
            entrant = entrants[key]
            if entrant.is_listed and entrant.name in register.owners:
                mark = contest.marks.of(version, unless_stale=True) if with_scores else None
                upload = contest.versions.upload(version)
                by_name[entrant.name] = Entry(key, entrant.title, upload, mark.parts if mark else ())
        if config.roster and config.roster.resolve() == folder.roster.resolve():
            config = replace(config, roster=None)  # the register has the class list
        return Handover(config, folder.entries, register, register.others_in(folder.entries), by_name, contest.salt)
