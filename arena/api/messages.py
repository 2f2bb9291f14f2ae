"""Notices and progress, on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from arena.wording import printable

_REFRESH_SECONDS = 0.1


def tell(message: str) -> None:
    if message:
        sys.stdout.flush()
        print(printable(message), file=sys.stderr, flush=True)


@contextmanager
def progress_bar(games: int) -> Iterator[Callable[[int], None]]:
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich import progress
    from rich.console import Console

    columns = ("Playing", progress.BarColumn(), "{task.completed:,} of {task.total:,} games")
    # No thread refreshes it, because workers may be forked from this process.
    bar = progress.Progress(
        *columns, progress.TimeRemainingColumn(), console=Console(stderr=True), auto_refresh=False, transient=True
    )
    task, shown = bar.add_task("", total=games), 0.0

    def advance(count: int) -> None:
        nonlocal shown
        bar.advance(task, count)
        if time.monotonic() - shown > _REFRESH_SECONDS:
            bar.refresh()
            shown = time.monotonic()

    with bar:
        yield advance
