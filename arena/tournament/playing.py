"""Has the workers play the blocks that the store lacks, and stores them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from arena.store.records import BlockResult
from arena.store.writer import Writer
from arena.tournament.dispatch import Dispatcher, log
from arena.tournament.job_queue import JobQueue
from arena.tournament.jobs import BlockJob
from arena.tournament.schedule import Schedule, Series
from arena.tournament.workers.interface import Workers


@dataclass
class Tally:
    reused: int  # matches
    played: int = 0
    keys: set[bytes] = field(default_factory=set)  # of all the run's blocks


def play_missing(
    schedule: Schedule, stored: set[bytes], workers: Workers, writer: Writer, advance: Callable[[int], None]
) -> Tally:
    """`advance` is told how many more games are done."""
    tally = Tally(reused=schedule.matches)
    queue = JobQueue(_missing_tiles(schedule, stored, tally, advance))

    def take() -> BlockJob | None:
        all_series = queue.take(workers.size)
        if not all_series:
            return None
        bots = {name: schedule.bots[name] for series in all_series for name in series[0].pair}
        return BlockJob(all_series, bots, schedule.rules[all_series[0][0].part.rules], schedule.settings.exact)

    def keep(job: BlockJob, results: dict[bytes, BlockResult]) -> None:
        for series in job.all_series:
            for block in series:
                if block.key in results:
                    writer.add(block.key, block.part, block.pair, results[block.key])
                    advance(block.part.size)
        writer.commit()
        queue.give_back([series for series in job.all_series if series[0].key not in results])

    log.info("%d bots, %d games, %d workers", len(schedule.bots), schedule.games, workers.size)
    Dispatcher(workers, take, keep).run()
    log.info("played %d matches, reused %d", tally.played, tally.reused)
    return tally


def _missing_tiles(
    schedule: Schedule, stored: set[bytes], tally: Tally, advance: Callable[[int], None]
) -> Iterator[list[Series]]:
    """It counts the matches in `tally` as it goes."""
    for tiles in schedule.tiles_by_matches():
        pairs_to_play = set()
        for tile in tiles:
            missing = []
            for series in tile:
                keys = [block.key for block in series]
                tally.keys.update(keys)
                if stored.issuperset(keys):
                    advance(sum(block.part.size for block in series))
                else:
                    missing.append(series)
                    pairs_to_play.add(series[0].pair)
            if missing:
                yield missing
        tally.played += len(pairs_to_play)
        tally.reused -= len(pairs_to_play)
