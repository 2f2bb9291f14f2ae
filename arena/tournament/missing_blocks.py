"""Has the workers play the blocks that are not stored yet."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from arena.store.records import BlockResult
from arena.text.problems import Problem
from arena.tournament.dispatch import log, run_jobs
from arena.tournament.findings import Findings
from arena.tournament.job_queue import JobQueue
from arena.tournament.jobs import BlockJob, Played
from arena.tournament.schedule import Block, Schedule, Series
from arena.tournament.workers.interface import Workers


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
    queue = JobQueue(_missing_tiles(schedule, findings, stored, so_far, advance))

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
        blocks = [block for series in job.all_series for block in series if block.key in played.results]
        keep([(block, played.results[block.key]) for block in blocks])
        games = sum(block.slice.size for block in blocks)
        advance(games)
        queue.note_pace(games, played.seconds)
        so_far.matches.update((block.slice.rules_name, *block.pair) for block in blocks)
        so_far.falsely_pure |= played.falsely_pure
        queue.give_back([series for series in job.all_series if series[0].key not in played.results])

    log.info("%d bots, %d games, %d workers", len(schedule.bots), schedule.games, workers.size)
    run_jobs(workers, take, settle, seconds)
    return so_far


def _missing_tiles(
    schedule: Schedule,
    findings: dict[str, Findings],
    stored: set[bytes],
    so_far: PlayedBlocks,
    advance: Callable[[int], None],
) -> Iterator[list[Series]]:
    """Yield the series that are not stored, and note every block's key in `so_far`."""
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
