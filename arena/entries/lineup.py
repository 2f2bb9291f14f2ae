"""The bots of a tournament, each under a name of its own."""

import re
from collections import Counter
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from itertools import count
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from arena.config.tournament import BotLine, Config
from arena.entries.advice import advise
from arena.entries.bot import Bot
from arena.entries.grouping import grouped
from arena.entries.look_alikes import look_alike_groups
from arena.entries.lookup import Found, find_bots, searched_folder
from arena.entries.reading import Reading
from arena.entries.register import KnownEntries, read_known_entries, with_roster
from arena.entries.roster.class_list import parse_roster
from arena.entries.roster.matching import RosterIndex, matched, tell_of_strangers_and_absentees
from arena.entries.roster.sheets import sheet_bytes
from arena.entries.roster.students import Student
from arena.entries.source.formats import could_be_a_bot
from arena.text.language import _
from arena.text.wording import one_line

MOST_BOTS = 2_000
MOST_SAMPLED_BOTS = 20_000
LARGEST_TOTAL_MB = 2_000
LONGEST_NAME = 60


@dataclass(frozen=True)
class Lineup:
    bots: list[Bot]
    places: tuple[Path, ...]  # the folders that they came from
    roster: tuple[Student, ...] = ()


def lineup_of(config: Config, notify: Callable[[str], None], known: KnownEntries | None = None) -> Lineup:
    """All of a config's bots, matched with its roster, and with what it takes to find look-alikes.

    A live contest gives its `known` entries. Otherwise they are read from a folder that has a register.
    """
    roster: tuple[Student, ...] = ()
    if config.roster:
        with config.where("roster").blamed():
            roster = parse_roster(sheet_bytes(config.roster), str(config.roster), config.encoding, notify)
    lineup = gather(config, config.bots, notify, roster, known)
    groups = look_alike_groups(lineup.bots, config.folder)
    return replace(lineup, bots=[bot.with_submission(look_alike_group=groups[bot.name]) for bot in lineup.bots])


def gather(
    config: Config,
    lines: Sequence[BotLine],
    notify: Callable[[str], None],
    roster: tuple[Student, ...] = (),
    known: KnownEntries | None = None,
) -> Lineup:
    """The bots that some lines of a config name."""
    for line in lines:
        if not (known or line.name or line.command):
            known = read_known_entries(searched_folder(line, config.folder), config.encoding, notify)
    if known and roster:
        known = replace(known, register=with_roster(known.register, RosterIndex(roster), notify))
    if known:
        roster = known.register.students
    reading = Reading(config.encoding, RosterIndex(roster), notify, known)
    exclusions = Exclusions(config)
    settled, entries, places = _find_all(config, lines, reading, exclusions)
    _tell_of_unreadable_names(entries, notify)

    reserved = {bot.name for bot in settled}
    settled = [_with_owner(bot, reading.roster) for bot in settled if not exclusions.covers(bot)]
    # Matching gives a team's entry a new name, and a student a new id. `exclude` may use the old ones or the new.
    # An id of the roster counts only after matching, since a download may use the same number for someone else.
    roster_ids = {student.id for student in roster}
    entries = [found for found in _renamed(entries, reserved, notify) if not exclusions.covers(found.bot, roster_ids)]
    if roster:
        entries = _renamed(_matched(entries, reading), reserved, notify)
        entries = [found for found in entries if not exclusions.covers(found.bot)]
        by_students = [bot for bot in settled if bot.submission.students] + [found.bot for found in entries]
        tell_of_strangers_and_absentees(by_students, [student for student in roster if not student.excluded], notify)
    exclusions.tell_of_unused(notify)
    bots = settled + [found.bot for found in entries]
    return Lineup(sorted(bots, key=lambda bot: bot.name), tuple(sorted(places)), roster)


def _find_all(
    config: Config, lines: Sequence[BotLine], reading: Reading, exclusions: "Exclusions"
) -> tuple[list[Bot], list[Found], set[Path]]:
    """The bots whose names are settled, the other entries, and the folders that they all came from."""
    named: dict[str, Bot] = {}
    entries: dict[tuple[Path, str], Found] = {}
    unranked = set()  # as folders and names, since a folder of entries may hold them too
    known_names = set()
    places = set()
    size = 0
    for line in lines:
        of_line = find_bots(line, config.folder, reading)
        if not reading.roster.students:  # what a student hands in is an entry, whatever it holds
            nobodys = [found.bot for found in of_line if not found.bot.submission.students]
            advise(line, [bot for bot in nobodys if not exclusions.covers(bot)], config.folder, reading.notify)
        for found in of_line:
            # A folder or a glob may hold a known bot that another line has too.
            name = found.bot.name.casefold()
            if (found.is_known or name in known_names) and name in named and named[name].digest == found.bot.digest:
                continue
            if found.is_known:
                known_names.add(name)
            bot = replace(found.bot, name=_tidy(found.bot.name))
            origin = found.origin.resolve()
            if not line.ranked:
                bot = bot.with_submission(ranked=False, students=(), alias="")
                unranked.add((origin.parent, origin.stem))
            places.add(origin.parent)
            size += sum(map(len, bot.files.values()))
            if line.ranked and not (line.name or line.command or bot.bundled or found.is_known):
                entries[origin, bot.digest] = Found(bot, origin, found.bot.name)
            elif named.setdefault(bot.name.casefold(), bot) is not bot:
                line.node.fail(
                    _("Two bots are called '{name}'. Give one a name: {{use: ..., name: other}}.", name=bot.name)
                )
        most_bots = MOST_SAMPLED_BOTS if config.opponents else MOST_BOTS
        if len(named) + len(entries) > most_bots or size > LARGEST_TOTAL_MB * 2**20:
            line.node.fail(
                _(
                    "This is past the limit of {bots:,} bots or {size:,} MB. "
                    "With 'opponents: 30' in place of the whole round robin, the limit is {sampled:,} bots.",
                    bots=most_bots,
                    sampled=MOST_SAMPLED_BOTS,
                    size=LARGEST_TOTAL_MB,
                )
            )
    ranked = [found for found in entries.values() if (found.origin.parent, found.first_name) not in unranked]
    return list(named.values()), ranked, places


def _tidy(name: str) -> str:
    return one_line(name)[:LONGEST_NAME].strip() or "unnamed"


def _matched(entries: list[Found], reading: Reading) -> list[Found]:
    """Matching goes by the names that were handed in. Only a team's entry gets a new name from it."""
    as_handed_in = [replace(found.bot, name=found.first_name) for found in entries]
    kept = []
    for found, bot in zip(entries, matched(as_handed_in, reading.roster, reading.notify), strict=True):
        if bot:
            name = found.bot.name if bot.name == found.first_name else _tidy(bot.name)
            kept.append(replace(found, bot=replace(bot, name=name)))
    return kept


def _with_owner(bot: Bot, roster: RosterIndex) -> Bot:
    """A bot that the config names keeps that name. It is a student's only if the name says so exactly."""
    if bot.bundled or bot.submission.alias or not bot.submission.ranked or not roster.has_exactly(bot.name):
        return bot
    owned = matched([bot], roster, lambda notice: None)[0] or bot
    return replace(owned, name=bot.name)


def _tell_of_unreadable_names(entries: list[Found], notify: Callable[[str], None]) -> None:
    spelt_out = [found for found in entries if re.search("%[89A-F][0-9A-F]", found.bot.name)]
    if names := [found.bot.name for found in spelt_out if "\ufffd" in unquote(found.first_name)]:
        notify(
            _(
                "Some names are not in UTF-8, such as '{name}'. "
                "Name their encoding in the config, as in 'encoding: big5'.",
                name=names[0],
            )
        )


def _renamed(entries: list[Found], reserved: set[str], notify: Callable[[str], None]) -> list[Found]:
    """Entries of one name are told apart by their folders, or else by a number."""
    namesakes = grouped(entries, lambda found: found.bot.name.casefold())
    folders = {name: {found.origin.parent.name for found in some} for name, some in namesakes.items()}
    uses = Counter(name.casefold() for name in [*reserved, *(found.bot.name for found in entries)])
    taken = {name.casefold() for name in reserved} | {name for name, times in uses.items() if times == 1}
    renamed = []
    for found in sorted(entries, key=lambda found: (_first_id(found.bot).zfill(20), found.origin, found.bot.digest)):
        name = found.bot.name
        if uses[name.casefold()] > 1:
            is_in_several_folders = len(folders[name.casefold()]) > 1
            stem = one_line(f"{found.origin.parent.name}-{name}") if is_in_several_folders else name
            candidates = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
            name = next(candidate for candidate in candidates if candidate.casefold() not in taken)
            taken.add(name.casefold())
        if name != found.bot.name:
            notify(_renaming_notice(found, name))
        renamed.append(replace(found, bot=replace(found.bot, name=name)))
    return renamed


def _renaming_notice(found: Found, new_name: str) -> str:
    names = {"name": found.bot.name, "new_name": new_name}
    if student_id := _first_id(found.bot):
        return _("Several bots are called '{name}', so student {id} plays as '{new_name}'.", id=student_id, **names)
    folder = found.origin.parent.name
    return _("Several bots are called '{name}', so the one in {folder} plays as '{new_name}'.", folder=folder, **names)


def _first_id(bot: Bot) -> str:
    return next((student.id for student in bot.submission.students), "")


class Exclusions:
    def __init__(self, config: Config) -> None:
        self._patterns = [(node, node.text().casefold()) for node in config.exclude]
        self._used: set[str] = set()

    def covers(self, bot: Bot, ignored_ids: Container[str] = ()) -> bool:
        """Does a pattern match the bot's name, a student's id, or the file or folder that the bot came as?"""
        ids = [student.id for student in bot.submission.students]
        names = [bot.name, *(each for each in ids if each and each not in ignored_ids)]
        if not bot.submission.site and not bot.bundled:
            names += _names_on_disk(bot)
        matching = {
            pattern
            for _node, pattern in self._patterns
            for name in map(str.casefold, names)
            if name == pattern or fnmatchcase(name, pattern)
        }
        self._used |= matching
        return bool(matching)

    def tell_of_unused(self, notify: Callable[[str], None]) -> None:
        for node, pattern in self._patterns:
            # As in a .gitignore, a pattern of files may wait for them.
            is_for_files = pattern.endswith("/") or pattern.startswith("*.") or could_be_a_bot(PurePosixPath(pattern))
            if pattern not in self._used and not is_for_files:
                notify(_("{place}: exclude: '{pattern}' matches no bot.", place=node.place, pattern=node.text()))


def _names_on_disk(bot: Bot) -> list[str]:
    """The names that `exclude` may use: `util` and `util.py` for a file, and `old/` for a folder."""
    only_documents = bot.problem.argument("found") if bot.problem and bot.problem.code == "no_bot_file" else ()
    own_files = [name for name in (bot.submission.file, *only_documents) if bot.name in name]
    stems = [PurePosixPath(name).stem for name in own_files]
    return [*own_files, *stems] if bot.name in stems else [f"{bot.name}/", *own_files, *stems]
