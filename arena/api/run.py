"""`arena.run`."""

import os
import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import closing, nullcontext
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from arena.api.messages import tell
from arena.api.plan import Plan, make_plan
from arena.api.setup import ready_to_play, settings, worker_count
from arena.config.lookup import Source
from arena.config.tournament import Config
from arena.entries.lineup import Lineup, lineup_of
from arena.errors import ArenaError
from arena.files import file_name
from arena.players.player_cache import open_player_cache
from arena.proofs.claims import claim_verdict, claimed_bots, score_claims, verify_claims, without_missing_bots
from arena.proofs.verification import Verification
from arena.score.questions import parts_of
from arena.store.attempts import attempt
from arena.store.database import connect, has_store, locked
from arena.store.manifest import Manifest
from arena.store.records import BlockResult
from arena.store.schema import LatestRun
from arena.store.scores import PartScore
from arena.store.writer import Writer
from arena.text.language import _
from arena.text.wording import as_argument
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
    """Score the bots, play the matches that the results folder lacks, check the claims, and write the reports.

    Args:
        config: A config's path, the name of a bundled one such as "papers", or a dict with the same keys.
        out: The results folder. By default it is leaderboards/NAME.
        workers: How many processes play. By default there is one for each core.
        seed: A seed in place of the config's.
        fresh: Play every match again, even those that the folder holds.
        exact: Compute exact chances in place of playing. Every bot must be pure, or a card.
        scheduler: The address of a Dask scheduler, whose workers then play.
        confine: "auto", "required" or "off", in place of the config's setting.
    """
    if out is not None and not isinstance(out, str | os.PathLike):
        raise ArenaError(_("'out' must be the path of a folder, not {value}.", value=repr(out)))
    with nullcontext() if out is None else attempt(Path(out)):  # reading the config may be what fails
        found = settings(config, confine)
    folder = Path("leaderboards", file_name(found.name)) if out is None else Path(out)
    with attempt(folder):
        found = _playable(found, config, seed)
        size = worker_count(workers)
        if scheduler is not None and (workers is not None or not isinstance(scheduler, str)):
            raise ArenaError(_("Give a scheduler as its address, and no workers with it, since it has its own."))
        if fresh and has_store(folder):  # before anything slow, so that it holds however early the run is interrupted
            with locked(folder), connect(folder, create=True) as connection:
                Writer(connection).start_afresh()
        return run_lineup(found, lineup_of(found, tell), folder, size, exact=bool(exact), scheduler=scheduler)


def run_lineup(
    config: Config,
    lineup: Lineup,
    folder: Path,
    workers: int,
    *,
    known_scores: Mapping[str, Sequence[PartScore]] | None = None,
    salt: bytes | None = None,
    scores_folder: Path | None = None,
    exact: bool = False,
    scheduler: str | None = None,
) -> "Results":
    """Do as `run` does, with these bots and students in place of the config's `bots`, `exclude` and `roster`.

    `known_scores` are by a bot's name: what `score_part` gave for its files, with this config's rule sets, seed and
    limits. Only the parts that they lack are scored. Aliases are made from the `salt`, which the store then keeps.
    A `scores_folder` appears before the first match, with a store of the scores alone.
    """
    config, unchecked = without_missing_bots(config, lineup.bots)
    claims, claimed = claimed_bots(config, lineup.bots)
    plan = make_plan(config, lineup.bots, [folder, *lineup.places], exact)
    limits, confinement = config.limits, plan.confinement
    claimed = ready_to_play(claimed, config, confinement)

    pool = DaskWorkers(scheduler, limits, confinement) if scheduler else LocalWorkers(workers, limits, confinement)
    # `run_log` closes the pool too, but a cluster is connected already, and the folder may turn out to be in use.
    with closing(pool), locked(folder), connect(folder, create=True) as connection:
        if pool.guard_warning:
            tell(pool.guard_warning)
            plan.schedule.settings = replace(plan.schedule.settings, lacks_guards=True)
        writer = Writer(connection, salt)
        with run_log(folder / LOG, pool):
            scores = _score(plan, pool, writer, known_scores or {})
            if scores_folder and any(scores.keys.values()):
                _store_scores_alone(scores_folder, scores, plan.manifest(lineup.roster), salt)
            played = _play(plan, pool, writer, scores)
            if config.playoff and plan.schedule.matches:
                so_far = writer.run_of(played.keys, plan.manifest(lineup.roster), scores.keys)
                plan.schedule.add_playoff(_leaders(connection, so_far, config.playoff))
                playoff = _play(plan, pool, writer, scores)
                played = replace(playoff, matches=played.matches | playoff.matches)
        with open_player_cache(limits, confinement) as player_cache:
            verdicts = verify_claims(claims, claimed, player_cache)
            by_digest = {bot.digest: scores.of(name) for name, bot in plan.schedule.bots.items()}
            score_verdicts = score_claims(claims, claimed, player_cache, config, by_digest)
        found = [*verdicts, *score_verdicts, *unchecked]
        stored = [claim_verdict(each) if isinstance(each, Verification) else each for each in found]
        manifest = plan.manifest(lineup.roster, stored)

        # This brings in pandas. Imported any earlier, it would be carried by every forked worker.
        from arena.api.results import Results, finish_run

        standings = finish_run(folder, connection, writer, manifest, played.keys, scores.keys)
        return Results(folder, standings, len(played.matches), reused=plan.schedule.matches - len(played.matches))


def _playable(found: Config, config: Source | Config, seed: int | None) -> Config:
    if found.claims and not found.bots:
        if not isinstance(config, str | os.PathLike):
            found.node.fail(_("This config holds claims and no bots. Check it with arena.verify(config=...)."))
        advice = _(
            "This config holds claims and no bots. Check it: arena verify --config {config}", config=as_argument(config)
        )
        found.node.fail(advice)
    found.playable_rule_sets()
    try:
        return found if seed is None else replace(found, seed=int(seed))
    except (TypeError, ValueError, OverflowError):
        raise ArenaError(_("'{name}' must be a whole number, not {value}.", name="seed", value=repr(seed))) from None


def _score(plan: Plan, workers: Workers, writer: Writer, known: Mapping[str, Sequence[PartScore]]) -> Scores:
    def keep(key: bytes, part: PartScore) -> None:
        writer.add_score(key, part)
        writer.commit(now=False)

    config, schedule = plan.config, plan.schedule
    parts = parts_of(config.rule_sets, config.seed, config.limits)
    scores = Scores(list(schedule.bots.values()), parts, schedule.settings, writer.stored_scores(), keep)
    scores.adopt(known)
    try:
        plan.score(scores, workers)
    finally:
        writer.commit()
    return scores


def _store_scores_alone(folder: Path, scores: Scores, manifest: Manifest, salt: bytes | None) -> None:
    """Store the scores as a run with `games: 0` would. The folder is there whole or not at all."""
    unfinished = folder.with_suffix(".unfinished")
    rule_sets = tuple(replace(rule_set, games=0) for rule_set in manifest.rule_sets)
    with locked(unfinished), connect(unfinished, create=True) as connection:
        writer = Writer(connection, salt)
        for bot, keys in scores.keys.items():
            for key, part in zip(keys, scores.of(bot), strict=True):
                writer.add_score(key, part)
        writer.publish(set(), replace(manifest, rule_sets=rule_sets, opponents=None), scores.keys)
        writer.commit()
    unfinished.rename(folder)


def _play(plan: Plan, workers: Workers, writer: Writer, scores: Scores) -> PlayedBlocks:
    def keep(blocks: list[tuple[Block, BlockResult]]) -> None:
        for block, result in blocks:
            writer.add(block.key, block.slice, block.pair, result)
        writer.commit()
        import_module("arena.api.results")  # pandas loads while the workers play, and not after

    played = plan.play(scores, writer.stored_keys, keep, workers)
    log.info("played %d matches, reused %d", len(played.matches), plan.schedule.matches - len(played.matches))
    return played


def _leaders(connection: sqlite3.Connection, so_far: LatestRun, count: int) -> list[str]:
    from arena.standings.tables import Standings
    from arena.store.reader import Reader

    return Standings(Reader(connection, so_far)).leaders(count)
