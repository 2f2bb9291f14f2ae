"""Has the workers play the blocks that are not stored yet."""

import contextlib
import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from arena.entries.bot import Bot
from arena.game.boards.board import board_with_room
from arena.game.limits import Limits
from arena.game.model import Game
from arena.players.player_cache import PlayerCache
from arena.players.process import Halted
from arena.store.records import BlockResult
from arena.text.problems import Problem
from arena.text.wording import one_line
from arena.tournament.dispatch import log, run_jobs
from arena.tournament.findings import Findings
from arena.tournament.job_queue import JobQueue
from arena.tournament.matches import Matches
from arena.tournament.schedule import Block, Schedule, Series
from arena.tournament.workers.interface import Workers, worker_log

_JOB_SECONDS = 1.0
_JOB_BYTES = 4_000_000


@dataclass
class Played:
    results: dict[bytes, BlockResult] = field(default_factory=dict)  # by key
    falsely_pure: dict[str, Problem] = field(default_factory=dict)  # bots that were caught only now
    seconds: float = 0.0


@dataclass(frozen=True)
class BlockJob:
    all_series: list[Series]
    bots: dict[str, Bot]
    findings: dict[str, Findings]
    rules: Game
    limits: Limits
    exact: bool

    def run(self, player_cache: PlayerCache) -> Played:
        """Play as many whole series as fit in a short time, so that a stop loses little."""
        began = time.monotonic()
        played, waiting, size = Played(), self.all_series, 0
        player_cache.use_limits(self.limits)
        with contextlib.suppress(Halted):
            while waiting:
                matches = Matches(player_cache, board_with_room(self.rules), self.bots, self.findings, self.exact)
                results = matches.play_together(waiting)
                if not results and not self._newly_caught(player_cache):
                    results = matches.play_alone(waiting[0])
                played.falsely_pure = self._newly_caught(player_cache)
                if played.falsely_pure:
                    break
                played.results |= results
                size += sum(len(result.record) for result in results.values())
                if played.results and (time.monotonic() - began > _JOB_SECONDS or size > _JOB_BYTES):
                    break
                waiting = [series for series in waiting if series[0].key not in results]
        played.seconds = time.monotonic() - began
        _log(self.finished(played), played.seconds)
        return played

    def finished(self, played: Played) -> list[tuple[Block, BlockResult]]:
        blocks = (block for series in self.all_series for block in series)
        return [(block, played.results[block.key]) for block in blocks if block.key in played.results]

    def _newly_caught(self, player_cache: PlayerCache) -> dict[str, Problem]:
        reasons = {name: player_cache.falsely_pure(bot, self.rules) for name, bot in self.bots.items()}
        return {name: reason for name, reason in reasons.items() if reason and not self.findings[name].falsely_pure}


@dataclass
class PlayedBlocks:
    matches: set[tuple[str, str, str]] = field(default_factory=set)  # those played now, as the rule set and the pair
    keys: set[bytes] = field(default_factory=set)  # of all the run's blocks
    falsely_pure: dict[str, Problem] = field(default_factory=dict)  # if any, play stopped, since keys must change


def play_missing(
    schedule: Schedule,
    findings: dict[str, Findings],
    stored: set[bytes],
    workers: Workers,
    keep: Callable[[list[tuple[Block, BlockResult]]], None],
    advance: Callable[[int], None],
    seconds: float = math.inf,
) -> PlayedBlocks:
    """`keep` gets whole series, and `advance` is told how many more games are done."""
    so_far = PlayedBlocks()

    def missing_tiles() -> Iterator[list[Series]]:
        for tile in schedule.tiles(findings):
            missing = []
            for series in tile:
                keys = [block.key for block in series]
                so_far.keys.update(keys)
                if stored.issuperset(keys):
                    advance(sum(block.slice.size for block in series))
                else:
                    missing.append(series)
            if missing:
                yield missing

    queue = JobQueue(missing_tiles())

    def take() -> BlockJob | None:
        all_series = [] if so_far.falsely_pure else queue.take(workers.size)
        if not all_series:
            return None
        names = {name for series in all_series for name in series[0].pair}
        rule_set = all_series[0][0].slice.rules_name
        return BlockJob(
            all_series,
            bots={name: schedule.bots[name] for name in names},
            findings={name: findings[name] for name in names},
            rules=schedule.rules[rule_set],
            limits=schedule.limits[rule_set],
            exact=schedule.settings.exact,
        )

    def settle(job: BlockJob, played: Played) -> None:
        finished = job.finished(played)
        keep(finished)
        games = sum(block.slice.size for block, _result in finished)
        advance(games)
        queue.note_pace(games, played.seconds)
        so_far.matches.update((block.slice.rules_name, *block.pair) for block, _result in finished)
        so_far.falsely_pure |= played.falsely_pure
        queue.give_back([series for series in job.all_series if series[0].key not in played.results])

    log.info("%d bots, %d games, %d workers", len(schedule.bots), schedule.games, workers.size)
    run_jobs(workers, take, settle, seconds)
    return so_far


def _log(finished: list[tuple[Block, BlockResult]], seconds: float) -> None:
    if finished:
        worker_log.info("played %d blocks in %.2f s, from %s", len(finished), seconds, _title(finished[0][0]))
    for block, result in finished:
        for name, totals in zip(block.pair, result.sides, strict=True):
            for cause in totals.causes:
                words = one_line(str(cause.problem))
                worker_log.warning("%s: %s forfeited %g (%s): %s", _title(block), name, cause.games, cause.kind, words)


def _title(block: Block) -> str:
    return "{} v {} at {}".format(*block.pair, block.slice.rules_name)
