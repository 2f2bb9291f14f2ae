"""The files that a config names. They are found in its text, so no game runs and the config may be faulty."""

import glob
import json
import os
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Container, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import yaml

from arena.config.document import LOADER, Node
from arena.config.game_files import is_game_file
from arena.config.tournament import BotLine
from arena.contest.folder import stamp
from arena.entries.lookup import find_bot, typed_path
from arena.sandbox.spawn import installed_program

_CLUTTER = (".git", ".venv", "__pycache__")
_OUTSIDE = "outside"  # the folder of a copy in which the files from elsewhere lie
_KEYS_OF_WORDS = ("name", "title", "hint", "note")


class _Value(NamedTuple):
    text: str
    start: int
    end: int


def config_stamps(config: Path) -> list[object]:
    """A value that changes when the config does, or one of its games."""
    own = stamp(config)
    return [own, *map(stamp, _game_files(config, own))]


@lru_cache(maxsize=8)
def _game_files(config: Path, _stamp: object) -> list[Path]:
    try:
        values = _values(_text_of(config.read_bytes()))
    except OSError:
        return []
    return [typed_path(value.text.strip(), config.parent) for value in values if is_game_file(value.text.strip())]


def portable_copy(
    config: Path, content: bytes | None = None, left_out: Container[Path] = ()
) -> dict[str, Path | bytes]:
    """The config, or this content in its place, and all that it names, by their names in a copy of its folder.

    Links are followed. What lies outside the folder comes into the copy, whose config then names it there.
    """
    if content is None and not config.is_file():
        return {}
    content, folder = content or config.read_bytes(), config.parent
    text = original = _text_of(content)
    files: dict[str, Path | bytes] = {}
    for value in reversed(_values(text)):
        words = [value.text] if _matches(value.text, folder) else value.text.split()  # such as those of a command
        for path in (path for word in words for path in _matches(word, folder)):
            files |= {_name_in_copy(file, folder): file for file in _with_helpers(path, left_out)}
        renamed = [_word_in_copy(word, folder) for word in words]
        if renamed != words:
            quoted = json.dumps(" ".join(renamed), ensure_ascii=False)
            text = text[: value.start] + quoted + text[value.end :]
    return files | {config.name: content if text == original else text.encode()}


def files_in(place: Path, left_out: Container[Path] = ()) -> Iterator[Path]:
    """Linked folders inside it are left out, since a link may lead anywhere."""
    for path in sorted(place.iterdir()):
        if path in left_out:
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not (path.is_symlink() or path.name in _CLUTTER):
            yield from files_in(path, left_out)


def _matches(word: str, folder: Path) -> list[Path]:
    """What a word names, but for an installed program, and the folders that hold the config."""
    path = typed_path(word.strip(), Path())
    if path.is_absolute() and not path.suffix and installed_program(word):
        return []
    pattern = glob.escape(str(path)) if os.path.exists(folder / path) else str(path)  # noqa: PTH110 (never raises)
    paths = [folder / name for name in glob.glob(pattern, root_dir=folder, recursive=True)]  # noqa: PTH207
    return [path for path in paths if not folder.resolve().is_relative_to(path.resolve())]


def _word_in_copy(word: str, folder: Path) -> str:
    path = typed_path(word.strip(), Path())
    may_lead_outside = path.is_absolute() or os.pardir in path.parts
    return _name_in_copy(folder / path, folder) if may_lead_outside and _matches(word, folder) else word


def _with_helpers(path: Path, left_out: Container[Path]) -> Iterator[Path]:
    """A Python bot may import the files beside it."""
    if path.is_dir():
        yield from files_in(path, left_out)
    elif path.is_file():
        yield path
        if path.suffix == ".py":
            bot = find_bot(BotLine(Node("", "", 0), f"./{path.name}"), path.parent)
            yield from (path.parent / name for name in bot.files if (path.parent / name).is_file())


def _name_in_copy(path: Path, folder: Path) -> str:
    parts = Path(os.path.relpath(path, folder)).parts
    if os.pardir in parts:
        parts = (_OUTSIDE, *("up" if part == os.pardir else part for part in parts))
    return "/".join(parts)


def _text_of(content: bytes) -> str:
    """Decode a config as its reader does, for which a no-break space is a space."""
    encoding = "utf-16" if content.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) else "utf-8-sig"
    return content.decode(encoding, "replace").replace("\N{NO-BREAK SPACE}", " ")


def _values(text: str) -> list[_Value]:
    """List the values that may name a file, in the order of the text."""
    values = []
    key = ""
    with suppress(yaml.YAMLError):
        for event in yaml.parse(text, LOADER):
            if isinstance(event, yaml.ScalarEvent) and event.start_mark and event.end_mark:
                if text.startswith(":", event.end_mark.index):
                    key = event.value
                    continue
                if key not in _KEYS_OF_WORDS:
                    values.append(_Value(event.value, event.start_mark.index, event.end_mark.index))
            key = ""
    return values
