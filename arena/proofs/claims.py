"""The claims of a config."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from arena.config.tournament import Claim, Config
from arena.entries.bot import Bot
from arena.entries.lookup import find_bot
from arena.game.notation import from_data, to_data
from arena.game.review import Known, Review, review
from arena.game.rules import AnyRules, Rules
from arena.players.player_cache import PlayerCache
from arena.proofs.bot_verification import check_claim, verify
from arena.proofs.counterexamples import Counterexample
from arena.proofs.verification import Verification
from arena.store.manifest import ClaimVerdict

_KEPT_WINNING_MOVES = 6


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
        example=_example(found.rule_set.rules, shortest) if shortest else None,
    )


def example_review(verdict: ClaimVerdict) -> Review:
    """The lost game of a refuted claim. It never runs a game's file."""
    example = verdict.example
    assert example
    known = None
    if "winning" in example:
        known = Known([tuple(map(from_data, moves)) for moves in example["winning"]], example["over"])
    return review(verdict.rule_set.rules, from_data(example["start"]), list(map(from_data, example["game"])), known)


def _example(rules: AnyRules, failure: Counterexample) -> dict[str, object]:
    if isinstance(rules, Rules):
        return failure.to_dict()
    known = Known.at(rules, list(accumulate(failure.game, rules.after, initial=rules.start(failure.start))))
    winning = [list(map(to_data, moves[:_KEPT_WINNING_MOVES])) for moves in known.winning]
    return failure.to_dict() | {"winning": winning, "over": known.over}
