"""Starts a process with the guards that this machine has. Only Linux has more than a clean environment."""

import contextlib
import marshal
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import MAGIC_NUMBER
from pathlib import Path

import psutil

from arena.sandbox.fork_client import ForkedChild, ForkServer, own_server
from arena.sandbox.orders import FOLDER_VARIABLES, Order
from arena.sandbox.pipes import Child
from arena.sandbox.readable_paths import open_library_folders, readable_paths
from arena.sandbox.usage import LARGEST_SCRATCH_MB
from arena.sandbox.workspace import open_way_to

_ENVIRONMENT = {
    "LANG": "C.UTF-8",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "PYTHONDONTWRITEBYTECODE": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
}
_PYC_HEADER = MAGIC_NUMBER + bytes(12)
_INHERITED = ("PATH", "SYSTEMROOT", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE")


@dataclass(frozen=True)
class Confinement:
    enabled: bool = True
    required: bool = False
    unvetted: str = ""  # the name of a bot that may run only with all the guards, if there is one
    private: tuple[Path, ...] = ()  # stay unreadable even if they lie inside a system folder


def start(
    command: Sequence[str],
    folder: Path,
    confinement: Confinement,
    memory_mb: int,
    *,
    script: bytes | None = None,
    also_writable: Sequence[Path] = (),
    variables: dict[str, str] | None = None,
    may_fork: bool = False,
) -> Child:
    """Run a command in its own folder, with a clean environment and pipes for its three streams.

    With a `compiled_script`, the command is that script's arguments.
    """
    clean = _clean_environment()
    own_folder = dict.fromkeys((*FOLDER_VARIABLES, "TEMP", "TMP", "USERPROFILE"), str(folder))
    environment = clean | own_folder | (variables or {})
    if sys.platform != "linux":
        return _start_unguarded(command, script, folder, environment)

    if confinement.enabled and gives_own_users():
        open_way_to(folder)
    server = own_server(clean)
    tool = "" if script or Path(command[0]).is_relative_to(folder) else command[0]
    readable = readable_paths(tool, confinement.private) if confinement.enabled else ()
    order = Order(
        command=[str(word) for word in command],
        script=server.script_number(script) if script else None,
        folder=str(folder),
        environment=environment,
        memory_mb=int(memory_mb),
        largest_file_mb=LARGEST_SCRATCH_MB,
        confined=confinement.enabled,
        required=confinement.required,
        may_fork=may_fork,
        own_user=confinement.enabled and gives_own_users(),
        readable=[str(path) for path in readable],
        listable=list(map(str, open_library_folders(confinement.private))),  # `import` lists a folder first
        writable=[str(path) for path in (folder, *also_writable, os.devnull)],
    )
    return ForkedChild(server, order)


def gives_own_users() -> bool:
    """Does each process run as an unprivileged user of its own? Whoever asks for that must close the private files."""
    return sys.platform == "linux" and os.geteuid() == 0 and os.environ.get("ARENA_OWN_USERS") == "1"


def fork_server() -> ForkServer | None:
    """Return this process's fork server, on Linux. Asking early lets it start while other work goes on."""
    return own_server(_clean_environment()) if sys.platform == "linux" else None


def compiled_script(source: bytes, name: str) -> bytes:
    """Compile a script that needs only the standard library, and calls its `main` if `__name__` is `__main__`.

    It must be Arena's own, since on Linux all but `main` runs unconfined, once, in the fork server.
    """
    return marshal.dumps(compile(source, name, "exec", dont_inherit=True))


def installed_program(program: str) -> str | None:
    # A `python` on the PATH is often a shell script that starts the real one, which a confined bot may not do.
    return sys.executable if program in ("python", "python3") else shutil.which(program)


def kill(child: Child) -> None:
    """End a process and those that it started, and wait for it."""
    if sys.platform == "win32":
        with contextlib.suppress(psutil.Error):
            for descendant in psutil.Process(child.pid).children(recursive=True):
                with contextlib.suppress(psutil.Error):
                    descendant.kill()
    elif sys.platform != "linux" and child.returncode is None:  # once it is reaped, its id may be another's
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(child.pid, signal.SIGKILL)
    child.kill()
    child.wait()


def _clean_environment() -> dict[str, str]:
    return {name: os.environ[name] for name in _INHERITED if name in os.environ} | _ENVIRONMENT


def _start_unguarded(command: Sequence[str], script: bytes | None, folder: Path, environment: dict[str, str]) -> Child:
    if script:
        file = folder.with_name(f"{folder.name}.pyc")
        file.write_bytes(_PYC_HEADER + script)
        # A virtual environment's python.exe on Windows only launches the real one.
        python = getattr(sys, "_base_executable", sys.executable) if sys.platform == "win32" else sys.executable
        command = [python, "-S", "-P", str(file), *command]
    return subprocess.Popen(
        command,
        cwd=folder,
        env=environment,
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=sys.platform != "win32",
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )
