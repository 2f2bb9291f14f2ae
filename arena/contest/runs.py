"""Plays a tournament in a process of its own, since a run is not safe inside a threaded server."""

import multiprocessing
import os
import signal
import threading
import time
import traceback
from collections.abc import Callable
from typing import Any

from arena.contest.results import Played
from arena.errors import ArenaError
from arena.text.language import _, language, speaking

_STOP_SECONDS = 15


class Run:
    def __init__(self, job: Callable[[], Played]) -> None:
        self.began = time.time()
        self.was_stopped = False
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=_play, args=(far_end, job, language()))
        self._process.start()
        far_end.close()

    def is_over(self) -> bool:
        return self._pipe.poll()

    def result(self) -> Played:
        """Waits for the end. Raises `ArenaError` if the run failed or was stopped."""
        try:
            answer: Played | str = self._pipe.recv()
        except (EOFError, OSError):
            answer = _("The run was cut short. Its games so far are kept.")
        self._end()
        if isinstance(answer, str):
            raise ArenaError(answer)
        return answer

    def stop(self) -> None:
        """The games so far stay in its store, and the next run goes on from there."""
        if not self.was_stopped:
            self.was_stopped = True
            self._process.terminate()

    def close(self) -> None:
        self.stop()
        self._end()

    def _end(self) -> None:
        self._process.join(_STOP_SECONDS)
        self._process.kill()
        self._process.join()
        self._pipe.close()


def _play(pipe: Any, job: Callable[[], Played], tag: str) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    threading.Thread(target=_stop_with_server, daemon=True).start()
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # a run's notices and progress would fill the server's terminal
    try:
        with speaking(tag):
            pipe.send(job())
    except ArenaError as error:
        pipe.send(error.text)
    except Exception:
        pipe.send(traceback.format_exc())


def _stop_with_server() -> None:
    server = multiprocessing.parent_process()
    assert server
    server.join()
    os.kill(os.getpid(), signal.SIGTERM)
