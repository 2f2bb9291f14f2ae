"""Reads a game of the teacher's own. It will run unconfined, so only a config or the command line may lead here."""

import os
from collections.abc import Iterable
from importlib.util import decode_source
from pathlib import Path

from arena.config.document import LARGEST_FILE
from arena.errors import ArenaError
from arena.game.kinds.from_file import FromFile, game_of_file
from arena.game.model import RuleSet
from arena.text.language import _
from arena.text.wording import one_line


def is_game_file(name: str) -> bool:
    return name.lower().endswith(".py")


def read_game_file(path: Path, params: dict[str, object]) -> FromFile:
    return game_of_file(one_line(path.stem), _source(path), params, str(path))


def game_files_of(rule_sets: Iterable[RuleSet]) -> list[Path]:
    games = [each.rules for each in rule_sets if isinstance(each.rules, FromFile) and not each.rules.bundled]
    return sorted({Path(os.path.normpath(game.code.path)) for game in games})


def _source(path: Path) -> str:
    """Read the text with no byte order mark and plain line ends, so that a game has the same keys on any system."""
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
        if len(content) <= LARGEST_FILE:
            return decode_source(content)
        problem = _("The file is past the limit of {most:,} bytes.", most=LARGEST_FILE)
    except OSError as error:
        problem = _("Cannot read this file: {reason}.", reason=error.strerror)
    except (SyntaxError, ValueError):
        problem = _("This is not UTF-8 text. Save the file as plain UTF-8.")
    raise ArenaError(_("{place}: {problem}", place=str(path), problem=problem))
