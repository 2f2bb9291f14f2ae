"""Finds out which guards hold on this machine, by trying what they forbid."""

import subprocess
import sys
from functools import cache

from arena.errors import ArenaError
from arena.language import listed
from arena.sandbox.spawn import Confinement, kill, start
from arena.sandbox.workspace import new_workspace, remove

_GUARDS = {
    "read": "reading other files",
    "write": "changing other files",
    "socket": "using the network",
    "signal": "signalling other processes",
    "fork": "starting processes",
}
_TRIAL = """
import _socket, os, sys
attempts = {
    "read": lambda: open(sys.argv[1]),
    "write": lambda: os.open(sys.argv[1], os.O_WRONLY),
    "socket": _socket.socket,
    "signal": lambda: os.kill(os.getppid(), 0),
    "fork": lambda: os.fork() or os._exit(0),
}
for name, attempt in attempts.items():
    try:
        attempt()
    except PermissionError:
        print(name)
"""


@cache
def missing_guards() -> tuple[str, ...]:
    if sys.platform != "linux":
        return tuple(_GUARDS.values())
    workspace = new_workspace()
    try:
        (workspace / "bot").mkdir()
        (workspace / "secret").touch()
        command = [sys.executable, "-S", "-c", _TRIAL, str(workspace / "secret")]
        child = start(command, workspace / "bot", Confinement(), memory_mb=512)
        refused, errors = child.communicate()
        kill(child)
    except (OSError, subprocess.SubprocessError) as error:
        raise ArenaError(
            f"Cannot start a confined process: {error}. Set 'confine: off' if you trust the bots."
        ) from None
    finally:
        remove(workspace)
    if child.returncode:
        raise ArenaError(
            f"Python does not start when confined: {errors.decode(errors='replace').strip()[-300:]}\n"
            "Set 'confine: off' if you trust the bots."
        )
    return tuple(guard for name, guard in _GUARDS.items() if name.encode() not in refused.split())


def check_guards(confinement: Confinement) -> str:
    """A warning about the guards that are missing here, or an error if they are required."""
    if not confinement.enabled or not missing_guards():
        return ""
    gap = f"On this machine nothing stops a bot from {listed(missing_guards(), 'or')}."
    if confinement.required:
        raise ArenaError(
            f"{gap} The config says 'confine: required'. Run it on Linux 5.13 or later with Landlock and libseccomp, "
            "or set 'confine: auto' if you trust the bots."
        )
    return f"{gap} Run only bots that you trust."
