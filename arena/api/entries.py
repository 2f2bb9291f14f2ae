"""What `arena entries` shows: how entries are read, without playing them."""

import glob
from dataclasses import replace
from pathlib import Path
from typing import TypedDict

from arena.api.messages import tell
from arena.config.document import node_of, read_document
from arena.config.lookup import bundled, find_config
from arena.config.tournament import BotLine, Config, read_encoding
from arena.entries.lineup import lineup_of
from arena.entries.look_alikes import same_as
from arena.entries.roster.students import Student
from arena.entries.source.languages import CARD
from arena.errors import ArenaError
from arena.text.language import _


class EntryRow(TypedDict):
    bot: str
    student: str
    id: str
    late: bool
    file: str
    problem: str
    same_as: list[str]


def entry_rows(path: str, encoding: str | None = None) -> list[EntryRow]:
    """List the entries of a config, or of anything that one line of its `bots` could name."""
    config = _config(path)
    if encoding:
        config = replace(config, encoding=read_encoding(node_of(encoding, "--encoding")))
    bots = lineup_of(config, tell).bots
    look_alikes = same_as({bot.name: bot.submission.look_alike_group for bot in bots})
    rows = []
    for bot in bots:
        students = bot.submission.students or (() if bot.bundled or not bot.submission.ranked else (Student(bot.name),))
        rows.append(
            EntryRow(
                bot=bot.name,
                student="; ".join(student.name for student in students),
                id="; ".join(student.id for student in students if student.id),
                late=any(student.late for student in students),
                file=bot.submission.file,
                problem=str(bot.problem or ""),
                same_as=look_alikes[bot.name],
            )
        )
    return rows


def _config(text: str) -> Config:
    path = Path(text)
    if path.suffix.lower() in CARD.suffixes and path.is_file():
        keys = read_document(path).value
        is_config = not (isinstance(keys, dict) and "advice" in keys)
    else:
        is_config = text.lower() in bundled("configs") and not path.exists()
    if is_config:
        return find_config(text)
    if not path.exists() and not glob.has_magic(text):
        raise ArenaError(_("{path} does not exist. Name a download, a folder of entries or a config.", path=text))
    return replace(find_config({}), bots=(BotLine(node_of(text, "entries"), use=text),))
