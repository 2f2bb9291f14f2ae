"""A process that does jobs for the server, one at a time, and that never outlives it."""

import contextlib
import gc
import importlib
import multiprocessing
import os
import pickle
import signal
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Callable
from multiprocessing.process import BaseProcess
from typing import Any, NoReturn

from arena.errors import ArenaError
from arena.text.language import _, language, speaking

_SECONDS_TO_CLEAR_UP = 15

_starting = threading.Lock()


class CutShort(ArenaError):
    """The process ended before its job did."""


class Child:
    def __init__(self, module: str) -> None:
        """The process imports `module` before its first job."""
        self._pipe, far_end = multiprocessing.Pipe()
        with far_end, _starting:
            self._process = _start(far_end, module)
        self.pid = self._process.pid
        self.was_interrupted = False

    def begin(self, job: Callable[[], object]) -> None:
        """The job must be one that can be pickled. It is done in the caller's language."""
        with contextlib.suppress(OSError):  # `result` tells of a process that has gone
            self._pipe.send((job, language()))

    def is_done(self, within_seconds: float = 0) -> bool:
        try:
            return self._pipe.poll(within_seconds)
        except OSError:
            return True

    def result(self) -> Any:
        """Waits for the job's result, or raises its error, whose sentence can still be told in another language."""
        try:
            answer = self._pipe.recv()
        except (EOFError, OSError):
            raise CutShort(_("The system stopped this work, perhaps for lack of memory.")) from None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def is_alive(self) -> bool:
        return self._process.is_alive()

    def interrupt(self) -> None:
        """Ask the child to end as at Ctrl-C, so that its bots are ended and their files removed."""
        self.was_interrupted = True
        self._process.terminate()

    def stop(self) -> None:
        """Interrupt the child, and wait until it has ended."""
        self.interrupt()
        self._process.join(_SECONDS_TO_CLEAR_UP)
        self._process.kill()
        self._process.join()


def _start(pipe: Any, module: str) -> BaseProcess:
    """On Linux a child starts in milliseconds, as a fork of a process that has made the server's imports."""
    environment = dict(os.environ)

    def start_by(context: Any) -> BaseProcess:
        process: BaseProcess = context.Process(target=_work, args=(pipe, module, environment), daemon=True)
        process.start()
        return process

    if sys.platform == "linux":
        multiprocessing.set_forkserver_preload([name for name in list(sys.modules) if name.startswith("arena.")])
        os.environ["PYTHONSAFEPATH"] = "1"  # or the fork server would import from the current folder
        try:
            with contextlib.suppress(OSError):  # its socket needs a temporary folder with room and a short path
                return start_by(multiprocessing.get_context("forkserver"))
        finally:
            if "PYTHONSAFEPATH" not in environment:
                del os.environ["PYTHONSAFEPATH"]
    return start_by(multiprocessing.get_context("spawn"))


def _work(pipe: Any, module: str, environment: dict[str, str]) -> NoReturn:
    gc.freeze()  # or the collector would copy all the memory that a fork shares
    os.environ.clear()
    os.environ.update(environment)
    tempfile.tempdir = None
    multiprocessing.current_process().daemon = False  # or a job could not start workers
    if sys.platform == "linux":
        multiprocessing.set_start_method("fork", force=True)  # a run's workers need no imports either
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # what comes from the terminal is for the server
    if sys.platform != "win32":
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
    threading.Thread(target=_end_with_server, daemon=True).start()
    importlib.import_module(module)
    with contextlib.suppress(EOFError, ConnectionError, KeyboardInterrupt):
        signal.signal(signal.SIGTERM, _interrupt_once)
        while True:
            job, tag = pipe.recv()
            with speaking(tag):
                pipe.send(_answer(job))
    os._exit(0)


def _answer(job: Callable[[], object]) -> object:
    try:
        return job()
    except ArenaError as error:
        return _sendable(error)
    except OSError as error:
        return ArenaError(_("The server's machine refused this work: {reason}.", reason=str(error)))
    except Exception:
        return RuntimeError(traceback.format_exc())


def _sendable(error: ArenaError) -> ArenaError:
    """A sentence keeps the values that fill it, and not every value can be pickled."""
    try:
        pickle.dumps(error)
    except (pickle.PicklingError, TypeError, AttributeError):
        return type(error)(*map(str, error.args))
    return error


def _interrupt_once(number: int, frame: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # a second request must not cut the clearing up short
    raise KeyboardInterrupt


def _end_with_server() -> None:
    server = multiprocessing.parent_process()
    assert server
    server.join()
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(_SECONDS_TO_CLEAR_UP)
    os._exit(0)
