"""`arena.run`."""

import os
from contextlib import closing
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from arena.api.messages import tell
from arena.api.plan import Plan, complete_scores, make_plan, play_games
from arena.api.setup import settings, whole_number, worker_count
from arena.config.lookup import Source
from arena.config.tournament import Config
from arena.entries.lineup import lineup_of
from arena.entries.source.compiling import compile_bots
from arena.errors import ArenaError
from arena.files import file_name
from arena.players.player_cache import open_player_cache
from arena.proofs.claims import claim_verdict, claimed_bots, verify_claims
from arena.score.questions import parts_of
from arena.store.attempts import note_attempt
from arena.store.database import connect, has_store, locked
from arena.store.records import BlockResult
from arena.store.scores import PartScore
from arena.store.writer import Writer
from arena.text.language import _
from arena.tournament.dispatch import log, run_log
from arena.tournament.missing_blocks import PlayedBlocks
from arena.tournament.schedule import Block
from arena.tournament.score_jobs import Scores
from arena.tournament.workers.dask import DaskWorkers
from arena.tournament.workers.interface import Workers
from arena.tournament.workers.local import LocalWorkers

if TYPE_CHECKING:
    from arena.api.results import Results

LOG = "arena.log"


def run(
    config: Source | Config,
    out: str | os.PathLike[str] | None = None,
    *,
    workers: int | None = None,
    seed: int | None = None,
    fresh: bool = False,
    exact: bool = False,
    scheduler: str | None = None,
    confine: str | None = None,
) -> "Results":
    """Score the bots, play the matches that the results folder lacks, check the claims, and write the reports."""
    found, folder = _config_and_folder(config, out, seed, confine)
    size = worker_count(workers)
    if scheduler is not None and (workers is not None or not isinstance(scheduler, str)):
        raise ArenaError(_("Give a scheduler as its address, and no workers with it, since it has its own."))
    if fresh and has_store(folder):  # before anything slow, so that it holds however early the run is interrupted
        with locked(folder), connect(folder, create=True) as connection:
            Writer(connection).start_afresh()
    entrants = lineup_of(found, tell)
    claimed = claimed_bots(found, entrants.bots)
    plan = make_plan(found, entrants.bots, [folder, *entrants.places], bool(exact))
    claimed = compile_bots(claimed, plan.confinement, found.limits.memory_mb)

    limits, confinement = found.limits, plan.confinement
    pool = DaskWorkers(scheduler, limits, confinement) if scheduler else LocalWorkers(size, limits, confinement)
    with closing(pool), locked(folder), connect(folder, create=True) as connection:
        if pool.guard_warning:
            tell(pool.guard_warning)
            plan.schedule.settings = replace(plan.schedule.settings, lacks_guards=True)
        writer = Writer(connection)
        with run_log(folder / LOG, pool), closing(pool):
            scores, tally = _score_and_play(plan, pool, writer)
        with open_player_cache(limits, confinement) as player_cache:
            claims = [claim_verdict(verdict) for verdict in verify_claims(found.claims, claimed, player_cache)]
        writer.publish(tally.keys, plan.manifest(claims, entrants.roster), scores.keys)
        from arena.api.concluding import conclude  # not before the workers are forked, or they would carry pandas

        return conclude(connection, writer, folder, len(tally.played), plan.schedule.matches - len(tally.played))


def _config_and_folder(
    config: Source | Config, out: str | os.PathLike[str] | None, seed: int | None, confine: str | None
) -> tuple[Config, Path]:
    if out is not None:
        if not isinstance(out, str | os.PathLike):
            raise ArenaError(_("'out' must be the path of a folder, not {value}.", value=repr(out)))
        note_attempt(Path(out))  # before the config is read, which may be what fails
    found = settings(config, confine)
    folder = Path(out) if out is not None else Path("leaderboards") / file_name(found.name)
    note_attempt(folder)
    if found.claims and not found.bots:
        found.node.fail(_("This config holds claims and no bots. Check it with 'arena verify --config'."))
    found.playable_rule_sets()
    if seed is not None:
        found = replace(found, seed=whole_number(seed, "seed"))
    return found, folder


def _score_and_play(plan: Plan, workers: Workers, writer: Writer) -> tuple[Scores, PlayedBlocks]:
    def keep_score(key: bytes, part: PartScore) -> None:
        writer.add_score(key, part)
        writer.commit(now=False)

    def keep_blocks(played: list[tuple[Block, BlockResult]]) -> None:
        for block, result in played:
            writer.add(block.key, block.slice, block.pair, result)
        writer.commit()
        import_module("arena.api.concluding")  # pandas loads while the workers play, and not after

    config, schedule = plan.config, plan.schedule
    parts = parts_of(config.rule_sets, config.seed, config.limits)
    scores = Scores(list(schedule.bots.values()), parts, schedule.settings, writer.stored_scores(), keep_score)
    try:
        complete_scores(scores, workers)
    except KeyboardInterrupt:
        writer.commit()
        raise
    writer.commit()
    tally = play_games(schedule, scores, writer.stored_keys, keep_blocks, workers)
    log.info("played %d matches, reused %d", len(tally.played), schedule.matches - len(tally.played))
    return scores, tally
