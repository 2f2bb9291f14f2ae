"""The claims of a config."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from arena.config.tournament import Claim, Config, ScoreClaim
from arena.entries.bot import Bot, broken
from arena.entries.claimed import bots_meant_by, is_glob, is_missing
from arena.errors import ArenaError
from arena.game.model import Game
from arena.game.notation import from_data, to_data
from arena.game.review import Known, Review, review
from arena.players.player_cache import PlayerCache
from arena.proofs.bot_verification import checked_claim, verify
from arena.proofs.card_proof import EVERY_START
from arena.proofs.counterexamples import Counterexample
from arena.proofs.verification import Verification
from arena.score.marking import score_parts
from arena.score.questions import parts_of
from arena.store.manifest import BOT_MISSING, ClaimVerdict, ScoreVerdict
from arena.store.scores import PartScore, total_score
from arena.text.problems import problem

_KEPT_WINNING_MOVES = 6


def without_missing_bots(config: Config, entrants: Sequence[Bot]) -> tuple[Config, list[Verification | ScoreVerdict]]:
    """A run plays on if a claim's bot is gone. Returns the config without such claims, and the verdicts on them."""
    checkable: list[Claim | ScoreClaim] = []
    verdicts: list[Verification | ScoreVerdict] = []
    for claim in config.claims:
        line = claim.bot
        if not is_missing(line, config, entrants):
            checkable.append(claim)
            continue
        name = line.name or (line.use if is_glob(line, config) else PurePosixPath(line.use).stem)
        if isinstance(claim, ScoreClaim):
            verdicts.append(
                ScoreVerdict(name, claim.rules_name, claim.at_least, None, note=claim.note, is_missing=True)
            )
            continue
        for rule_set in claim.rule_sets:
            found = Verification(
                name, rule_set.name, BOT_MISSING, 0, [], rule_set, claim.starts_of(rule_set), claim.seat
            )
            verdicts.append(replace(found, claim=claim, every=claim.every or EVERY_START))
    return replace(config, claims=tuple(checkable)), verdicts


def claimed_bots(config: Config, entrants: Sequence[Bot]) -> tuple[list[Claim | ScoreClaim], list[Bot]]:
    """Claims, and the bot of each. A claim with a glob comes once for each bot that it matches."""
    pairs: list[tuple[Claim | ScoreClaim, Bot]] = []
    for claim in config.claims:
        for bot in bots_meant_by(claim.bot, config, entrants):
            if isinstance(claim, ScoreClaim):
                pairs.append((claim, bot))
                continue
            for rule_set in claim.rule_sets:
                under_one = replace(claim, rule_sets=(rule_set,))
                judged = _broken_if_unfit(bot, rule_set.rules) if is_glob(claim.bot, config) else bot
                with claim.bot.node.blamed():
                    pairs.append((checked_claim(judged, under_one), judged))
    return [claim for claim, _bot in pairs], [bot for _claim, bot in pairs]


def verify_claims(
    claims: Sequence[Claim | ScoreClaim], bots: Sequence[Bot], player_cache: PlayerCache
) -> list[Verification]:
    """Judge the claims that are about strategies."""
    return [
        verify(bot, claim, rule_set, player_cache)
        for claim, bot in zip(claims, bots, strict=True)
        if isinstance(claim, Claim)
        for rule_set in claim.rule_sets
    ]


def score_claims(
    claims: Sequence[Claim | ScoreClaim],
    bots: Sequence[Bot],
    player_cache: PlayerCache,
    config: Config,
    known: Mapping[str, list[PartScore]],
) -> list[ScoreVerdict]:
    """Judge the claims that are about scores. A bot is scored here unless `known` has results under its digest."""
    results = dict(known)
    verdicts = []
    for claim, bot in zip(claims, bots, strict=True):
        if not isinstance(claim, ScoreClaim):
            continue
        if bot.digest not in results:
            results[bot.digest] = score_parts(player_cache, bot, parts_of(config.rule_sets, config.seed, config.limits))
        names = {rule_set.name for rule_set in claim.rule_sets}
        score = total_score((part for part in results[bot.digest] if part.rules_name in names), claim.rule_sets)
        verdicts.append(ScoreVerdict(bot.name, claim.rules_name, claim.at_least, score, bot.bundled, claim.note))
    return verdicts


def claim_verdict(found: Verification) -> ClaimVerdict:
    shortest = found.shortest
    claimed = found.claim and found.claim.starts_of(found.rule_set)  # the first few, if they have no end
    return ClaimVerdict(
        bot=found.bot,
        bundled=found.bundled,
        rule_set=replace(found.rule_set, starts=found.starts or claimed or ()),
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
        pictures = [(tuple(position), tuple(rows)) for position, rows in example.get("pictures", ())]
        known = Known([tuple(map(from_data, moves)) for moves in example["winning"]], example["over"], pictures)
    return review(verdict.rule_set.rules, from_data(example["start"]), list(map(from_data, example["game"])), known)


def _example(rules: Game, failure: Counterexample) -> dict[str, object]:
    if rules.takes_amounts:  # a store holds such rules whole, so their winning moves can be found again
        return failure.to_dict()
    known = Known.at(rules, rules.positions_along(failure.start, failure.game))
    winning = [list(map(to_data, moves[:_KEPT_WINNING_MOVES])) for moves in known.winning]
    return failure.to_dict() | {"winning": winning, "over": known.over, "pictures": known.pictures}


def _broken_if_unfit(bot: Bot, rules: Game) -> Bot:
    """Turn a card that does not fit the game into a broken bot, so that one file of a glob cannot stop the run."""
    if bot.card:
        try:
            bot.card.under(rules)
        except ArenaError as error:
            return broken(bot.name, problem("unfit_card", reason=error.text))
    return bot
