"""Finds out which guards hold on this machine, by trying what they forbid."""

import subprocess
import sys
from functools import cache

from arena.errors import ArenaError
from arena.language import N_, _
from arena.sandbox.spawn import Confinement, kill, start
from arena.sandbox.workspace import new_workspace, remove

_GUARDS = {
    "read": N_("reading other files"),
    "write": N_("changing other files"),
    "socket": N_("using the network"),
    "signal": N_("signalling other processes"),
    "fork": N_("starting processes"),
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
    """Their ids, such as `socket`."""
    if sys.platform != "linux":
        return tuple(_GUARDS)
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
            _("Cannot start a confined process: {error}. Set 'confine: off' if you trust the bots.", error=str(error))
        ) from None
    finally:
        remove(workspace)
    if child.returncode:
        raise ArenaError(
            _(
                "Python does not start when confined: {error}\nSet 'confine: off' if you trust the bots.",
                error=errors.decode(errors="replace").strip()[-300:],
            )
        )
    return tuple(guard for guard in _GUARDS if guard not in refused.decode().split())


def check_guards(confinement: Confinement) -> str:
    """A warning about the guards that are missing here, or an error if they are required."""
    if not confinement.enabled or not missing_guards():
        return ""
    deeds = [_(_GUARDS[guard]) for guard in missing_guards()]
    if confinement.required:
        raise ArenaError(
            _(
                "On this machine nothing stops a bot from {deeds:or}. The config says 'confine: required'. "
                "Run it on Linux 5.13 or later with Landlock and libseccomp, or set 'confine: auto' if you trust the bots.",
                deeds=deeds,
            )
        )
    return _("On this machine nothing stops a bot from {deeds:or}. Run only bots that you trust.", deeds=deeds)
