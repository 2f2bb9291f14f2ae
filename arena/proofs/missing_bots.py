"""Claims about a bot that is no longer there. A run reports them and plays on."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from arena.config.tournament import Claim, Config, ScoreClaim
from arena.entries.bot import Bot
from arena.entries.claimed import is_glob, is_missing
from arena.store.manifest import ClaimVerdict, ScoreVerdict


def without_missing_bots(config: Config, entrants: Sequence[Bot]) -> tuple[Config, list[ClaimVerdict | ScoreVerdict]]:
    """The config with only the claims that can be checked, and the verdicts on the others."""
    checkable: list[Claim | ScoreClaim] = []
    verdicts: list[ClaimVerdict | ScoreVerdict] = []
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
            claimed = replace(rule_set, starts=claim.starts_of(rule_set) or ())
            verdicts.append(ClaimVerdict(name, False, claimed, claim.seat, claim.expect, claim.note))
    return replace(config, claims=tuple(checkable)), verdicts
