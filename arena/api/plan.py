"""A tournament's plan, and the carrying out of it: first the scores, then the games."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

from arena.api.messages import progress, tell
from arena.api.setup import confinement_for, ready_to_play, solvable_rule_sets
from arena.config.tournament import Config
from arena.entries.bot import Bot
from arena.entries.descriptions import description
from arena.entries.roster.students import Student
from arena.errors import ArenaError
from arena.game.boards.board import board_of
from arena.players.player_cache import PlayerCache, Unloadable, check_can_play, open_player_cache
from arena.sandbox.self_test import check_guards
from arena.sandbox.spawn import Confinement
from arena.store.identity import RunSettings
from arena.store.manifest import ClaimVerdict, ListedBot, Manifest, ScoreVerdict, won_starts
from arena.store.records import BlockResult
from arena.text.language import N_, _
from arena.tournament import pairings
from arena.tournament.findings import findings_of
from arena.tournament.missing_blocks import PlayedBlocks, play_missing
from arena.tournament.schedule import Block, Schedule
from arena.tournament.score_jobs import Scores
from arena.tournament.workers.interface import Workers
from arena.version import VERSION


@dataclass(frozen=True)
class Plan:
    """A tournament that has passed every check, so that nothing is written for bad input."""

    config: Config
    schedule: Schedule
    confinement: Confinement

    def score(self, scores: Scores, workers: Workers) -> None:
        with progress(scores.missing(), N_("Scored {done:,} of {total:,} parts")) as advance:
            scores.complete(workers, advance)

    def play(
        self,
        scores: Scores,
        stored_keys: Callable[[], set[bytes]],
        keep: Callable[[list[tuple[Block, BlockResult]]], None],
        workers: Workers,
        seconds: float = math.inf,
    ) -> PlayedBlocks:
        """If a game shows that a bot is not pure after all, its matches get new keys, and so are played again."""
        schedule = self.schedule
        matches: set[tuple[str, str, str]] = set()
        findings = {name: findings_of(scores.of(name)) for name in schedule.bots}
        while True:
            if schedule.settings.exact:
                _refuse_impure([name for name, found in findings.items() if found.falsely_pure])
            with progress(schedule.games, N_("Played {done:,} of {total:,} games")) as advance:
                played = play_missing(schedule, findings, stored_keys(), workers, keep, advance, seconds)
            matches |= played.matches
            if not played.falsely_pure:
                return replace(played, matches=matches)
            for name, reason in played.falsely_pure.items():
                findings[name] = replace(findings[name], falsely_pure=True)
                scores.note_falsely_pure(name, reason)

    def manifest(self, roster: tuple[Student, ...], claims: Sequence[ClaimVerdict | ScoreVerdict] = ()) -> Manifest:
        config, bots = self.config, self.schedule.bots.values()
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
            bots=tuple(map(_listed, bots)),
            claims=tuple(claim for claim in claims if isinstance(claim, ClaimVerdict)),
            score_claims=tuple(claim for claim in claims if isinstance(claim, ScoreVerdict)),
            roster=roster,
            rank_by=config.rank_by,
            language=config.language,
            opponents=_sampled_opponents(config, len(bots)),
            playoff=self.schedule.finalists,
            won_starts={
                rule_set.name: won_starts(rule_set)
                for rule_set in config.rule_sets
                if rule_set.rules.solve and not rule_set.rules.takes_amounts
            },
        )

    def _confinement_word(self) -> str:
        if not self.confinement.enabled:
            return "off"
        return "partial" if self.schedule.settings.lacks_guards else "full"


def make_plan(
    config: Config, bots: list[Bot], places: list[Path], exact: bool = False, only: str | None = None
) -> Plan:
    """Check a tournament and plan it. With `only`, the plan holds just that bot's matches."""
    has_matches = any(rule_set.has_matches for rule_set in config.playable_rule_sets())
    if len(bots) < (2 if has_matches else 1):
        config.where("bots").fail(
            _("A tournament needs two bots, and this has {count}. Add one, such as 'random'.", count=len(bots))
        )
    rule_sets = solvable_rule_sets(config)
    with config.where("bots").blamed():
        for rule_set, bot in product(rule_sets, bots):
            check_can_play(bot, rule_set.rules)
    confinement = confinement_for(config, bots, places)
    warning = check_guards(confinement)
    tell(warning)
    if exact and has_matches:
        with open_player_cache(config.limits, confinement) as player_cache:
            _refuse_impure([bot.name for bot in bots if not _is_pure(bot, config, player_cache)])
    bots = ready_to_play(bots, config, confinement)
    names = sorted(bot.name for bot in bots)
    if only:
        pairing = pairings.with_one_bot(only, names)
    elif opponents := _sampled_opponents(config, len(bots)):
        pairing = pairings.sampled(names, opponents, config.seed)
    else:
        pairing = pairings.round_robin(names)
    settings = RunSettings(config.seed, config.limits, exact, confinement.enabled, lacks_guards=bool(warning))
    with config.node.blamed():
        return Plan(config, Schedule(bots, rule_sets, config.games, settings, pairing), confinement)


def _sampled_opponents(config: Config, bots: int) -> int | None:
    has_matches = any(rule_set.has_matches for rule_set in config.rule_sets)
    return config.opponents if has_matches and config.opponents and config.opponents < bots - 2 else None


def _is_pure(bot: Bot, config: Config, player_cache: PlayerCache) -> bool:
    if bot.form in ("source", "program"):
        return False
    for rule_set in config.rule_sets:
        player_cache.use_limits(rule_set.limits or config.limits)
        try:
            return player_cache.enter(bot, board_of(rule_set.rules), seed=0).pure
        except Unloadable:
            continue
    return True  # it forfeits every game, which is exact enough


def _refuse_impure(names: list[str]) -> None:
    if names:
        raise ArenaError(
            _(
                "Exact chances need cards and pure bots, and these are not pure: {bots:and 50}. "
                "List them under 'exclude', or run without --exact.",
                bots=names,
            )
        )


def _listed(bot: Bot) -> ListedBot:
    about = description(bot.main, bot.files.get(bot.main, b""))
    return ListedBot(bot.name, bot.digest, bot.bundled, bot.submission, about)
