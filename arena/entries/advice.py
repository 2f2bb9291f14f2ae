"""Advice for a line of `bots` whose folder was probably not meant as it is read."""

import glob
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path

import yaml

from arena.config.tournament import BotLine
from arena.entries.bot import Bot
from arena.entries.lookup import searched_folder
from arena.entries.source.languages import PYTHON
from arena.entries.source.scanning import suffix_of
from arena.text.language import _, plural

_MOST_NAMED = 20
_QUOTED_FILE = re.compile(rb"""["'/]([^"'/\n]{1,100}\.\w{1,10})["']""")


def holds_no_bot(bot: Bot) -> bool:
    """Do the entry's files show that it is no bot at all? A bot with a mistake in it is still a bot."""
    if bot.problem:
        return bot.problem.code in ("no_files", "no_bot_file", "several_bot_files")
    sources = [source for path, source in bot.files.items() if suffix_of(path) == ".py"]
    is_test = bot.name.startswith("test_") and any(b"def test_" in source for source in sources)
    return bot.form == "python" and (is_test or not any(map(PYTHON.is_bot, sources)))


def advise(line: BotLine, bots: Sequence[Bot], folder: Path, notify: Callable[[str], None]) -> None:
    """`bots` are those of the line that will play."""
    path = searched_folder(line, folder)
    is_whole_folder = bool(line.use) and not (line.name or glob.has_magic(line.use)) and os.path.isdir(path)  # noqa: PTH112
    beside = {each.name for each in path.iterdir()} if is_whole_folder else set()
    strays = sorted(bot.name for bot in bots if holds_no_bot(bot))
    lacking = {bot.name: _data_left_behind(bot, beside) for bot in bots if not holds_no_bot(bot)}

    if len(lacking) == 1 and is_whole_folder:
        [(name, files)] = lacking.items()
        if files or (strays and name.lower() in ("bot", "main")):
            notify(_make_it_one_bot(line, path.name))
            return
    for name, files in lacking.items():
        if files:
            notify(
                _(
                    "{bot} names {files:and 5}, but a bot that is one file gets no data files. "
                    "Move them together into a folder of their own, {folder}.",
                    bot=name,
                    files=files,
                    folder=f"{line.use.rstrip('/')}/{name}/",
                )
            )
    if strays and len(bots) > 1:
        notify(_leave_them_out(line, strays))


def _data_left_behind(bot: Bot, beside: set[str]) -> list[str]:
    """The files beside a bot's one file that it names, and does not get."""
    if bot.submission.file not in beside:
        return []
    named = {name.decode(errors="replace") for source in bot.files.values() for name in _QUOTED_FILE.findall(source)}
    return sorted(name for name in named & beside if name not in bot.files and not name.endswith(".py"))


def _make_it_one_bot(line: BotLine, name: str) -> str:
    return _(
        "{place}: '{folder}' is read as a folder of bots, so each file in it plays alone. "
        "If it is one bot with its files, write {line} in its place.",
        place=line.node.place,
        folder=line.use,
        line=_as_typed({"use": line.use, "name": name}),
    )


def _leave_them_out(line: BotLine, strays: list[str]) -> str:
    return plural(
        "{place}: {bots:and 5} seems to hold no bot. It will forfeit, which lifts the others' win rates. "
        "To leave it out, add it to the config's list, as in: exclude: {names}",
        "{place}: {bots:and 5} seem to hold no bot. They will forfeit, which lifts the others' win rates. "
        "To leave them out, add them to the config's list, as in: exclude: {names}",
        count=len(strays),
        place=line.node.place,
        bots=strays,
        names=_as_typed(strays[:_MOST_NAMED]),
    )


def _as_typed(value: object) -> str:
    return yaml.safe_dump(value, default_flow_style=True, allow_unicode=True, sort_keys=False, width=10_000).strip()
