"""Makes every request to stop act as Ctrl-C does, so that bots are ended and their folders removed."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


@contextmanager
def deferred_interrupt() -> Iterator[threading.Event]:
    """Hold the interrupt back until the block ends, so that it cannot strike between two writes to the store."""
    interrupted = threading.Event()
    with _on_stop_signals(interrupted.set):
        yield interrupted
    if interrupted.is_set():
        raise KeyboardInterrupt


@contextmanager
def _on_stop_signals(action: Callable[[], None]) -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield  # only the main thread may handle signals
        return
    before = {number: signal.signal(number, lambda number, frame: action()) for number in STOP_SIGNALS}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
