"""Private folders for bots, and the cache."""

import contextlib
import errno
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import platformdirs
import psutil

from arena.files import local_path

_ERRORS_OF_NAMES = (errno.EINVAL, errno.EILSEQ, errno.ENAMETOOLONG, errno.ENOENT, errno.EEXIST, errno.ENOTDIR)


class Listed(NamedTuple):
    path: str
    size: int
    changed: int  # in nanoseconds


def cache_folder() -> Path:
    if chosen := os.environ.get("ARENA_CACHE"):
        return Path(chosen)
    return platformdirs.user_cache_path("takeaway-arena", appauthor=False, opinion=False)


def unpack(files: dict[str, bytes], folder: Path) -> None:
    """A file that this system cannot hold under its name is left out, which only its own bot will notice."""
    folder.mkdir()
    for name, content in files.items():
        path = folder / local_path(name)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            if not path.is_dir():
                path.write_bytes(content)
                path.chmod(0o700)
        except OSError as error:
            if error.errno not in _ERRORS_OF_NAMES:
                raise


def listing(folder: Path) -> Iterator[Listed]:
    """Everything in a folder that a bot may be changing just now."""
    unread = [str(folder)]
    while unread:
        with contextlib.suppress(OSError), os.scandir(unread.pop()) as entries:
            for entry in entries:
                status = entry.stat(follow_symlinks=False)
                yield Listed(entry.path, status.st_size, status.st_mtime_ns)
                if entry.is_dir(follow_symlinks=False):
                    unread.append(entry.path)
                    is_locked = status.st_mode & stat.S_IRWXU != stat.S_IRWXU
                    if is_locked:  # it could be neither measured nor removed
                        Path(entry.path).chmod(stat.S_IRWXU)


def remove(folder: Path) -> None:
    for _ in listing(folder):
        pass  # unlocks its folders
    with contextlib.suppress(RecursionError):  # a bot can nest folders deeper than rmtree can follow
        shutil.rmtree(folder, ignore_errors=True)


def new_workspace() -> Path:
    return Path(tempfile.mkdtemp(prefix="arena-")).resolve()


def open_way_to(folder: Path) -> None:
    """Let other users pass through the workspace to this folder, though not list what else is there."""
    temporary = Path(tempfile.gettempdir()).resolve()
    for parent in folder.parents:
        if temporary in parent.parents:
            parent.chmod(0o711)


def clear_workspace(workspace: Path) -> None:
    """Remove a workspace, and end every process that was started in it, even one that left its parent."""
    for pid in psutil.pids():
        # On macOS, psutil can raise SystemError for a process whose environment cannot be read.
        with contextlib.suppress(psutil.Error, OSError, SystemError):
            if _may_be_in(workspace, pid):
                process = psutil.Process(pid)
                if Path(process.environ().get("HOME", "")).is_relative_to(workspace):
                    process.kill()
    remove(workspace)


def _may_be_in(workspace: Path, pid: int) -> bool:
    """Rule out most processes, far more quickly than psutil can read their environments."""
    if sys.platform != "linux":
        return True
    with open(f"/proc/{pid}/environ", "rb", buffering=0) as file:  # noqa: PTH123
        return bytes(workspace) in file.readall()
