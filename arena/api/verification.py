"""`arena.verify`."""

import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import overload

from arena.api.messages import tell
from arena.api.setup import BotSource, encoding_beside, named_bot, players_for, settings, solvable_rule_sets
from arena.api.solution import Starts
from arena.config.document import node_of
from arena.config.lookup import Source, find_rule_sets_from
from arena.config.starts import endless_starts, first_few, wider_starts
from arena.config.tournament import BotLine, Claim, Config, ScoreClaim
from arena.entries.bot import Bot
from arena.entries.claimed import bots_meant_by
from arena.entries.lineup import Lineup, gather
from arena.entries.lookup import is_at_hand
from arena.errors import ArenaError
from arena.game.model import SEATS
from arena.players.player_cache import PlayerCache, Unloadable
from arena.proofs.bot_verification import checked_claim, queries_for
from arena.proofs.bot_verification import verify as verify_bot
from arena.proofs.claims import claimed_bots, score_claims, verify_claims, without_missing_bots
from arena.proofs.verification import Verification, starts_for
from arena.reports.pictures.tree import strategy_tree
from arena.store.manifest import ScoreVerdict
from arena.text.language import _

_LONGEST_ROUND = 5.0  # seconds, after which a slow bot is asked about no larger starts


class NotebookVerification(Verification):
    def _repr_html_(self) -> str:
        from arena.reports.notebook import verdict_html

        return verdict_html(self)


class NotebookVerdicts(list[Verification | ScoreVerdict]):
    def __init__(self, found: Iterable[Verification | ScoreVerdict]) -> None:
        super().__init__(
            NotebookVerification(**vars(each)) if isinstance(each, Verification) else each for each in found
        )

    def _repr_html_(self) -> str:
        from arena.reports.notebook import verdicts_html

        return verdicts_html(self)


@overload
def verify(
    bot: BotSource, rules: Source, starts: Starts | None = None, seat: str | None = None, *, confine: str | None = None
) -> list[Verification]: ...
@overload
def verify(
    bot: BotSource | None = None,
    rules: Source | None = None,
    starts: Starts | None = None,
    seat: str | None = None,
    *,
    config: Source | None,
    confine: str | None = None,
) -> list[Verification | ScoreVerdict]: ...
def verify(
    bot: BotSource | None = None,
    rules: Source | None = None,
    starts: Starts | None = None,
    seat: str | None = None,
    *,
    config: Source | None = None,
    confine: str | None = None,
) -> Sequence[Verification | ScoreVerdict]:
    """Check whether a strategy can lose. There is one verdict for each rule set, or for each of a config's claims.

    Args:
        bot: A bundled bot's name, a path, a function or a class.
        rules: A preset such as "dice", a game's file, a YAML file, CONFIG:NAME, or a dict of rules.
        starts: A start, text such as "1..20" or "3+4+5", or a list of those. By default as many as can be checked.
        seat: "first" or "second". By default the bot takes the seat that can win.
        config: A config's path, name or dict, whose claims are checked. Give it without the arguments above.
        confine: "auto", "required" or "off", in place of the config's setting.
    """
    found = settings(config, confine)
    if config is not None:
        if any(given is not None for given in (bot, rules, starts, seat)):
            raise ArenaError(
                _("A config's claims name their own bots, rules, starts and seats. Give one or the other.")
            )
        return NotebookVerdicts(_verify_config(found))
    player, claim = _claim(bot, rules, starts, seat)
    with players_for(found, [player]) as (player_cache, ready):
        verdicts = verify_claims([claim], ready, player_cache)
        return NotebookVerdicts(_widened(each, ready[0], claim, player_cache) for each in verdicts)


def _widened(found: Verification, bot: Bot, claim: Claim, player_cache: PlayerCache) -> Verification:
    """A rule that is nearly right holds at a game's usual starts. So if none were given, go on to larger ones."""
    if claim.gives_starts or found.verdict != "holds":
        return found
    with suppress(ArenaError):  # the search is past a limit
        for wider in wider_starts(found.rule_set):
            began = time.monotonic()
            further = replace(verify_bot(bot, claim, wider, player_cache), widened=True)
            if any(failure.fault in ("timeout", "memory") for failure in further.failures):
                break  # nobody asked it to cope with starts this large
            found = further
            if found.verdict != "holds" or time.monotonic() - began > _LONGEST_ROUND:
                break
    return found


def draw_tree(bot: str, rules: str, starts: str | None, seat: str | None, confine: str | None) -> str:
    """Draw the strategy from one start, as SVG."""
    player, claim = _claim(bot, rules, starts, seat)
    drawn_starts = starts_for(player.card, claim.starts_of(claim.rule_sets[0])) or ()
    if len(claim.rule_sets) > 1 or len(drawn_starts) != 1:
        raise ArenaError(_("A tree shows one start of one rule set. Give a single start, as in --starts 18."))
    rule_set, start = claim.rule_sets[0], drawn_starts[0]
    with players_for(settings(None, confine), [player]) as (player_cache, [ready]):
        try:
            queries = queries_for(ready, rule_set.rules, player_cache)
        except Unloadable as failure:
            raise ArenaError(_("{bot} {problem}", bot=player.name, problem=str(failure.fault.problem))) from None
        if queries is None:
            raise ArenaError(_("{bot} has memory, so its replies form no tree. Leave out --tree.", bot=player.name))
        return strategy_tree(queries, rule_set, start, claim.seat, player.name)


def _claim(bot: BotSource | None, rules: Source | None, starts: Starts | None, seat: str | None) -> tuple[Bot, Claim]:
    if bot is None or rules is None:
        raise ArenaError(
            _("Name a bot and its rules, as in 'arena verify nines --rules dice', or give a config after --config.")
        )
    player = named_bot(bot, encoding_beside(rules))
    every = endless_starts(starts)
    claim = Claim(
        BotLine(node_of(bot, "bot")),
        tuple(find_rule_sets_from(rules, first_few(every) if every else starts)),
        gives_starts=starts is not None,
        every=every,
        seat=None if seat is None else node_of(seat, "seat").word(SEATS),
    )
    if player.problem:
        raise ArenaError(str(player.problem))
    return player, checked_claim(player, claim)


def _verify_config(config: Config) -> list[Verification | ScoreVerdict]:
    if any(isinstance(claim, ScoreClaim) for claim in config.claims):
        solvable_rule_sets(config)
    # The entries are read only if a claim may mean one of them.
    given_names = {line.name for line in config.bots}
    needs_entries = any(
        claim.bot.use in given_names or not is_at_hand(claim.bot, config.folder) for claim in config.claims
    )
    entrants = gather(config, config.bots, tell) if needs_entries else Lineup([], (Path(),))
    checkable, unchecked = without_missing_bots(config, entrants.bots)
    for claim in config.claims:
        if claim not in checkable.claims:
            try:
                bots_meant_by(claim.bot, config, entrants.bots)
            except ArenaError as error:  # it gives the line, and the name that may have been meant
                tell(error.text)
    claims, claimed = claimed_bots(checkable, entrants.bots)
    with players_for(config, claimed, entrants.places) as (player_cache, bots):
        verdicts = verify_claims(claims, bots, player_cache)
        return [*verdicts, *score_claims(claims, bots, player_cache, config, {}), *unchecked]
