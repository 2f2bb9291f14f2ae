"""What is kept of every run, after its games have made way for the next run's."""

from collections.abc import Mapping
from typing import NamedTuple

from arena.game.model import Seat
from arena.game.notation import spans_of
from arena.store.manifest import ClaimVerdict, ScoreVerdict
from arena.store.rates import Rate
from arena.store.schema import pack_json, unpack_json

VERSION_DIGITS = 12  # of a bot's digest


class ClaimId(NamedTuple):
    """What makes a claim the same claim from run to run."""

    bot: str
    rules_name: str
    starts: tuple[str, ...] = ()  # as a config gives them, such as "1..6"
    seat: Seat | None = None
    score_at_least: float | None = None

    @staticmethod
    def of(claim: ClaimVerdict | ScoreVerdict) -> "ClaimId":
        if isinstance(claim, ScoreVerdict):
            return ClaimId(claim.bot, claim.rules, score_at_least=claim.score_at_least)
        starts = () if claim.rule_set.has_drawn_starts else claim.rule_set.starts  # the changes may be published
        return ClaimId(claim.bot, claim.rule_set.name, tuple(spans_of(starts)), claim.seat)


class Standing(NamedTuple):
    """A bot's result in one run."""

    bot: str
    version: str
    rank: int | None
    games: float
    wins: float
    forfeits: float
    score: float | None
    extra_variance: float
    settled_name: str  # its own name if it is no entrant, or else any alias that a live contest gave it
    win_rate_move: tuple[float, float] | None  # since the run just before, on the pairs that the two runs share

    def rate(self, times: float) -> Rate:
        return Rate(times, self.games, self.extra_variance)


class PastRun(NamedTuple):
    number: int
    date: str
    compared_with: int | None  # the latest earlier run whose reports were written
    settings: dict[str, str]  # a digest of each
    verdicts: dict[ClaimId, str]
    standings: dict[str, Standing]  # by bot


def pack_verdicts(verdicts: Mapping[ClaimId, str]) -> bytes:
    return pack_json([(*claim, verdict) for claim, verdict in verdicts.items()])


def unpack_verdicts(packed: bytes) -> dict[ClaimId, str]:
    return {
        ClaimId(bot, rules, tuple(starts), seat, score_at_least): verdict
        for bot, rules, starts, seat, score_at_least, verdict in unpack_json(packed)
    }
