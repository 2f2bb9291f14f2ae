"""What a run was: everything that its reports need besides the games."""

import json
from dataclasses import asdict, dataclass
from typing import Any

from arena.config.tournament import Limits
from arena.entries.bot import Student
from arena.game.rules import Rules, RuleSet


@dataclass(frozen=True)
class Entrant:
    name: str
    digest: str
    bundled: bool
    student: Student | None


@dataclass(frozen=True)
class Judged:
    """A claim's verdict under one rule set."""

    bot: str
    bundled: bool
    rule_set: RuleSet  # with the starts that were claimed, if any
    seat: str | None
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
    entrants: tuple[Entrant, ...]
    claims: tuple[Judged, ...]

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> "Manifest":
        data = json.loads(text)
        students = [each["student"] and Student(**each["student"]) for each in data["entrants"]]
        nested = {
            "limits": Limits(**data["limits"]),
            "rule_sets": tuple(map(_rule_set, data["rule_sets"])),
            "entrants": tuple(
                Entrant(**each | {"student": student}) for each, student in zip(data["entrants"], students, strict=True)
            ),
            "claims": tuple(Judged(**each | {"rule_set": _rule_set(each["rule_set"])}) for each in data["claims"]),
        }
        return cls(**data | nested)


def _rule_set(data: dict[str, Any]) -> RuleSet:
    rules = data["rules"]
    tuples = {"moves": tuple(rules["moves"]), "after": tuple((last, tuple(moves)) for last, moves in rules["after"])}
    return RuleSet(data["name"], Rules(**rules | tuples), tuple(data["starts"]))
