"""Private folders for bots, and the cache."""

import contextlib
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import psutil


def cache_folder() -> Path:
    base = os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME")
    return Path(os.environ.get("ARENA_CACHE") or Path(base or Path.home() / ".cache") / "takeaway-arena")


def unpack(files: dict[str, bytes], folder: Path) -> None:
    folder.mkdir()
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        path.chmod(0o700)


def listing(folder: Path) -> Iterator[tuple[str, int, int]]:
    """The path, size and change time of everything in a folder that a bot may be changing just now."""
    unread = [str(folder)]
    while unread:
        with contextlib.suppress(OSError), os.scandir(unread.pop()) as entries:
            for entry in entries:
                status = entry.stat(follow_symlinks=False)
                yield entry.path, status.st_size, status.st_mtime_ns
                if entry.is_dir(follow_symlinks=False):
                    unread.append(entry.path)
                    if ~status.st_mode & stat.S_IRWXU:  # or it could be neither measured nor removed
                        Path(entry.path).chmod(stat.S_IRWXU)


def remove(folder: Path) -> None:
    for _ in listing(folder):
        pass  # unlocks its folders
    with contextlib.suppress(RecursionError):  # a bot can nest folders deeper than rmtree can follow
        shutil.rmtree(folder, ignore_errors=True)


def new_workspace() -> Path:
    return Path(tempfile.mkdtemp(prefix="arena-")).resolve()


def clear_workspace(workspace: Path) -> None:
    """Remove a workspace, and end every process that was started in it, even one that left its parent."""
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error, OSError):
            if Path(process.environ().get("HOME", "")).is_relative_to(workspace):
                process.kill()
    remove(workspace)
