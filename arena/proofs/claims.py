"""The claims of a config."""

from collections.abc import Sequence
from dataclasses import replace

from arena.config.tournament import Claim, Config
from arena.entries.bot import Bot
from arena.entries.lookup import find_bot
from arena.players.player_cache import PlayerCache
from arena.proofs.verification import Verification, check_claim, verify
from arena.store.manifest import ClaimVerdict


def claimed_bots(config: Config, entrants: Sequence[Bot]) -> list[Bot]:
    """The bot of each claim: an entrant by its name, or else a bundled one or a path."""
    by_name = {bot.name: bot for bot in entrants}
    bots = []
    for claim in config.claims:
        line = claim.bot
        if entrant := by_name.get(line.use):
            bot = replace(entrant, name=line.name or entrant.name, params=entrant.params | line.params)
        else:
            bot = find_bot(line, config.folder, config.encoding)
            if bot.problem:
                line.node.fail(str(bot.problem))
        with line.node.blamed():
            check_claim(bot, claim)
        bots.append(bot)
    return bots


def verify_claims(claims: Sequence[Claim], bots: Sequence[Bot], player_cache: PlayerCache) -> list[Verification]:
    return [
        verify(bot, claim, rule_set, player_cache)
        for claim, bot in zip(claims, bots, strict=True)
        for rule_set in claim.rule_sets
    ]


def claim_verdict(found: Verification) -> ClaimVerdict:
    shortest = found.shortest
    return ClaimVerdict(
        bot=found.bot,
        bundled=found.bundled,
        rule_set=replace(found.rule_set, starts=found.starts or ()),
        seat=found.seat,
        expect=found.expected,
        note=found.note,
        verdict=found.verdict,
        as_expected=found.as_expected,
        checked=found.checked,
        failing=len(found.failures),
        example=shortest.to_dict() if shortest else None,
    )
