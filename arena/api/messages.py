"""Notices and progress, on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import NamedTuple

from arena.text.language import _
from arena.text.wording import printable

_REFRESH_SECONDS = 0.1
_LINE_SECONDS = 30.0
_WATCHER_SECONDS = 1.0


class Progress(NamedTuple):
    template: str  # it words `done` and `total`
    done: int
    total: int
    seconds_left: float = 0  # until the pace is known

    @property
    def words(self) -> str:
        return _(self.template, done=self.done, total=self.total)


Watcher = Callable[[Progress], None]

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


def tell(message: str) -> None:
    if message:
        sys.stdout.flush()
        print(printable(message), file=sys.stderr, flush=True)


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    """Meanwhile progress goes to the watcher, and not to standard error."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def progress(total: int, template: str) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with how much more is done."""
    display: AbstractContextManager[Watcher]
    if watcher := _watcher.get():
        watcher(Progress(template, 0, total))  # or it would go on showing the work before, until some of this is done
        display, interval = nullcontext(watcher), _WATCHER_SECONDS
    elif sys.stderr.isatty():
        display, interval = _bar(total), _REFRESH_SECONDS
    else:
        display, interval = nullcontext(lambda now: tell(now.words)), _LINE_SECONDS
    with display as show:
        done = 0
        shown = time.monotonic()
        first: tuple[float, int] | None = None  # the pace counts from here, as stored work has gone by in no time

        def advance(count: int) -> None:
            nonlocal done, shown, first
            done += count
            if time.monotonic() - shown > interval:
                shown = time.monotonic()
                first_shown, first_done = first = first or (shown, done)
                seconds_each = (shown - first_shown) / max(1, done - first_done)
                show(Progress(template, done, total, seconds_each * (total - done)))

        yield advance


@contextmanager
def _bar(total: int) -> Iterator[Watcher]:
    from rich import progress as bars
    from rich.console import Console

    columns = (bars.BarColumn(), "{task.description}", bars.TimeRemainingColumn())
    # No thread refreshes it, because workers may be forked from this process.
    with bars.Progress(*columns, console=Console(stderr=True), auto_refresh=False, transient=True) as bar:
        task = bar.add_task("", total=total)
        yield lambda now: bar.update(task, completed=now.done, description=now.words, refresh=True)
