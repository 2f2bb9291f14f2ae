"""Keeps `entries/` equal to the current versions, so that the command line plays the same contest."""

from collections.abc import Callable
from pathlib import Path

from arena.contest.folder import Folder
from arena.contest.marking import Upload
from arena.files import replace_file


def write_entry(folder: Folder, name: str, upload: Upload | None, is_kept: Callable[[Upload], bool]) -> None:
    """None removes the entry. Files that `is_kept` does not know were put there by hand, and are set aside."""
    place = folder.entries / name
    for path in _listing(folder.entries):
        is_plain_folder = path.is_dir() and not path.is_symlink()
        own_name = path.name if is_plain_folder else path.stem
        if own_name == name and not is_plain_folder:
            folder.set_aside(path)

    outdated = []
    is_written = False
    for path in _listing(place):
        found = Upload(path.name, path.read_bytes()) if path.is_file() else None
        if found is None or not is_kept(found):
            folder.set_aside(path)
        elif found == upload:
            is_written = True
        elif upload is None or path.name != upload.file_name:
            outdated.append(path)

    if upload and not is_written:
        replace_file(place / upload.file_name, upload.content)
    for path in outdated:
        path.unlink()
    if upload is None and place.is_dir():
        place.rmdir()


def _listing(folder: Path) -> list[Path]:
    return sorted(folder.iterdir()) if folder.is_dir() else []
