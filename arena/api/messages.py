"""Notices and progress, on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from arena.text.language import _
from arena.text.wording import printable

_REFRESH_SECONDS = 0.1
_LINE_SECONDS = 30.0


def tell(message: str) -> None:
    if message:
        sys.stdout.flush()
        print(printable(message), file=sys.stderr, flush=True)


@contextmanager
def progress(total: int, template: str) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with how much more is done. The template words `done` and `total`."""
    with _bar(total) if sys.stderr.isatty() else _lines() as (show, interval):
        done = 0
        shown = time.monotonic()

        def advance(count: int) -> None:
            nonlocal done, shown
            done += count
            if time.monotonic() - shown > interval:
                show(done, _(template, done=done, total=total))
                shown = time.monotonic()

        yield advance


@contextmanager
def _lines() -> Iterator[tuple[Callable[[int, str], None], float]]:
    """For output that goes to a file."""
    yield (lambda done, words: tell(words)), _LINE_SECONDS


@contextmanager
def _bar(total: int) -> Iterator[tuple[Callable[[int, str], None], float]]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeRemainingColumn

    columns = (BarColumn(), "{task.description}", TimeRemainingColumn())
    # No thread refreshes it, because workers may be forked from this process.
    with Progress(*columns, console=Console(stderr=True), auto_refresh=False, transient=True) as bar:
        task = bar.add_task("", total=total)
        yield (lambda done, words: bar.update(task, completed=done, description=words, refresh=True)), _REFRESH_SECONDS
