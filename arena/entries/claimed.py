"""The bots that a claim is about."""

import glob
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from arena.config.tournament import BotLine, Config
from arena.entries.advice import holds_no_bot
from arena.entries.bot import Bot
from arena.entries.lineup import Exclusions
from arena.entries.lookup import find_bot, globbed, is_at_hand, searched_folder
from arena.entries.source.formats import could_be_a_bot
from arena.text.language import _


def is_glob(line: BotLine, config: Config) -> bool:
    return glob.has_magic(line.use) and not is_at_hand(line, config.folder)


def is_missing(line: BotLine, config: Config, entrants: Sequence[Bot]) -> bool:
    """Does the line name no entrant, no bundled bot, and no file or folder?"""
    if not line.use or is_at_hand(line, config.folder) or any(bot.name == line.use for bot in entrants):
        return False
    if is_glob(line, config):
        return not _matching(line, config, entrants)
    return not os.path.exists(searched_folder(line, config.folder))  # noqa: PTH110 (Path.exists may raise)


def bots_meant_by(line: BotLine, config: Config, entrants: Sequence[Bot]) -> list[Bot]:
    """A name or a glob means the entrants that are so called. If there is none, it is a bundled bot or a path."""
    found = [bot for bot in entrants if bot.name == line.use]
    if not found and is_glob(line, config):
        if line.name:
            line.node.fail(_("A glob may match several bots, so it takes no 'name'. Remove that."))
        found = _matching(line, config, entrants)
        if not found:
            line.node.fail(
                _("'{pattern}' matches no bot's name, and no bot's path from the config's folder.", pattern=line.use)
            )
    if found:
        return [replace(bot, name=line.name or bot.name, params=bot.params | line.params) for bot in found]
    bot = find_bot(line, config.folder, config.encoding)
    if bot.problem:
        line.node.fail(str(bot.problem))
    return [bot]


def _matching(line: BotLine, config: Config, entrants: Sequence[Bot]) -> list[Bot]:
    by_name = [bot for bot in entrants if fnmatchcase(bot.name.casefold(), line.use.casefold())]
    return by_name or _by_path(line, config, entrants)


def _by_path(line: BotLine, config: Config, entrants: Sequence[Bot]) -> list[Bot]:
    """A file or folder that plays is taken as it plays. Any other counts if it holds a bot and is not excluded."""
    exclusions = Exclusions(config)
    by_name = {bot.name: bot for bot in entrants}
    found: dict[tuple[str, str], Bot] = {}
    for bot in _each_bot_at(line, config):
        namesake = by_name.get(bot.name)
        if namesake and namesake.files == bot.files:
            meant = [namesake]
        else:  # it may play under other names
            meant = [entrant for entrant in entrants if bot.files and entrant.files == bot.files]
        if not (meant or holds_no_bot(bot) or exclusions.covers(bot)):
            meant = [bot]
        found |= {(each.name, each.digest): each for each in meant}
    return list(found.values())


def _each_bot_at(line: BotLine, config: Config) -> Iterator[Bot]:
    """Each file, folder or zip that the glob matches, as a single bot."""
    for path in globbed(line.use, config.folder):
        may_hold_one = path.is_dir() or path.suffix.lower() == ".zip" or could_be_a_bot(PurePosixPath(path.name))
        if may_hold_one and path.exists():
            yield find_bot(BotLine(line.node, use=str(path.absolute())), config.folder, config.encoding)
