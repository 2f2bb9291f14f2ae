"""Starts processes in milliseconds on Linux, as forks of one that has imported their module and does nothing else.

multiprocessing's own fork server listens on a socket in the temporary folder, which may be full or have too long a
path, and imports from the current folder, which may hold anything.
"""

import contextlib
import gc
import importlib
import multiprocessing
import os
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from multiprocessing.reduction import recv_handle, send_handle
from pathlib import Path
from typing import Any, NoReturn

import psutil

Work = Callable[[Any, str], NoReturn]  # it gets its pipe and its module

_LOOK_SECONDS = 0.005

_lock = threading.Lock()
_templates: dict[str, Any] = {}  # the pipe to each, by its module


def start(work: Work, pipe: Any, module: str) -> "_Fork | BaseProcess":
    """Other systems cannot fork safely, so there each process is new. Nor can the server: it has threads."""
    if sys.platform == "linux":
        return _Fork(work, pipe, module)
    process = multiprocessing.get_context("spawn").Process(target=work, args=(pipe, module), daemon=True)
    process.start()
    return process


class _Fork:
    def __init__(self, work: Work, pipe: Any, module: str) -> None:
        """The first for each module waits for the import."""
        with _lock:
            try:
                self.pid = _ask_for_fork(work, pipe, module)
            except (ConnectionError, EOFError):  # the system has ended the template
                _templates.pop(module).close()
                self.pid = _ask_for_fork(work, pipe, module)
        self._process = psutil.Process(self.pid)  # it signals no later process that has the same id

    def is_alive(self) -> bool:
        with contextlib.suppress(psutil.NoSuchProcess):
            return self._process.is_running() and self._process.status() != psutil.STATUS_ZOMBIE
        return False

    def terminate(self) -> None:
        with contextlib.suppress(psutil.NoSuchProcess):
            self._process.terminate()

    def kill(self) -> None:
        with contextlib.suppress(psutil.NoSuchProcess):
            self._process.kill()

    def join(self, seconds: float = float("inf")) -> None:
        deadline = time.monotonic() + seconds
        while self.is_alive() and time.monotonic() < deadline:
            time.sleep(_LOOK_SECONDS)


def ignore_the_terminal() -> None:
    """What comes from there is for the server."""
    for name in ("SIGINT", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.SIG_IGN)


def _ask_for_fork(work: Work, pipe: Any, module: str) -> int:
    if module not in _templates:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        with theirs:
            context.Process(target=_be_template, args=(theirs, module), daemon=True).start()
        _templates[module] = ours
    template = _templates[module]
    template.send((work, sys.path, dict(os.environ), Path.cwd()))
    send_handle(template, pipe.fileno(), destination_pid=0)  # only Windows needs that
    answer: int | OSError = template.recv()
    if isinstance(answer, OSError):
        raise answer
    return answer


def _be_template(server: Any, module: str) -> None:
    ignore_the_terminal()
    importlib.import_module(module)
    gc.freeze()  # or each fork's collector would copy all that it shares
    signal.signal(signal.SIGCHLD, _reap_forks)
    with contextlib.suppress(EOFError, ConnectionError):  # the server has ended
        while True:
            work, *surroundings = server.recv()
            with Connection(recv_handle(server)) as pipe:
                try:
                    pid = os.fork()
                except OSError as error:
                    server.send(error)
                    continue
                if pid == 0:
                    server.close()
                    _take_on(*surroundings)
                    work(pipe, module)
                server.send(pid)


def _reap_forks(number: int, frame: object) -> None:
    with contextlib.suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG) != (0, 0):
            pass


def _take_on(search_path: list[str], environment: dict[str, str], folder: Path) -> None:
    """Be as a new process of the server's would be."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    sys.path[:] = search_path
    os.environ.clear()
    os.environ.update(environment)
    tempfile.tempdir = None
    os.chdir(folder)
    multiprocessing.set_start_method("fork", force=True)  # a run's workers need no imports either
