"""What a run was: everything that its reports need besides the games."""

from dataclasses import dataclass, field
from typing import Any, ClassVar

from arena.config.tournament import Limits, RankColumn, Verdict
from arena.entries.roster.students import Student, Submission
from arena.game.model import RuleSet, Seat
from arena.game.solving import solved

BOT_MISSING = "bot_missing"  # in place of a verdict, for a claim that could not be checked


@dataclass(frozen=True)
class ListedBot:
    name: str
    digest: str
    bundled: bool
    submission: Submission
    description: str = ""

    @property
    def is_entrant(self) -> bool:
        """An entrant gets a grade, and an alias if there are any. Other bots are only opponents."""
        return self.submission.ranked and not self.bundled


@dataclass(frozen=True)
class ClaimVerdict:
    """A claim's verdict under one rule set."""

    bot: str
    bundled: bool
    rule_set: RuleSet  # with the starts that were claimed, if any
    seat: Seat | None
    expect: str | None
    note: str
    verdict: str = BOT_MISSING
    as_expected: bool = False
    checked: int = 0
    failing: int = 0
    example: dict[str, Any] | None = None  # the shortest failure


@dataclass(frozen=True)
class ScoreVerdict:
    """Whether a bot scores what a claim asks of it."""

    bot: str
    rules: str  # the name of a rule set or a level; empty for the whole score
    score_at_least: float
    score: float | None  # None if the starts gave no question to ask
    bundled: bool = field(default=False, repr=False)
    note: str = field(default="", repr=False)
    is_missing: bool = field(default=False, repr=False)

    expect: ClassVar[Verdict] = "holds"

    @property
    def as_expected(self) -> bool:
        return self.score is not None and self.score >= self.score_at_least

    @property
    def verdict(self) -> str:
        if self.is_missing:
            return BOT_MISSING
        return "holds" if self.as_expected else "refuted"

    def to_dict(self) -> dict[str, object]:
        """Give what `arena verify --json` prints."""
        return {key: getattr(self, key) for key in ("bot", "rules", "verdict", "score_at_least", "score")}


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
    playoff: tuple[str, ...] = ()  # the bots that reached it
    roster: tuple[Student, ...] = ()
    # By rule set, for each start: can the first seat force a win? One pile is left out, since a reader can solve it.
    won_starts: dict[str, list[bool]] = field(default_factory=dict)
    score_claims: tuple[ScoreVerdict, ...] = ()

    @property
    def all_claims(self) -> tuple[ClaimVerdict | ScoreVerdict, ...]:
        return (*self.claims, *self.score_claims)


def won_starts(rule_set: RuleSet) -> list[bool]:
    """For each start, before any roll: can the first seat force a win?"""
    solution = solved(rule_set.rules)
    return [solution.wins(rule_set.rules.start(start)) for start in rule_set.starts]
