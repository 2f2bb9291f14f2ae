"""Keeps the workers busy with the blocks that the store lacks."""

import contextlib
import logging
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from dataclasses import dataclass
from pathlib import Path

from arena.errors import ArenaError
from arena.files import replace_file
from arena.store.records import BlockResult
from arena.store.writer import Writer
from arena.tournament.job_queue import JobQueue
from arena.tournament.jobs import Job
from arena.tournament.schedule import Block, Schedule
from arena.tournament.workers.interface import Workers, log_file

_POLL_SECONDS = 0.2
_HALT_SECONDS = 0.7
_MOST_LOSSES_IN_A_ROW = 5

log = logging.getLogger("arena.run")


@dataclass
class Tally:
    keys: set[bytes]
    played: int  # matches
    reused: int


class Dispatcher:
    def __init__(self, schedule: Schedule, writer: Writer, crew: Workers, advance: Callable[[int], None]) -> None:
        self._schedule, self._writer, self._crew, self._advance = schedule, writer, crew, advance
        self._flying: dict[Future[list[BlockResult]], list[Block]] = {}
        self._tally = Tally(set(), 0, schedule.pairs * len(schedule.rules))
        self._losses = 0

    def run(self, fresh: bool, log_path: Path) -> Tally:
        stored = set() if fresh else self._writer.stored_keys()
        # With a limit on a match's time, its blocks share one clock.
        self._queue = JobQueue(self._missing(stored), whole_matches=bool(self._schedule.terms.limits.match_seconds))
        with _run_log(log_path):
            self._crew.log_to(log_path)
            log.info("%d bots, %d games, %d workers", len(self._schedule.bots), self._schedule.games, self._crew.size)
            self._play()
            log.info("played %d matches, reused %d", self._tally.played, self._tally.reused)
        return self._tally

    def _play(self) -> None:
        with _deferred_interrupt() as interrupted:
            while not interrupted.is_set():
                try:
                    self._fill()
                    if not self._flying:
                        break
                    if not self._collect(_POLL_SECONDS) and self._crew.is_broken():
                        raise BrokenExecutor
                except BrokenExecutor:
                    self._start_over()
                except ArenaError:
                    self._writer.commit()
                    raise
                self._writer.commit(now=False)
            if interrupted.is_set():
                self._crew.halt()
                wait(self._flying, _HALT_SECONDS)
                with contextlib.suppress(BrokenExecutor, ArenaError):
                    self._collect(0)
            self._writer.commit()

    def _missing(self, stored: set[bytes]) -> Iterator[Block]:
        match = None
        for block in self._schedule.blocks():
            self._tally.keys.add(block.key)
            if block.key in stored:
                self._advance(block.part.size)
                continue
            if block.match != match:
                match = block.match
                self._tally.played += 1
                self._tally.reused -= 1
            yield block

    def _fill(self) -> None:
        """More jobs than there are workers, so that none waits for this process."""
        workers = self._crew.size
        while len(self._flying) < workers + (workers + 1) // 2 and (blocks := self._queue.take(workers)):
            try:
                self._flying[self._crew.submit(self._job(blocks))] = blocks
            except BrokenExecutor:
                self._queue.settle(blocks, 0)
                raise

    def _job(self, blocks: list[Block]) -> Job:
        schedule = self._schedule
        bots = {name: schedule.bots[name] for block in blocks for name in (block.one, block.other)}
        rules = {block.part.rules: schedule.rules[block.part.rules] for block in blocks}
        return Job(blocks, bots, rules, schedule.terms.exact)

    def _collect(self, seconds: float) -> bool:
        done, _ = wait(self._flying, seconds, FIRST_COMPLETED)
        for future in done:
            try:
                results = future.result()
            except OSError as error:
                raise ArenaError(f"A worker failed: {error}. Once that is mended, run again to go on.") from None
            blocks = self._flying.pop(future)
            for block, played in zip(blocks, results, strict=False):
                self._writer.add(block.key, block.part, (block.one, block.other), played)
                self._advance(block.part.size)
                self._losses = 0
            self._queue.settle(blocks, len(results))
        return bool(done)

    def _start_over(self) -> None:
        self._losses += 1
        log.warning("a worker was lost; its matches will be played again")
        self._crew.mend()
        if self._losses > _MOST_LOSSES_IN_A_ROW:
            self._writer.commit()
            raise ArenaError(
                f"The workers were killed {self._losses} times in a row. The machine may be short of memory: "
                "run again with fewer --workers to go on."
            )
        while self._flying:
            self._queue.settle(self._flying.popitem()[1], 0)


@contextlib.contextmanager
def _run_log(path: Path) -> Iterator[None]:
    """The log holds the latest run only, so that nightly runs do not grow it."""
    replace_file(path, "")
    handler = log_file(path)
    log.handlers, log.propagate = [handler], False
    log.setLevel(logging.INFO)
    try:
        yield
    finally:
        log.handlers = []
        with contextlib.suppress(OSError):
            handler.close()


@contextlib.contextmanager
def _deferred_interrupt() -> Iterator[threading.Event]:
    """Hold Ctrl-C back until the block ends, so that it cannot strike between two writes to the store."""
    interrupted = threading.Event()
    if threading.current_thread() is not threading.main_thread():
        yield interrupted
        return
    before = {number: signal.signal(number, lambda *_: interrupted.set()) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield interrupted
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
    if interrupted.is_set():
        raise KeyboardInterrupt
