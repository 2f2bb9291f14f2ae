"""What a run gets from the contest: its entries, as values."""

import glob
import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace

from arena.config.tournament import Config
from arena.contest.contest import Contest
from arena.contest.folder import content_digest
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


def digest_of_bots(contest: Contest, bot_lines: Sequence[str]) -> str:
    """A digest of the files that these lines of a config name, but for the pupils' own entries."""
    root, entries = contest.folder.root, contest.folder.entries
    with contest.lock:
        others = [entries / name for name in contest.register.others_in(entries)]
    named = [root / name for line in bot_lines for name in glob.glob(line, root_dir=root, recursive=True)]  # noqa: PTH207
    places = others + [path for path in named if not path.is_relative_to(entries)]
    files = [file for place in places for file in (place, *place.rglob("*")) if file.is_file()]
    digests = sorted((file.name, content_digest(file)) for file in files if "__pycache__" not in file.parts)
    return hashlib.sha256(ascii(digests).encode()).hexdigest()
