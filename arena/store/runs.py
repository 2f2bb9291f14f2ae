"""What is kept of every run, after its games have made way for the next run's."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from arena.game.rules import Seat
from arena.store.manifest import ClaimVerdict
from arena.store.schema import pack_json, unpack_json
from arena.text.wording import runs

VERSION_DIGITS = 12  # of a bot's digest
STANDING_COLUMNS = ("bot", "version", "rank", "games", "wins", "forfeits", "score", "extra_variance")


class ClaimId(NamedTuple):
    """What makes a claim the same claim from run to run."""

    bot: str
    rules_name: str | None  # None for a claim of which format 1 kept only the title, which then stands in `bot`
    starts: tuple[range, ...] = ()
    seat: Seat | None = None

    @staticmethod
    def of(claim: ClaimVerdict) -> "ClaimId":
        return ClaimId(claim.bot, claim.rule_set.name, tuple(runs(claim.rule_set.starts or ())), claim.seat)


class PastRun(NamedTuple):
    number: int
    date: str
    compared_with: int | None  # the latest earlier run whose reports were written
    settings: dict[str, str]  # a digest of each
    verdicts: dict[ClaimId, str]


def pack_verdicts(verdicts: Mapping[ClaimId, str]) -> bytes:
    rows = []
    for claim, verdict in verdicts.items():
        starts: list[Any] = [(span.start, span.stop, span.step) for span in claim.starts]
        rows.append((claim.bot, claim.rules_name, starts, claim.seat, verdict))
    return pack_json(rows)


def unpack_verdicts(packed: bytes) -> dict[ClaimId, str]:
    return {
        ClaimId(bot, rules, tuple(range(*span) for span in starts), seat): verdict
        for bot, rules, starts, seat, verdict in unpack_json(packed)
    }
