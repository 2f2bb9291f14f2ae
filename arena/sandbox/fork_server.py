"""A small, clean process whose forks become bots' processes, on Linux.

A fork of it is far cheaper than a new Python, or than a fork of a large worker. Whatever is in its memory is in every
bot's, so it starts with an empty environment, and only its children read what they are to run.
"""

import ctypes
import errno
import gc
import importlib
import marshal
import os
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from types import ModuleType
from typing import NoReturn

from arena.sandbox import guards
from arena.sandbox.orders import BRANCH, FOLDER_VARIABLES, FORK, LOAD_SCRIPT, NUMBER, STILL_RUNNING, Order

# Many bots import these.
_PRELOADED = ("collections", "functools", "itertools", "json", "math", "random", "traceback")

_getenv = ctypes.CDLL(None).getenv
_getenv.restype = ctypes.c_void_p


class _Server:
    def __init__(self) -> None:
        self._pid = os.getpid()
        self._client = socket.socket(fileno=os.dup(0))
        self._has_landlock = guards.landlock_works()
        self._has_seccomp = guards.seccomp_works()
        self._scripts: list[ModuleType] = []
        self._branches: list[int] = []

    def answer_requests(self) -> None:
        while True:
            message, descriptors, _, _ = socket.recv_fds(self._client, NUMBER.size, 4)
            if not message:
                return
            [request] = NUMBER.unpack(message)
            if request == FORK:
                answer = _forked(partial(self._be_child, descriptors))
            elif request == LOAD_SCRIPT:
                answer = self._load_script(descriptors[0])
            elif request == BRANCH:
                answer = self._branch(descriptors[0])
            else:
                answer = _exit_status(request)
            for descriptor in descriptors:
                os.close(descriptor)
            self._client.send(NUMBER.pack(answer))

    def _load_script(self, descriptor: int) -> int:
        """Run a script's definitions here, once. Each child then runs only its `main`."""
        script = ModuleType("script")
        exec(marshal.loads(_read(descriptor)), vars(script))
        self._scripts.append(script)
        _forget_foreign_modules()
        gc.freeze()  # or a collection in a child would copy every page
        return len(self._scripts) - 1

    def _branch(self, client: int) -> int:
        self._branches = [pid for pid in self._branches if os.waitpid(pid, os.WNOHANG) == (0, 0)]
        pid = _forked(partial(self._be_branch, client))
        if pid > 0:
            self._branches.append(pid)
        return pid

    def _be_branch(self, client: int) -> NoReturn:
        try:
            self._client.close()
            os.dup2(client, 0)
            os.close(client)
            self._pid, self._client, self._branches = os.getpid(), socket.socket(fileno=os.dup(0)), []
            os.dup2(1, 2)  # or whoever reads the first server's last words would wait for this one too
            self.answer_requests()
        finally:
            os._exit(0)

    def _be_child(self, descriptors: list[int]) -> NoReturn:
        """The last descriptor brings the order. It closes once the command runs, or takes back an error's number."""
        *streams, channel = descriptors
        try:
            self._client.close()
            os.setsid()
            guards.end_with_parent(self._pid)
            os.set_inheritable(channel, False)
            for number, stream in enumerate(streams):
                os.dup2(stream, number)
                os.close(stream)
            order: Order = marshal.loads(_read(channel))
            os.chdir(order["folder"])
            self._confine(order)
            if order["script"] is None:
                _run_program(order)
            _adopt_environment(order["environment"])
        except OSError as error:
            os.write(channel, NUMBER.pack(error.errno or errno.EINVAL))
        except ValueError:  # a null character in the command
            os.write(channel, NUMBER.pack(errno.EINVAL))
        else:
            os.close(channel)
            _run_script(self._scripts[order["script"]], order["command"])
        finally:
            os._exit(1)

    def _confine(self, order: Order) -> None:
        guards.limit_resources(order["memory_mb"], order["largest_file_mb"])
        if not order["confined"]:
            return
        if order["required"] and not (self._has_landlock and self._has_seccomp):
            raise OSError(errno.ENOTSUP, "a required guard is missing")
        if self._has_landlock:
            guards.limit_files(order["readable"], order["listable"], order["writable"])
        if order["own_user"]:
            guards.become_own_user(order["writable"])
            guards.end_with_parent(self._pid)  # a change of user has undone this
        if self._has_seccomp:
            guards.limit_calls(order["may_fork"])


def serve(standard_path: list[str]) -> NoReturn:
    """Answer requests on standard input until it closes. Then the children end with this process."""
    for name in _PRELOADED:
        importlib.import_module(name)
    server = _Server()
    for folder in set(sys.path) - set(standard_path):
        sys.path_importer_cache.pop(folder, None)
    sys.path[:] = standard_path
    _forget_foreign_modules()
    server.answer_requests()
    os._exit(0)


def _forked(be_child: Callable[[], NoReturn]) -> int:
    try:
        pid = os.fork()
    except OSError as error:
        return -(error.errno or errno.EAGAIN)
    if pid == 0:
        be_child()
    return pid


def _forget_foreign_modules() -> None:
    """A script can then import just what it could in a new Python."""
    for name in list(sys.modules):
        if name.partition(".")[0] not in sys.stdlib_module_names:
            del sys.modules[name]
    sys.modules.pop("tempfile", None)  # it may have chosen its folder


def _read(descriptor: int) -> bytes:
    with open(descriptor, "rb", buffering=0, closefd=False) as file:
        return file.readall()


def _exit_status(pid: int) -> int:
    """The group of a child that has ended is ended too, while the unreaped child still holds the group's id."""
    if os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is None:
        return STILL_RUNNING
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def _run_program(order: Order) -> NoReturn:
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)  # Python ignores these, and a program would inherit that
    os.execvpe(order["command"][0], order["command"], order["environment"])


def _adopt_environment(environment: dict[str, str]) -> None:
    # Other processes see only the environment that a process began with, and `clear_workspace` finds a workspace's
    # processes by it. The server began with room in these variables, so that they can be overwritten in place.
    for name in FOLDER_VARIABLES:
        value = os.fsencode(environment[name]) + b"\0"
        if len(value) > len(os.environ[name]):
            raise OSError(errno.ENAMETOOLONG, name)
        ctypes.memmove(_getenv(name.encode()), value, len(value))
    for name, text in environment.items():  # `update` would touch, and so copy, dozens of shared pages
        os.environ[name] = text


def _run_script(script: ModuleType, arguments: list[str]) -> NoReturn:
    status = 0
    try:
        sys.argv = ["script", *arguments]
        sys.modules["__main__"] = script
        script.main()
    except SystemExit as stop:
        status = stop.code if isinstance(stop.code, int) else int(stop.code is not None)
    except BaseException:
        sys.excepthook(*sys.exc_info())
        status = 1
    sys.stdout.flush()
    os._exit(status)
