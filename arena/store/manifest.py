"""What a run was: everything that its reports need besides the games."""

from dataclasses import dataclass, field
from typing import Any

from arena.config.tournament import Limits, RankColumn
from arena.entries.roster.students import Student, Submission
from arena.game.rules import RuleSet, Seat
from arena.game.solver import solved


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
    rank_by: tuple[RankColumn, ...] = ("win_rate",)
    language: str | None = None
    opponents: int | None = None  # about how many each bot met, if pairs were sampled
    roster: tuple[Student, ...] = ()
    # By rule set, for each start: can the first seat force a win? One pile is left out, since a reader can solve it.
    won_starts: dict[str, list[bool]] = field(default_factory=dict)


def won_starts(rule_set: RuleSet) -> list[bool]:
    """For each start, before any roll: can the first seat force a win?"""
    solution = solved(rule_set.rules)
    return [solution.wins(rule_set.rules.start(start)) for start in rule_set.starts]
