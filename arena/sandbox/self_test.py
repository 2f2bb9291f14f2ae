"""Finds out which guards hold on this machine, by trying what they forbid."""

import sys
from functools import cache

from arena.errors import ArenaError
from arena.sandbox.pipes import Log, pipes_of
from arena.sandbox.spawn import Confinement, compiled_script, gives_own_users, kill, start
from arena.sandbox.workspace import new_workspace, remove
from arena.text.language import N_, _

_GUARDS = {
    "read": N_("reading other files"),
    "write": N_("changing other files"),
    "socket": N_("using the network"),
    "signal": N_("signalling other processes"),
    "fork": N_("starting processes"),
}
_TRIAL = b"""
import _socket, os, sys
attempts = {
    "read": lambda: open(sys.argv[1]),
    "write": lambda: os.open(sys.argv[1], os.O_WRONLY),
    "socket": _socket.socket,
    "signal": lambda: os.kill(os.getppid(), 0),
    "fork": lambda: os.fork() or os._exit(0),
}
def main():
    for name, attempt in attempts.items():
        try:
            attempt()
        except PermissionError:
            print(name)
"""


@cache
def missing_guards() -> tuple[str, ...]:
    """The ids of the guards that do not hold here, such as `socket`."""
    if sys.platform != "linux":
        return tuple(_GUARDS)
    try:
        refused = _refused_attempts()
    except OSError as error:
        raise _cannot_start(str(error)) from None
    return tuple(guard for guard in _GUARDS if guard not in refused)


def check_guards(confinement: Confinement) -> str:
    """Return a warning about the guards that are missing here, or raise if the bots may not run without them."""
    if not confinement.enabled or not missing_guards():
        return ""
    deeds = [_(_GUARDS[guard]) for guard in missing_guards()]
    if confinement.required:
        raise ArenaError(
            _(
                "On this machine nothing stops a bot from {deeds:or}. The config says 'confine: required'. "
                "Run it on Linux 5.13 or later with Landlock and libseccomp, "
                "or set 'confine: off' if you trust the bots.",
                deeds=deeds,
            )
        )
    if confinement.unvetted and not gives_own_users():
        raise ArenaError(
            _(
                "On this machine nothing stops a bot from {deeds:or}, so Arena does not run programs that come from a "
                "folder, an archive or a glob, such as '{bot}'. Run them on Linux 5.13 or later with Landlock and "
                "libseccomp. If you trust them all, add '--confine off', or write 'confine: off' in the config.",
                deeds=deeds,
                bot=confinement.unvetted,
            )
        )
    return _("On this machine nothing stops a bot from {deeds:or}. Run only bots that you trust.", deeds=deeds)


def _refused_attempts() -> list[str]:
    workspace = new_workspace()
    try:
        folder = workspace / "bot"
        folder.mkdir()
        secret = workspace / "secret"
        secret.touch()
        child = start([str(secret)], folder, Confinement(), memory_mb=512, script=compiled_script(_TRIAL, "trial.py"))
        pipes = pipes_of(child, Log())
        output = b""
        try:
            while (received := pipes.receive(1)) is not None:
                output += received
            status = child.wait()
        finally:
            kill(child)
            pipes.close()
    finally:
        remove(workspace)
    if status != 0:
        raise _cannot_start(str(pipes.log).strip()[-300:])
    return output.decode().split()


def _cannot_start(error: str) -> ArenaError:
    return ArenaError(
        _("Cannot start a confined process: {error}. Set 'confine: off' if you trust the bots.", error=error)
    )
