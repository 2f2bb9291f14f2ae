"""The bots of a tournament, each under a name of its own."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from itertools import count
from pathlib import Path

from arena.config.tournament import BotLine, Config
from arena.entries.bot import Bot
from arena.entries.lookup import find_bots
from arena.wording import one_line

MOST_BOTS = 2_000
LARGEST_FIELD_MB = 2_000
LONGEST_NAME = 60


@dataclass(frozen=True)
class Field:
    bots: list[Bot]
    places: tuple[Path, ...]  # the folders that they came from


def gather(config: Config, lines: Sequence[BotLine], notify: Callable[[str], None]) -> Field:
    chosen: dict[str, Bot] = {}  # bots whose names the config gives, by folded name
    entries: dict[tuple[Path, str], Bot] = {}
    places, size = set(), 0
    for line in lines:
        found = find_bots(line, config.folder)
        for notice in found.notices:
            notify(notice)
        for bot, origin in found.bots:
            bot = replace(bot, name=one_line(bot.name)[:LONGEST_NAME].strip() or "unnamed")
            places.add(origin.resolve().parent)
            size += sum(map(len, bot.files.values()))
            if not (line.name or line.command or bot.bundled):
                entries[origin.resolve(), bot.digest] = bot
            elif chosen.setdefault(bot.name.casefold(), bot) is not bot:
                line.node.fail(f"Two bots are called '{bot.name}'. Give one a name: {{use: ..., name: other}}.")
        if len(chosen) + len(entries) > MOST_BOTS or size > LARGEST_FIELD_MB * 2**20:
            line.node.fail(f"This is past the limit of {MOST_BOTS:,} bots or {LARGEST_FIELD_MB:,} MB. Split the field.")
    if misspelt := [bot.name for bot in entries.values() if re.search("%[89A-F][0-9A-F]", bot.name)]:
        notify(
            f"Some names are not in UTF-8, such as '{misspelt[0]}'. Unpack the archive, and name its folder instead."
        )
    bots = [*chosen.values(), *_renamed(entries, set(chosen), notify)]
    return Field(sorted(_without_excluded(bots, config, notify), key=lambda bot: bot.name), tuple(sorted(places)))


def _renamed(entries: dict[tuple[Path, str], Bot], taken: set[str], notify: Callable[[str], None]) -> list[Bot]:
    """Entries of one name are told apart by their folders, or else by a number."""
    folders: dict[str, set[str]] = {}
    for (origin, _), bot in entries.items():
        folders.setdefault(bot.name.casefold(), set()).add(origin.parent.name)
    uses = Counter([*taken, *(bot.name.casefold() for bot in entries.values())])
    taken |= {name for name, times in uses.items() if times == 1}
    renamed = []
    for (origin, _), bot in sorted(entries.items(), key=lambda item: (_id_order(item[1]), item[0])):
        name = bot.name
        if uses[name.casefold()] > 1:
            stem = one_line(f"{origin.parent.name}-{name}") if len(folders[name.casefold()]) > 1 else name
            candidates = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
            name = next(candidate for candidate in candidates if candidate.casefold() not in taken)
            taken.add(name.casefold())
        if name != bot.name:
            source = f"student {bot.student.id}" if bot.student else f"the one in {origin.parent.name}"
            notify(f"Several bots are called '{bot.name}', so {source} plays as '{name}'.")
        renamed.append(replace(bot, name=name))
    return renamed


def _id_order(bot: Bot) -> str:
    return bot.student.id.zfill(20) if bot.student else ""


def _without_excluded(bots: list[Bot], config: Config, notify: Callable[[str], None]) -> list[Bot]:
    excluded: set[str] = set()
    for node in config.exclude:
        pattern = node.text().casefold()
        matched = {
            bot.name
            for bot in bots
            for known_as in (bot.name.casefold(), bot.student.id if bot.student else "")
            if known_as and (known_as == pattern or fnmatchcase(known_as, pattern))
        }
        if not matched:
            notify(f"{node.place}: exclude: '{node.text()}' matches no bot.")
        excluded |= matched
    return [bot for bot in bots if bot.name not in excluded]
