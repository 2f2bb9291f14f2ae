"""How far a bot has come through a config's levels."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

from arena.game.levels import Level
from arena.game.model import RuleSet, has_levels
from arena.store.scores import PartScore, total_score

PASSED = 95  # a level's score, from which the next one is to be worked on


@dataclass(frozen=True)
class LevelScore:
    level: Level
    rule_sets: tuple[RuleSet, ...]
    parts: tuple[PartScore, ...]

    @property
    def is_duel(self) -> bool:
        return not self.rule_sets[0].rules.solve

    @property
    def score(self) -> float | None:
        """The score, from 0 to 100. It is None for a duel, and for a level without questions."""
        return total_score(self.parts)

    @property
    def earned(self) -> float | None:
        """How many of the level's points were earned."""
        return None if self.score is None else self.level.points * self.score / 100

    @property
    def is_passed(self) -> bool:
        return self.score is not None and self.score >= PASSED


class ClassLevel(NamedTuple):
    """Where a group of bots stands at one level."""

    level: Level
    passed: int | None  # None for a duel
    working: int  # for how many it is the next level
    mean: float | None


def level_scores(parts: Sequence[PartScore], rule_sets: Sequence[RuleSet]) -> list[LevelScore]:
    """List the levels and duels in the config's order. There are none unless some rule set has points."""
    if not has_levels(rule_sets):
        return []
    found = []
    for level, group in groupby(rule_sets, lambda rule_set: rule_set.level):
        members = tuple(group)
        names = {member.name for member in members}
        if level:
            found.append(LevelScore(level, members, tuple(part for part in parts if part.rules_name in names)))
    return found


def next_level(levels: Sequence[LevelScore]) -> LevelScore | None:
    """The first that is not passed, and after them all, a duel."""
    unpassed = [each for each in levels if each.score is not None and not each.is_passed]
    duels = [each for each in levels if each.is_duel]
    return next(iter(unpassed + duels), None)


def rule_sets_beyond(levels: Sequence[LevelScore]) -> set[str]:
    """The names of those that a bot has not reached, so that failing there is not held against it."""
    current = next_level(levels)
    if current is None or current.is_duel:
        return set()
    place = levels.index(current)
    beyond = [each for number, each in enumerate(levels) if number > place or each.is_duel]
    return {rule_set.name for each in beyond for rule_set in each.rule_sets}


def class_levels(marks: Iterable[Sequence[PartScore]], rule_sets: Sequence[RuleSet]) -> list[ClassLevel]:
    """`marks` has the parts of each bot."""
    by_bot = [level_scores(parts, rule_sets) for parts in marks]
    working_on = [current.level for current in map(next_level, by_bot) if current]
    found = []
    for number, blank in enumerate(level_scores((), rule_sets)):
        results = [levels[number] for levels in by_bot]
        scores = [result.score for result in results if result.score is not None]
        passed = None if blank.is_duel else sum(result.is_passed for result in results)
        found.append(ClassLevel(blank.level, passed, working_on.count(blank.level), fmean(scores) if scores else None))
    return found


def points_of_levels(rule_sets: Sequence[RuleSet]) -> dict[str, float]:
    return {rule_set.level.name: rule_set.level.points for rule_set in rule_sets if rule_set.level}
