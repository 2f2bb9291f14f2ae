"""Notices and progress, on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from arena.language import _
from arena.wording import printable

_REFRESH_SECONDS = 0.1


def tell(message: str) -> None:
    if message:
        sys.stdout.flush()
        print(printable(message), file=sys.stderr, flush=True)


@contextmanager
def progress_bar(games: int) -> Iterator[Callable[[int], None]]:
    if not sys.stderr.isatty():
        yield lambda count: None
        return
    from rich import progress
    from rich.console import Console

    columns = (_("Playing"), progress.BarColumn(), "{task.description}")
    # No thread refreshes it, because workers may be forked from this process.
    bar = progress.Progress(
        *columns, progress.TimeRemainingColumn(), console=Console(stderr=True), auto_refresh=False, transient=True
    )
    task = bar.add_task("", total=games)
    done = 0
    shown = 0.0

    def advance(count: int) -> None:
        nonlocal done, shown
        done += count
        if time.monotonic() - shown > _REFRESH_SECONDS:
            words = _("{done:,} of {total:,} games", done=done, total=games)
            bar.update(task, completed=done, description=words, refresh=True)
            shown = time.monotonic()

    with bar:
        yield advance
