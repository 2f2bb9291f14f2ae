"""What a bot's answers to the score's questions leave behind."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from arena.game.levels import Level
from arena.game.model import Last, Move, RuleSet, Seat, Start
from arena.store.records import PlayedGame
from arena.text.problems import Problem

SMALL = 0  # the first of three bands of starts: up to 1,000, up to a million, and beyond
BAND_NAMES = ("small", "large", "huge")
ENTRY, PERFECT = "entry", "perfect"  # the players of a `LostGame`


class Miss(NamedTuple):
    """A question that the bot got wrong."""

    pile: Start  # as `place_of` gives them
    last: Last
    answer: tuple[Move, ...]  # empty after a fault
    winning: tuple[Move, ...]
    is_guess: bool = False  # no row of its card matched


class FaultCount(NamedTuple):
    """The questions at which a bot faulted in one way, with the first case."""

    kind: str  # the word of an `Ending`
    questions: int
    problem: Problem
    detail: str = ""
    pile: Start | None = None  # None if the bot did not load
    last: Last = None


@dataclass(frozen=True)
class LostGame:
    """A loss to the perfect player, from a start that the bot could have won."""

    game: PlayedGame  # with its winning moves known, so that showing it solves nothing
    seat: Seat  # in which the bot played


@dataclass(frozen=True)
class PartScore:
    """One bot's result for one rule set and band of starts."""

    rules_name: str
    band: int
    questions: int  # with none, the part is left out of the score
    right: float  # a list of moves counts by its share
    guessing: float  # what `right` is to be expected from random moves
    unanswered: int = 0  # for lack of time, or after too many fatal faults
    misses: tuple[Miss, ...] = ()  # a few, at the smallest piles
    faults: tuple[FaultCount, ...] = ()
    output: str = ""  # what the bot printed
    seconds_per_answer: float = 0
    always_fatal: bool = False  # it hung or died on all that it was asked, so it forfeits this band's games unplayed
    falsely_pure: Problem | None = None  # why it is played as an ordinary bot, though it says `pure = True`
    draws_at_load: bool = False  # its play may depend on a draw made once, so a block's games are not independent
    seconds: float = 0  # of its level's time
    lost_game: LostGame | None = None  # where there are no matches to find one in

    @property
    def score(self) -> float | None:
        """The score, from 0 for guessing to 100."""
        if not self.questions:
            return None
        return 100 * max(0.0, (self.right - self.guessing) / (self.questions - self.guessing))

    @property
    def may_lose_a_small_game(self) -> bool:
        return self.band == SMALL and any(miss.answer for miss in self.misses)

    @property
    def has_hung(self) -> bool:
        return any(fault.kind == "timeout" for fault in self.faults)


def total_score(parts: Iterable[PartScore], rule_sets: Iterable[RuleSet] = ()) -> float | None:
    """The score, rounded to one decimal so that scores that look equal are equal."""
    score = unrounded_score(parts, rule_sets)
    return None if score is None else round(score, 1)


def unrounded_score(parts: Iterable[PartScore], rule_sets: Iterable[RuleSet]) -> float | None:
    """The mean of the parts that have questions; or if rule sets have points, of the levels, weighted by those."""
    level_of = {each.name: each.level for each in rule_sets if each.level and each.level.points}
    if not level_of:
        scores = [part.score for part in parts if part.score is not None]
        return sum(scores) / len(scores) if scores else None
    by_level: defaultdict[Level, list[float]] = defaultdict(list)
    for part in parts:
        if part.score is not None and part.rules_name in level_of:
            by_level[level_of[part.rules_name]].append(part.score)
    earned = sum(level.points * sum(scores) / len(scores) for level, scores in by_level.items())
    return earned / sum(level.points for level in by_level) if by_level else None
