"""What is kept of every run, after its games have made way for the next run's."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from arena.game.rules import Rules, Seat, Start
from arena.store.manifest import ClaimVerdict, ScoreVerdict
from arena.store.records import pack_starts, unpack_starts
from arena.store.schema import pack_json, unpack_json
from arena.text.wording import runs

VERSION_DIGITS = 12  # of a bot's digest
STANDING_COLUMNS = ("bot", "version", "rank", "games", "wins", "forfeits", "score", "extra_variance")


class ClaimId(NamedTuple):
    """What makes a claim the same claim from run to run."""

    bot: str
    rules_name: str | None  # None for a claim of which format 1 kept only the title, which then stands in `bot`
    starts: tuple[Sequence[Start], ...] = ()  # in spans: ranges for one pile, and a single tuple for several
    seat: Seat | None = None
    score_at_least: float | None = None

    @staticmethod
    def of(claim: ClaimVerdict | ScoreVerdict) -> "ClaimId":
        if isinstance(claim, ScoreVerdict):
            return ClaimId(claim.bot, claim.rules, score_at_least=claim.score_at_least)
        rule_set = claim.rule_set
        spans = runs(rule_set.starts) if isinstance(rule_set.rules, Rules) else [rule_set.starts]
        return ClaimId(claim.bot, rule_set.name, tuple(span for span in spans if span), claim.seat)


class PastRun(NamedTuple):
    number: int
    date: str
    compared_with: int | None  # the latest earlier run whose reports were written
    settings: dict[str, str]  # a digest of each
    verdicts: dict[ClaimId, str]


def pack_verdicts(verdicts: Mapping[ClaimId, str]) -> bytes:
    rows = [
        (claim.bot, claim.rules_name, list(map(_packed_span, claim.starts)), claim.seat, verdict, claim.score_at_least)
        for claim, verdict in verdicts.items()
    ]
    return pack_json(rows)


def unpack_verdicts(packed: bytes) -> dict[ClaimId, str]:
    return {
        ClaimId(bot, rules, tuple(map(_unpacked_span, starts)), seat, *score_at_least): verdict
        for bot, rules, starts, seat, verdict, *score_at_least in unpack_json(
            packed
        )  # format 2 had no claims of scores
    }


def _packed_span(span: Sequence[Start]) -> object:
    return (span.start, span.stop, span.step) if isinstance(span, range) else pack_starts(span)


def _unpacked_span(packed: Any) -> Sequence[Start]:
    return unpack_starts(packed) if isinstance(packed, str) else range(*packed)
