"""Advice for a line of `bots` whose folder was probably not meant as it is read."""

import glob
from collections.abc import Callable, Sequence
from pathlib import Path, PurePosixPath

import yaml

from arena.config.tournament import BotLine
from arena.entries.bot import Bot
from arena.entries.lookup import searched_folder
from arena.entries.source.scanning import looks_like_a_bot, suffix_of
from arena.text.language import _, plural

_MOST_NAMED = 20


def holds_no_bot(bot: Bot) -> bool:
    """As far as its files tell. A bot with a mistake in it is still a bot."""
    if bot.problem:
        return bot.problem.code in ("no_files", "no_bot_file", "several_bot_files")
    sources = [source for path, source in bot.files.items() if suffix_of(PurePosixPath(path)) == ".py"]
    is_test = bot.name.startswith("test_") and any(b"def test_" in source for source in sources)
    return bot.form == "python" and (is_test or not any(looks_like_a_bot(".py", source) for source in sources))


def advise(line: BotLine, bots: Sequence[Bot], folder: Path, notify: Callable[[str], None]) -> None:
    """`bots` are those of the line that will play."""
    strays = [bot.name for bot in bots if holds_no_bot(bot)]
    if len(bots) < 2 or not strays:
        return
    playable = [bot for bot in bots if not holds_no_bot(bot)]
    path = searched_folder(line, folder)
    is_whole_folder = path.is_dir() and not glob.has_magic(line.use)
    if len(playable) == 1 and is_whole_folder and _seems_to_own(playable[0], path):
        notify(
            _(
                "{place}: '{folder}' is read as a folder of bots, so {bots:and 5} each play alone. "
                "If it is one bot with its files, write {line} in its place.",
                place=line.node.place,
                folder=line.use,
                bots=sorted(bot.name for bot in bots),
                line=_as_typed({"use": line.use, "name": path.name}),
            )
        )
    else:
        notify(
            plural(
                "{place}: {bots:and 5} seems to hold no bot. It will forfeit, which lifts the others' win rates. "
                "To leave it out, list it in the config, as in: exclude: {names}",
                "{place}: {bots:and 5} seem to hold no bot. They will forfeit, which lifts the others' win rates. "
                "To leave them out, list them in the config, as in: exclude: {names}",
                count=len(strays),
                place=line.node.place,
                bots=sorted(strays),
                names=_as_typed(sorted(strays)[:_MOST_NAMED]),
            )
        )


def _seems_to_own(bot: Bot, folder: Path) -> bool:
    """Is it named as an entry's main file is, or does it name a file beside it that it did not get?"""
    left_behind = [path.name.encode(errors="replace") for path in folder.iterdir() if path.name not in bot.files]
    names_one = any(name in source for name in left_behind if b"." in name for source in bot.files.values())
    return bot.name.lower() in ("bot", "main") or names_one


def _as_typed(value: object) -> str:
    return yaml.safe_dump(value, default_flow_style=True, allow_unicode=True, sort_keys=False, width=10_000).strip()
