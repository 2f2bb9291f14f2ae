"""`arena.verify`."""

from pathlib import Path

from arena.api.messages import tell
from arena.api.preparing import named_bot, players_for, settings
from arena.api.solving import Starts
from arena.config.document import node_of
from arena.config.lookup import Source, find_rule_sets
from arena.config.numbers import parse_starts
from arena.config.tournament import BotLine, Claim, Config
from arena.entries.bot import Bot
from arena.entries.entrants import Field, gather
from arena.entries.lookup import is_at_hand
from arena.errors import ArenaError
from arena.game.rules import SEATS
from arena.players.player_cache import Unloadable
from arena.proofs.claims import claimed_bots, verify_claims
from arena.proofs.search import Search
from arena.proofs.verification import Verification, check_reach, interview_of
from arena.reports.tree import strategy_tree


def verify(
    bot: Source | None = None,
    rules: Source | None = None,
    starts: Starts | None = None,
    seat: str | None = None,
    *,
    config: Source | None = None,
    confine: str | None = None,
) -> list[Verification]:
    """One verdict for each rule set, or with `config` alone, for each claim and rule set."""
    found = settings(config, confine)
    if config is not None:
        if any(given is not None for given in (bot, rules, starts, seat)):
            raise ArenaError("A config's claims name their own bots, rules, starts and seats. Give one or the other.")
        return _verify_config(found)
    player, claim = _claim(bot, rules, starts, seat)
    with players_for(found, [player]) as (player_cache, ready):
        return verify_claims([claim], ready, player_cache)


def draw_tree(bot: str, rules: str, starts: str | None, seat: str | None, confine: str | None) -> bytes:
    player, claim = _claim(bot, rules, starts, seat)
    if len(claim.rule_sets) > 1 or len(claim.starts or ()) != 1:
        raise ArenaError("A tree shows one start of one rule set. Give a single start, as in --starts 18.")
    assert claim.starts
    [rule_set], [start] = claim.rule_sets, claim.starts
    with players_for(settings(None, confine), [player]) as (player_cache, [ready]):
        try:
            interview = interview_of(ready, rule_set, player_cache)
        except Unloadable as failure:
            raise ArenaError(f"{player.name} {failure.fault.message}") from None
        if interview is None:
            raise ArenaError(f"{player.name} is a class with memory, so its replies form no tree. Leave out --tree.")
        return strategy_tree(Search(rule_set.rules, interview), player.name, rule_set.name, start, claim.seat)


def _claim(bot: Source | None, rules: Source | None, starts: Starts | None, seat: str | None) -> tuple[Bot, Claim]:
    if bot is None or rules is None:
        raise ArenaError("Name a bot and its rules, as in 'arena verify nines --rules dice', or else a config.")
    claim = Claim(
        BotLine(node_of(bot, "bot")),
        tuple(find_rule_sets(rules)),
        starts=None if starts is None else parse_starts(starts),
        seat=None if seat is None else node_of(seat, "seat").word(SEATS),
    )
    player = named_bot(bot)
    if player.form == "broken":
        raise ArenaError(player.problem)
    check_reach(player, claim)
    return player, claim


def _verify_config(config: Config) -> list[Verification]:
    # The entries are read only if a claim may mean one of them.
    given_names = {line.name for line in config.bots}
    needs_field = any(
        claim.bot.use in given_names or not is_at_hand(claim.bot, config.folder) for claim in config.claims
    )
    field = gather(config, config.bots, tell) if needs_field else Field([], (Path(),))
    with players_for(config, claimed_bots(config, field.bots), field.places) as (player_cache, bots):
        return verify_claims(config.claims, bots, player_cache)
