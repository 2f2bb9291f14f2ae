"""What a new process on Linux does to itself before it runs a bot: resource limits, Landlock and seccomp."""

import contextlib
import ctypes
import os
import resource
import signal
from collections.abc import Callable, Sequence

import landlockpy
from landlockpy import AccessFS, Scope

try:
    from arena.sandbox import syscalls
except (ImportError, OSError, RuntimeError):  # libseccomp is not installed
    syscalls = None  # type: ignore[assignment]

_OPEN_FILES = 256
_PR_SET_PDEATHSIG = 1
_FIRST_USER, _USERS = 20_000, 40_000  # a container may have only 65,536 ids

_READ_FILE = AccessFS.READ_FILE | AccessFS.EXECUTE
_READ_FOLDER = _READ_FILE | AccessFS.READ_DIR
_WRITE_FILE = _READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE
_MAKE_AND_REMOVE = AccessFS.MAKE_REG | AccessFS.MAKE_DIR | AccessFS.REMOVE_FILE | AccessFS.REMOVE_DIR
_WRITE_FOLDER = _WRITE_FILE | _MAKE_AND_REMOVE | AccessFS.READ_DIR | AccessFS.REFER

_prctl = ctypes.CDLL(None).prctl


def end_with_parent(parent: int) -> None:
    _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != parent:  # it has ended already
        os._exit(1)


def become_own_user(writable: Sequence[str]) -> None:
    """Give up root for a user that no other bot has, and that owns only these new files and folders."""
    user = _FIRST_USER + os.getpid() % _USERS
    for path in (path for path in writable if path != os.devnull):
        os.chown(path, user, user)
        os.chmod(path, 0o700)
        for folder, folders, files in os.walk(path):
            for name in (*folders, *files):
                os.lchown(os.path.join(folder, name), user, user)
    for stream in range(3):  # a program may open /dev/stdin
        os.fchown(stream, user, user)
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)


def limit_resources(memory_mb: int, largest_file_mb: int) -> None:
    limits = {
        # Only a backstop for the poll of resident memory: runtimes reserve far more than they touch.
        resource.RLIMIT_DATA: (2 * memory_mb + 512) * 2**20,
        resource.RLIMIT_FSIZE: largest_file_mb * 2**20,
        resource.RLIMIT_NOFILE: _OPEN_FILES,
        resource.RLIMIT_CORE: 0,
    }
    for limit, value in limits.items():
        with contextlib.suppress(ValueError):  # it is lower already
            resource.setrlimit(limit, (value, value))


def limit_files(readable: Sequence[str], listable: Sequence[str], writable: Sequence[str]) -> None:
    with _new_ruleset() as ruleset:
        for path in readable:
            with contextlib.suppress(FileNotFoundError, PermissionError):
                ruleset.allow_path(path, _READ_FOLDER if os.path.isdir(path) else _READ_FILE)
        for path in listable:
            ruleset.allow_path(path, AccessFS.READ_DIR)
        for path in writable:
            ruleset.allow_path(path, _WRITE_FOLDER if os.path.isdir(path) else _WRITE_FILE)
        ruleset.allow_path("/proc/self", AccessFS.READ_FILE | AccessFS.READ_DIR)
        ruleset.restrict()


def limit_calls(may_fork: bool) -> None:
    assert syscalls
    syscalls.enforce(may_fork)


def landlock_works() -> bool:
    try:
        _new_ruleset().close()  # loads the C library and fills the flags' caches once, and not in every child
    except OSError:
        return False
    return _works_in_a_child(lambda: limit_files([], [], []))


def seccomp_works() -> bool:
    """Having the library is not enough: an emulator or a container may refuse every filter."""
    if syscalls is None:
        return False
    try:
        syscalls.compiled_filter(False)  # built once, and not in every child
    except OSError:
        return False
    return _works_in_a_child(lambda: limit_calls(False))


def _new_ruleset() -> landlockpy.Ruleset:
    return landlockpy.Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET)


def _works_in_a_child(guard: Callable[[], None]) -> bool:
    pid = os.fork()
    if pid == 0:
        try:
            guard()
            os._exit(0)
        finally:
            os._exit(1)
    return os.waitpid(pid, 0)[1] == 0
