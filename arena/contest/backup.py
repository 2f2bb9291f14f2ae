"""A zip of a running contest's folder. Unpacked, it is a contest folder again."""

import os
import sqlite3
import tempfile
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO

from arena.contest.contest import Contest
from arena.contest.final_folder import FinalFolder
from arena.contest.named_files import files_in, portable_copy
from arena.errors import ArenaError
from arena.text.language import _


def write_backup(contest: Contest, file: IO[bytes]) -> None:
    """The games of the ladder and of an unfinished final are left out: they change, and can be played again."""
    folder = contest.folder
    changing = {folder.ladder_results}
    for final in map(FinalFolder, folder.finals.glob("*")):
        changing |= {final.playing, final.scores.with_suffix(".unfinished")}

    def by_name(place: Path, left_out: set[Path]) -> dict[str, Path | bytes]:
        return {path.relative_to(folder.root).as_posix(): path for path in files_in(place, left_out)}

    try:
        with (
            zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive,
            tempfile.TemporaryDirectory() as scratch,
        ):
            with contest.lock:  # so that the class list, the codes and the entries fit the database
                contest.database.copy_to(snapshot := Path(scratch, folder.database.name))
                files = (
                    by_name(folder.root, {folder.data}) | portable_copy(folder.practice) | portable_copy(folder.final)
                )
                _add(archive, files | {folder.database.relative_to(folder.root).as_posix(): snapshot}, folder.root)
            for place in set(filter(Path.is_dir, folder.data.iterdir())) - changing:
                _add(archive, by_name(place, changing), folder.root)
    except (OSError, sqlite3.Error) as error:
        raise ArenaError(_("The backup could not be made: {reason}.", reason=str(error))) from None


def _add(archive: zipfile.ZipFile, files: Mapping[str, Path | bytes], root: Path) -> None:
    for name, source in files.items():
        name = os.fsencode(f"{root.name}/{name}").decode(errors="backslashreplace")
        if isinstance(source, bytes):
            archive.writestr(name, source)
            continue
        with suppress(FileNotFoundError):  # such as an editor's temporary file
            archive.write(source, name)
