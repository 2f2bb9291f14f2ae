"""What a bot's answers to the score's questions leave behind."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from arena.game.rules import Move, Start
from arena.text.problems import Problem

SMALL = 0  # the first of three bands of starts: up to 1,000, up to a million, and beyond


class Miss(NamedTuple):
    """A question that the bot got wrong."""

    pile: Start  # as `rules.left` and `rules.last` give them
    last: Any
    answer: tuple[Move, ...]  # empty after a fault
    winning: tuple[Move, ...]


class FaultCount(NamedTuple):
    """The questions at which a bot faulted in one way, with the first case."""

    kind: str  # the word of an `Ending`
    questions: int
    problem: Problem
    detail: str = ""
    pile: Start | None = None  # None if the bot did not load
    last: Any = None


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

    @property
    def score(self) -> float | None:
        """From 0 to 100."""
        if not self.questions:
            return None
        return 100 * max(0.0, (self.right - self.guessing) / (self.questions - self.guessing))

    @property
    def has_hung(self) -> bool:
        return any(fault.kind == "timeout" for fault in self.faults)


def total_score(parts: Iterable[PartScore]) -> float | None:
    """The mean of the parts that have questions, to one decimal, so that scores that look equal are."""
    scores = [part.score for part in parts if part.score is not None]
    return round(sum(scores) / len(scores), 1) if scores else None
