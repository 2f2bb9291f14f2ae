"""A zip of a running contest's folder. Unpacked, it is a contest folder again."""

import os
import sqlite3
import zipfile
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import IO

from arena.contest.contest import Contest
from arena.errors import ArenaError
from arena.text.language import _

_LEFT_OUT = (".git", ".venv", "__pycache__")


def write_backup(contest: Contest, file: IO[bytes]) -> None:
    """The stores of the ladder and of a running final are left out: they change all the time, and are derived."""
    folder = contest.folder
    changing = {folder.ladder_results, folder.final_results, folder.final_scores}
    try:
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
            with contest.lock:  # so that the class list, the codes and the entries fit the database
                archive.writestr(_name(folder.database, folder.root), _snapshot(folder.database))
                _add(archive, _files_in(folder.root, {folder.data}), folder.root)
            for place in set(filter(Path.is_dir, folder.data.iterdir())) - changing:
                _add(archive, _files_in(place, set()), folder.root)
    except (OSError, sqlite3.Error) as error:
        raise ArenaError(_("The backup could not be made: {reason}.", reason=str(error))) from None


def _snapshot(database: Path) -> bytes:
    with closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)) as connection:
        return connection.serialize()


def _files_in(place: Path, left_out: set[Path]) -> Iterator[Path]:
    for path in sorted(place.iterdir()):
        if path.is_file():
            yield path
        elif path.is_dir() and not (path.is_symlink() or path.name in _LEFT_OUT or path in left_out):
            yield from _files_in(path, left_out)


def _add(archive: zipfile.ZipFile, files: Iterator[Path], root: Path) -> None:
    for path in files:
        with suppress(FileNotFoundError):  # such as an editor's temporary file
            archive.write(path, _name(path, root))


def _name(path: Path, root: Path) -> str:
    name = f"{root.name}/{path.relative_to(root).as_posix()}"
    return os.fsencode(name).decode(errors="backslashreplace")
