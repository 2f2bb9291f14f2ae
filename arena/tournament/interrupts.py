"""Makes every request to stop act as Ctrl-C does, so that bots are ended and their folders removed."""

import ctypes
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# A closed terminal sends SIGHUP, and Windows has Ctrl-Break.
STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]

_WINDOW_CLOSED = 2  # Windows' CTRL_CLOSE_EVENT
_SECONDS_TO_CLEAR_UP = 5  # all that Windows allows


@contextmanager
def interrupt_on_stop_signals() -> Iterator[None]:
    """Raise `KeyboardInterrupt` at the first request to stop."""
    interrupted = False

    def interrupt(number: int) -> None:
        nonlocal interrupted
        # A terminal that closes sends its signal twice, and the second must not cut the clearing up short.
        if number == signal.SIGINT or not interrupted:
            interrupted = True
            raise KeyboardInterrupt

    with _on_stop_signals(interrupt), _closed_window_as_signal():
        yield


@contextmanager
def deferred_interrupt() -> Iterator[threading.Event]:
    """Hold the interrupt back until the block ends, so that it cannot strike between two writes to the store."""
    interrupted = threading.Event()
    with _on_stop_signals(lambda number: interrupted.set()):
        yield interrupted
    if interrupted.is_set():
        raise KeyboardInterrupt


@contextmanager
def halted_after(halt: threading.Event, seconds: float) -> Iterator[None]:
    timer = threading.Timer(seconds, halt.set)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


@contextmanager
def _on_stop_signals(action: Callable[[int], None]) -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield  # only the main thread may handle signals
        return
    before = {number: signal.getsignal(number) for number in STOP_SIGNALS}
    for number, handler in before.items():
        ignored_on_purpose = handler == signal.SIG_IGN and number != signal.SIGINT  # as under nohup
        if not ignored_on_purpose:
            signal.signal(number, lambda number, frame: action(number))
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


@contextmanager
def _closed_window_as_signal() -> Iterator[None]:
    if sys.platform == "win32":
        handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)(_on_console_event)
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
        try:
            yield
        finally:
            ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, False)
    else:
        yield


def _on_console_event(event: int) -> bool:
    """Windows calls this in a new thread. If the window was closed, it ends the process as soon as this returns."""
    if event != _WINDOW_CLOSED:
        return False
    signal.raise_signal(signal.SIGTERM)
    time.sleep(_SECONDS_TO_CLEAR_UP)
    return True
