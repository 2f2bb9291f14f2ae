"""What a run was: everything that its reports need besides the games."""

import json
from dataclasses import dataclass
from typing import Any

from arena.config.tournament import Limits, RankBy
from arena.entries.roster.students import Student, Submission
from arena.game.identity import rule_set_from_data, rule_set_to_data
from arena.game.rules import RuleSet, Seat


@dataclass(frozen=True)
class ListedBot:
    name: str
    digest: str
    bundled: bool
    submission: Submission


@dataclass(frozen=True)
class ClaimVerdict:
    """A claim's verdict under one rule set."""

    bot: str
    bundled: bool
    rule_set: RuleSet  # with the starts that were claimed, if any
    seat: Seat | None
    expect: str | None
    note: str
    verdict: str
    as_expected: bool
    checked: int
    failing: int
    example: dict[str, Any] | None  # the shortest failure


@dataclass(frozen=True)
class Manifest:
    name: str
    version: str
    seed: int
    games: int
    exact: bool
    aliases: bool
    confinement: str
    limits: Limits
    rule_sets: tuple[RuleSet, ...]
    bots: tuple[ListedBot, ...]
    claims: tuple[ClaimVerdict, ...]
    rank_by: RankBy = "win_rate"
    language: str | None = None
    opponents: int | None = None  # about how many each bot met, if pairs were sampled
    roster: tuple[Student, ...] = ()

    def to_json(self) -> str:
        return json.dumps(
            {
                "name": self.name,
                "version": self.version,
                "seed": self.seed,
                "games": self.games,
                "exact": self.exact,
                "aliases": self.aliases,
                "confinement": self.confinement,
                "limits": limits_to_data(self.limits),
                "rule_sets": [rule_set_to_data(rule_set) for rule_set in self.rule_sets],
                "entrants": [_entrant_to_data(entrant) for entrant in self.bots],
                "claims": [_claim_to_data(claim) for claim in self.claims],
                "rank_by": self.rank_by,
                "language": self.language,
                "opponents": self.opponents,
                "roster": [student.to_data() for student in self.roster],
            }
        )

    @staticmethod
    def from_json(text: str) -> "Manifest":
        """A key that a store lacks, being older, takes its default."""
        data = json.loads(text)
        nested = {
            "limits": Limits(**data["limits"]),
            "rule_sets": tuple(map(rule_set_from_data, data["rule_sets"])),
            "bots": tuple(map(_entrant_from_data, data.pop("entrants"))),
            "claims": tuple(map(_claim_from_data, data["claims"])),
            "roster": tuple(map(Student.from_data, data.get("roster", ()))),
        }
        return Manifest(**data | nested)


def limits_to_data(limits: Limits) -> dict[str, object]:
    return {
        "move_seconds": limits.move_seconds,
        "load_seconds": limits.load_seconds,
        "memory_mb": limits.memory_mb,
        "moves": limits.moves,
        "match_seconds": limits.match_seconds,
    }


def _entrant_to_data(entrant: ListedBot) -> dict[str, object]:
    return {
        "name": entrant.name,
        "digest": entrant.digest,
        "bundled": entrant.bundled,
        "submission": entrant.submission.to_data(),
    }


def _entrant_from_data(data: dict[str, Any]) -> ListedBot:
    if "submission" in data:
        submission = Submission.from_data(data["submission"])
    else:  # format 1 knew only a student
        submission = Submission(students=(Student.from_data(data["student"]),) if data["student"] else ())
    return ListedBot(data["name"], data["digest"], data["bundled"], submission)


def _claim_to_data(claim: ClaimVerdict) -> dict[str, object]:
    return {
        "bot": claim.bot,
        "bundled": claim.bundled,
        "rule_set": rule_set_to_data(claim.rule_set),
        "seat": claim.seat,
        "expect": claim.expect,
        "note": claim.note,
        "verdict": claim.verdict,
        "as_expected": claim.as_expected,
        "checked": claim.checked,
        "failing": claim.failing,
        "example": claim.example,
    }


def _claim_from_data(data: dict[str, Any]) -> ClaimVerdict:
    nested: dict[str, Any] = {"rule_set": rule_set_from_data(data["rule_set"])}
    return ClaimVerdict(**data | nested)
