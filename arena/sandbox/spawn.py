"""Starts a process with the guards that this machine has: Landlock, seccomp and resource limits on Linux."""

import contextlib
import ctypes
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from arena.sandbox.readable_paths import library_folders, readable_paths
from arena.sandbox.usage import LARGEST_SCRATCH_MB

_OPEN_FILES = 256
_PR_SET_PDEATHSIG = 1

_ENVIRONMENT = {
    "LANG": "C.UTF-8",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "PYTHONDONTWRITEBYTECODE": "1",
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
}
_INHERITED = ("PATH", "SYSTEMROOT", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE")


@dataclass(frozen=True)
class Confinement:
    enabled: bool = True
    required: bool = False
    private: tuple[Path, ...] = ()  # stay unreadable even if they lie inside a system folder


def start(
    command: Sequence[str],
    folder: Path,
    confinement: Confinement,
    memory_mb: int,
    *,
    also_writable: Sequence[Path] = (),
    variables: dict[str, str] | None = None,
    may_fork: bool = False,
) -> "subprocess.Popen[bytes]":
    """Run a command in its own folder, with a clean environment and pipes for its three streams."""
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ} | _ENVIRONMENT
    environment |= dict.fromkeys(("HOME", "TMPDIR", "TEMP", "TMP", "USERPROFILE"), str(folder)) | (variables or {})
    with contextlib.ExitStack() as stack:
        steps = [_limit_resources(memory_mb)] if sys.platform == "linux" else []
        if confinement.enabled and _landlock():
            tool = "" if Path(command[0]).is_relative_to(folder) else command[0]
            paths = readable_paths(tool, confinement.private)
            steps.append(stack.enter_context(_limit_files(paths, [folder, *also_writable, Path(os.devnull)])))
        if confinement.enabled and (syscalls := _seccomp()):
            calls = syscalls.prepared_filter(may_fork)
            steps.append(lambda: syscalls.enforce(calls))

        def guard() -> None:
            for step in steps:
                step()

        return subprocess.Popen(
            command,
            cwd=folder,
            env=environment,
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            preexec_fn=guard if steps else None,
            start_new_session=sys.platform != "win32",
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )


def installed_program(program: str) -> str | None:
    # A `python` on the PATH is often a shell script that starts the real one, which a confined bot may not do.
    return sys.executable if program in ("python", "python3") else shutil.which(program)


def kill(child: "subprocess.Popen[bytes]") -> None:
    if sys.platform != "win32":
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(child.pid, signal.SIGKILL)
    child.kill()
    child.wait()


@cache
def _landlock() -> Any:
    if sys.platform != "linux":
        return None
    import landlockpy

    with contextlib.suppress(OSError):
        return landlockpy if landlockpy.supported() else None
    return None


@cache
def _seccomp() -> Any:
    if sys.platform != "linux":
        return None
    try:
        from arena.sandbox import syscalls
    except (OSError, RuntimeError):  # libseccomp is not installed
        return None
    return syscalls


def _limit_resources(memory_mb: int) -> Callable[[], None]:
    import resource

    prctl, parent = ctypes.CDLL(None).prctl, os.getpid()
    limits = {
        # Only a backstop for the poll of resident memory: runtimes reserve far more than they touch.
        resource.RLIMIT_DATA: (2 * memory_mb + 512) * 2**20,
        resource.RLIMIT_FSIZE: LARGEST_SCRATCH_MB * 2**20,
        resource.RLIMIT_NOFILE: _OPEN_FILES,
        resource.RLIMIT_CORE: 0,
    }

    def apply() -> None:
        prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != parent:
            os._exit(1)
        for limit, value in limits.items():
            with contextlib.suppress(ValueError):  # it is lower already
                resource.setrlimit(limit, (value, value))

    return apply


@contextlib.contextmanager
def _limit_files(readable: Sequence[Path], writable: Sequence[Path]) -> Iterator[Callable[[], None]]:
    landlock = _landlock()
    rights = landlock.AccessFS
    read_file = rights.READ_FILE | rights.EXECUTE
    read_folder = read_file | rights.READ_DIR
    write_file = read_file | rights.WRITE_FILE | rights.TRUNCATE
    write_folder = write_file | rights.READ_DIR | rights.REFER
    write_folder |= rights.MAKE_REG | rights.MAKE_DIR | rights.REMOVE_FILE | rights.REMOVE_DIR
    with landlock.Ruleset(scoped=landlock.Scope.SIGNAL | landlock.Scope.ABSTRACT_UNIX_SOCKET) as ruleset:
        for path in readable:
            with contextlib.suppress(FileNotFoundError, PermissionError):
                ruleset.allow_path(path, read_folder if path.is_dir() else read_file)
        for path in library_folders():
            ruleset.allow_path(path, rights.READ_DIR)  # `import` lists a folder before it opens a file
        for path in writable:
            ruleset.allow_path(path, write_folder if path.is_dir() else write_file)

        def apply() -> None:
            ruleset.allow_path("/proc/self", rights.READ_FILE | rights.READ_DIR)
            ruleset.restrict()

        yield apply
