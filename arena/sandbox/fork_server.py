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
from types import ModuleType
from typing import NoReturn

from arena.sandbox import guards
from arena.sandbox.orders import FOLDER_VARIABLES, FORK, NUMBER, STILL_RUNNING, Order

# Hosts import these, and so do most bots.
_PRELOADED = (
    "array",
    "bisect",
    "collections",
    "functools",
    "itertools",
    "json",
    "math",
    "mmap",
    "random",
    "traceback",
    "typing",
)
_PYC_HEADER_BYTES = 16

_getenv = ctypes.CDLL(None).getenv
_getenv.restype = ctypes.c_void_p


def serve(standard_path: list[str]) -> None:
    """Answer requests on standard input until it closes. Then the children end with this process."""
    for name in _PRELOADED:
        importlib.import_module(name)
    has_landlock = guards.landlock_works()
    has_seccomp = guards.seccomp_works()
    _forget_own_imports(standard_path)
    gc.freeze()

    server = os.getpid()
    client = socket.socket(fileno=os.dup(0))
    while True:
        message, descriptors, _, _ = socket.recv_fds(client, NUMBER.size, 4)
        if not message:
            os._exit(0)
        [request] = NUMBER.unpack(message)
        if request != FORK:
            client.send(NUMBER.pack(_exit_status(request)))
            continue
        try:
            answer = os.fork()
        except OSError as error:
            answer = -(error.errno or errno.EAGAIN)
        if answer == 0:
            client.close()
            _be_child(descriptors, server, has_landlock, has_seccomp)
        for descriptor in descriptors:
            os.close(descriptor)
        client.send(NUMBER.pack(answer))


def _forget_own_imports(standard_path: list[str]) -> None:
    """A script can then import just what it could in a new Python."""
    for folder in set(sys.path) - set(standard_path):
        sys.path_importer_cache.pop(folder, None)
    sys.path[:] = standard_path
    for name in list(sys.modules):
        if name.partition(".")[0] not in sys.stdlib_module_names:
            del sys.modules[name]
    sys.modules.pop("tempfile", None)  # it may have chosen its folder


def _exit_status(pid: int) -> int:
    ended, status = os.waitpid(pid, os.WNOHANG)
    return os.waitstatus_to_exitcode(status) if ended else STILL_RUNNING


def _be_child(descriptors: list[int], server: int, has_landlock: bool, has_seccomp: bool) -> NoReturn:
    """The last descriptor brings the order. It closes once the command runs, or takes back an error's number."""
    *streams, channel = descriptors
    try:
        os.setsid()
        guards.end_with_parent(server)
        os.set_inheritable(channel, False)
        for number, stream in enumerate(streams):
            os.dup2(stream, number)
            os.close(stream)
        with open(channel, "rb", closefd=False) as file:
            order: Order = marshal.loads(file.read())
        os.chdir(order["folder"])
        _confine(order, has_landlock, has_seccomp)
        if not order["is_script"]:
            _run_program(order)
        _adopt_environment(order["environment"])
    except OSError as error:
        os.write(channel, NUMBER.pack(error.errno or errno.EINVAL))
    except ValueError:  # a null character in the command
        os.write(channel, NUMBER.pack(errno.EINVAL))
    else:
        os.close(channel)
        _run_script(order["command"])
    finally:
        os._exit(1)


def _confine(order: Order, has_landlock: bool, has_seccomp: bool) -> None:
    guards.limit_resources(order["memory_mb"], order["largest_file_mb"])
    if not order["confined"]:
        return
    if order["required"] and not (has_landlock and has_seccomp):
        raise OSError(errno.ENOTSUP, "a required guard is missing")
    if has_landlock:
        guards.limit_files(order["readable"], order["listable"], order["writable"])
    if has_seccomp:
        guards.limit_calls(order["may_fork"])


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
    os.environ.update(environment)


def _run_script(command: list[str]) -> NoReturn:
    """As `python script.pyc ...` would."""
    status = 0
    try:
        sys.argv = command
        with open(command[0], "rb") as file:
            code = marshal.loads(file.read()[_PYC_HEADER_BYTES:])
        script = sys.modules["__main__"] = ModuleType("__main__")
        exec(code, vars(script))
    except SystemExit as stop:
        status = stop.code if isinstance(stop.code, int) else int(stop.code is not None)
    except BaseException:
        sys.excepthook(*sys.exc_info())
        status = 1
    sys.stdout.flush()
    os._exit(status)
