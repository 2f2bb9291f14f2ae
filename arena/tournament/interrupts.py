"""Makes every request to stop act as Ctrl-C does, so that bots are ended and their folders removed."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# A closed terminal sends SIGHUP, and Windows has Ctrl-Break.
STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]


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

    with _on_stop_signals(interrupt):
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
