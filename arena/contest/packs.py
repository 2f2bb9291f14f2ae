"""The zips that leave a contest's folder: one for pupils, and one for Gradescope. Neither holds a file of the final."""

import io
import zipfile
from pathlib import Path

from arena.config.game_files import game_files_of
from arena.config.tournament import Config
from arena.contest import materials
from arena.contest.folder import Folder
from arena.errors import ArenaError
from arena.text.language import _

_AUTOGRADER = ("setup.sh", "run_autograder", "takeaway_arena-*.whl")


def practice_pack(folder: Folder, practice: Config) -> bytes:
    """All that a pupil needs to run `arena check`."""
    files = {materials.HANDOUT: materials.handout_text(folder, practice).encode()}
    files |= {f"starters/{name}": text.encode() for name, text in materials.starters(folder).items()}
    return _zipped(files | _config_files(folder, practice))


def autograder_pack(folder: Folder, practice: Config) -> bytes | None:
    """None until Arena's wheel lies beside the two scripts."""
    found = [list((folder.root / "gradescope").glob(pattern)) for pattern in _AUTOGRADER]
    if not all(found):
        return None
    return _zipped({path.name: _read(path) for paths in found for path in paths} | _config_files(folder, practice))


def _config_files(folder: Folder, practice: Config) -> dict[str, bytes]:
    files = {folder.practice.name: _read(folder.practice)}
    for path in game_files_of(practice.rule_sets):
        if not path.is_relative_to(folder.root):
            raise ArenaError(
                _(
                    "The game {name} lies outside the contest's folder. Move it in, so that it can be handed out.",
                    name=path.name,
                )
            )
        files[path.relative_to(folder.root).as_posix()] = _read(path)
    return files


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        problem = _("Cannot read this file: {reason}.", reason=error.strerror)
        raise ArenaError(_("{place}: {problem}", place=path.name, problem=problem)) from None


def _zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
            archive.getinfo(name).external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
    return buffer.getvalue()
