"""The claims of a config."""

from collections.abc import Sequence
from dataclasses import replace

from arena.config.tournament import Claim, Config
from arena.entries.bot import Bot
from arena.entries.lookup import find_bot
from arena.players.player_cache import PlayerCache
from arena.proofs.verification import Verification, check_reach, verify
from arena.store.manifest import Judged


def claimed_bots(config: Config, field: Sequence[Bot]) -> list[Bot]:
    """The bot of each claim: one of the field by its name, or else a bundled one or a path."""
    by_name, bots = {bot.name: bot for bot in field}, []
    for claim in config.claims:
        line = claim.bot
        if line.use in by_name:
            bot = by_name[line.use]
            bot = replace(bot, name=line.name or bot.name, params=bot.params | line.params)
        elif (bot := find_bot(line, config.folder)).form == "broken":
            line.node.fail(bot.problem)
        with line.node.blamed():
            check_reach(bot, claim)
        bots.append(bot)
    return bots


def verify_claims(claims: Sequence[Claim], bots: Sequence[Bot], player_cache: PlayerCache) -> list[Verification]:
    return [
        verify(bot, claim, rule_set, player_cache)
        for claim, bot in zip(claims, bots, strict=True)
        for rule_set in claim.rule_sets
    ]


def judged(found: Verification) -> Judged:
    claim, shortest = found.claim, found.shortest
    return Judged(
        bot=found.bot,
        bundled=found.bundled,
        rule_set=replace(found.rule_set, starts=claim.starts or ()),
        seat=claim.seat,
        expect=claim.expect,
        note=claim.note,
        verdict=found.verdict,
        as_expected=found.as_expected,
        checked=found.checked,
        failing=len(found.failures),
        example=shortest.to_dict() if shortest else None,
    )
