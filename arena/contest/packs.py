"""The zips that leave a contest's folder: one for pupils, and one for Gradescope. Neither holds a file of the final."""

import io
import zipfile
from pathlib import Path

from arena.config.game_files import game_files_of
from arena.config.tournament import Config
from arena.contest import materials
from arena.contest.folder import Folder
from arena.errors import ArenaError
from arena.game.levels import without_retracted
from arena.text.language import _

_WHEEL = "takeaway_arena-*.whl"
_AUTOGRADER = ("setup.sh", "run_autograder", _WHEEL)


def practice_pack(folder: Folder, practice: Config) -> bytes:
    """All that a pupil needs to run `arena check`."""
    files = {materials.HANDOUT: materials.handout_text(folder, practice).encode()}
    files |= {f"starters/{name}": text.encode() for name, text in materials.starters(folder).items()}
    wheel = max((folder.root / "gradescope").glob(_WHEEL), key=lambda path: path.stat().st_mtime, default=None)
    if wheel:
        files[wheel.name] = _read(wheel)
    files["README.txt"] = _how_to_install(wheel).encode()
    return _zipped(files | _config_files(folder, practice))


def _how_to_install(wheel: Path | None) -> str:
    """Arena is in no package index, so pip is always given a file or a folder."""
    if wheel:
        where = _("To install Arena, unpack this zip, open a terminal in its folder, and type:")
    else:
        where = _("To install Arena, get its folder from your teacher, open a terminal in that folder, and type:")
    paragraphs = [
        _("Arena needs Python 3.11 or later."),
        where,
        f"    python -m pip install {wheel.name if wheel else '.'}",
        _("Then, in the folder that holds practice.yaml, try a starter:"),
        "    python -m arena check starters/starter.py",
        _("The rules of the contest are in handout.md."),
    ]
    return "\n\n".join(paragraphs) + "\n"


def autograder_pack(folder: Folder, practice: Config) -> bytes | None:
    """There is no pack until Arena's wheel lies beside the two scripts."""
    found = [list((folder.root / "gradescope").glob(pattern)) for pattern in _AUTOGRADER]
    if not all(found):
        return None
    return _zipped({path.name: _read(path) for paths in found for path in paths} | _config_files(folder, practice))


def _config_files(folder: Folder, practice: Config) -> dict[str, bytes]:
    config = _read(folder.practice).decode(errors="surrogateescape")
    files = {folder.practice.name: without_retracted(config).encode(errors="surrogateescape")}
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
