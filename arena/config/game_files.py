"""Reads a game of the teacher's own. It will run unconfined, so only a config or the command line may lead here."""

import os
from collections.abc import Iterable
from importlib.util import decode_source
from pathlib import Path

from arena.config.document import LARGEST_FILE, at, read_file
from arena.game.kinds.from_file import FromFile, game_of_file
from arena.game.model import RuleSet
from arena.text.language import _
from arena.text.wording import one_line


def is_game_file(name: str) -> bool:
    return name.lower().endswith(".py")


def read_game_file(path: Path, params: dict[str, object]) -> FromFile:
    """The text has no byte order mark and plain line ends, so that a game has the same keys on any system."""
    content = read_file(path)
    if len(content) > LARGEST_FILE:
        at(str(path)).fail(_("The file is past the limit of {most:,} bytes.", most=LARGEST_FILE))
    try:
        source = decode_source(content)
    except (SyntaxError, ValueError):
        at(str(path)).fail(_("This is not UTF-8 text. Save the file as plain UTF-8."))
    return game_of_file(one_line(path.stem), source, params, str(path))


def game_files_of(rule_sets: Iterable[RuleSet]) -> list[Path]:
    games = [each.rules for each in rule_sets if isinstance(each.rules, FromFile) and not each.rules.bundled]
    return sorted({Path(os.path.normpath(game.code.path)) for game in games})
