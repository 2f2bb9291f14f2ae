"""`arena.run`."""

import os
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from arena.api.messages import progress_bar, tell
from arena.api.preparing import confinement_for, settings
from arena.config.lookup import Source
from arena.config.tournament import Config
from arena.entries.bot import Bot
from arena.entries.compiling import built
from arena.entries.entrants import entrants_of
from arena.entries.students import Student
from arena.errors import ArenaError
from arena.files import file_name
from arena.game.board import board_of
from arena.game.pattern import solved_up_to
from arena.language import _
from arena.players.player_cache import Unloadable, open_player_cache
from arena.proofs.claims import claimed_bots, judged, verify_claims
from arena.sandbox.self_test import check_guards
from arena.sandbox.spawn import Confinement
from arena.store.attempts import note_attempt
from arena.store.database import connect, has_store, locked
from arena.store.manifest import Entrant, Judged, Manifest
from arena.store.writer import Writer
from arena.tournament.dispatch import run_log
from arena.tournament.identity import RunSettings
from arena.tournament.playing import Tally, play_missing
from arena.tournament.schedule import Schedule
from arena.tournament.workers.dask import DaskWorkers
from arena.tournament.workers.interface import Workers
from arena.tournament.workers.local import MOST_WORKERS, LocalWorkers, usable_cores
from arena.version import VERSION

if TYPE_CHECKING:
    from arena.api.results import Results

LOG = "arena.log"


@dataclass(frozen=True)
class Plan:
    """A tournament that has passed every check, so that nothing is written for bad input."""

    config: Config
    schedule: Schedule
    confinement: Confinement
    guard_warning: str

    def manifest(self, claims: Sequence[Judged] = (), roster: tuple[Student, ...] = ()) -> Manifest:
        config = self.config
        exact = self.schedule.settings.exact
        return Manifest(
            name=config.name,
            version=VERSION,
            seed=config.seed,
            games=1 if exact else config.games,
            exact=exact,
            aliases=config.aliases,
            confinement=self._confinement_word(),
            limits=config.limits,
            rule_sets=config.rule_sets,
            entrants=tuple(
                Entrant(bot.name, bot.digest, bot.bundled, bot.submission) for bot in self.schedule.bots.values()
            ),
            claims=tuple(claims),
            roster=roster,
            rank_by=config.rank_by,
            language=config.language,
        )

    def _confinement_word(self) -> str:
        if not self.confinement.enabled:
            return "off"
        return "partial" if self.guard_warning else "full"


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
    """Play the matches that the results folder lacks, check the config's claims, and write the reports."""
    if out is not None:
        note_attempt(Path(out))  # before the config is read, which may be what fails
    found = settings(config, confine)
    folder = Path(out) if out is not None else Path("leaderboards") / file_name(found.name)
    note_attempt(folder)
    found = found if seed is None else replace(found, seed=int(seed))
    if workers is not None and (scheduler or not 1 <= workers <= MOST_WORKERS):
        raise ArenaError(
            _("Give from 1 to {most} workers, and none with a scheduler, which has its own.", most=MOST_WORKERS)
        )
    if found.claims and not found.bots:
        found.node.fail(_("This config holds claims and no bots. Check it with 'arena verify --config'."))
    found.playable_rule_sets()
    if fresh and has_store(folder):  # before anything slow, so that it holds however early the run is interrupted
        with locked(folder), connect(folder, create=True) as connection:
            Writer(connection).start_afresh()
    entries = entrants_of(found, tell)
    claimed = claimed_bots(found, entries.bots)
    plan = make_plan(found, entries.bots, [folder, *entries.places], exact)
    claimed = built(claimed, plan.confinement, found.limits.memory_mb)

    pool = DaskWorkers(scheduler, found.limits, plan.confinement) if scheduler else local_workers(plan, workers)
    with closing(pool), locked(folder), connect(folder, create=True) as connection:
        tell(pool.guard_warning)
        plan = replace(plan, guard_warning=plan.guard_warning or pool.guard_warning)
        writer = Writer(connection)
        tally = play(plan, pool, writer, folder)
        with open_player_cache(found.limits, plan.confinement) as player_cache:
            claims = [judged(verdict) for verdict in verify_claims(found.claims, claimed, player_cache)]
        writer.publish(tally.keys, plan.manifest(claims, entries.roster))
        from arena.api.concluding import conclude  # only now, so that forked workers do not carry pandas

        return conclude(connection, writer, folder, tally.played, tally.reused)


def make_plan(
    config: Config, bots: list[Bot], places: list[Path], exact: bool = False, only: str | None = None
) -> Plan:
    if len(bots) < 2:
        config.where("bots").fail(
            _("A tournament needs two bots, and this has {count}. Add one, such as 'random'.", count=len(bots))
        )
    with config.where("rules").blamed():
        for rule_set in config.playable_rule_sets():
            solved_up_to(rule_set, rule_set.starts[-1])
    confinement = confinement_for(config, places)
    tell(warning := check_guards(confinement))
    if exact:
        _require_pure(config, bots, confinement)
    bots = built(bots, confinement, config.limits.memory_mb)
    with config.node.blamed():
        run_settings = RunSettings(config.seed, config.limits, exact, confinement.enabled)
        return Plan(config, Schedule(bots, config.rule_sets, config.games, run_settings, only), confinement, warning)


def local_workers(plan: Plan, workers: int | None = None) -> Workers:
    return LocalWorkers(workers or usable_cores(), plan.config.limits, plan.confinement)


def play(plan: Plan, workers: Workers, writer: Writer, folder: Path) -> Tally:
    with run_log(folder / LOG, workers), closing(workers), progress_bar(plan.schedule.games) as advance:
        return play_missing(plan.schedule, writer.stored_keys(), workers, writer, advance)


def _require_pure(config: Config, bots: list[Bot], confinement: Confinement) -> None:
    board = board_of(config.rule_sets[0].rules)
    with open_player_cache(config.limits, confinement) as player_cache:

        def is_pure(bot: Bot) -> bool:
            try:
                return bot.form not in ("source", "program") and player_cache.enter(bot, board, seed=0).pure
            except Unloadable:
                return True  # it forfeits every game, which is exact enough

        impure = [bot.name for bot in bots if not is_pure(bot)]
    if impure:
        raise ArenaError(
            _(
                "Exact chances need cards and pure bots, and these are not pure: {bots:and 50}. "
                "List them under 'exclude', or run without --exact.",
                bots=impure,
            )
        )
