"""Is one bot's score better than another's? Both answer the score's questions, again and again if they use chance."""

import math
import statistics
import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Literal, NamedTuple

import numpy as np

from arena.entries.bot import Bot
from arena.game.model import Last, Move, RuleSet, Start
from arena.game.solving import solved
from arena.players.player_cache import PlayerCache
from arena.score.marking import Marked, mark
from arena.score.questions import Part, questions_of
from arena.store.records import place_of
from arena.store.scores import unrounded_score
from arena.text.problems import Problem

Judgement = Literal["better", "worse", "same", "undecided"]

BUDGET_SECONDS = 60
# The verdict is looked at after these numbers of rounds, and once more if time runs out. Each look gets an equal
# share of the risk of calling equal bots different.
_LOOKS = (8, 16, 32, 64, 128, 256, 512)
MOST_ROUNDS = _LOOKS[-1]
_RISK = 0.01
_SAME_POINTS = 0.5  # bots with chance are the same, once the difference is surely below this
_SAME_WIN_RATE = 0.05  # two bots play equally well, once each surely wins within this of half their games
_CLEAR_CHANGE = 0.5  # in how often a bot with chance is right in one position


class ChangedPosition(NamedTuple):
    rules: str
    pile: Start  # as `place_of` gives them
    last: Last
    winning: tuple[Move, ...]


class HeadToHead(NamedTuple):
    """The games that the new bot played against the old one."""

    wins: int
    losses: int
    verdict: Judgement
    problems: dict[str, Problem]  # the first fault of "old" and of "new", if any


@dataclass(frozen=True)
class Comparison:
    old: float | None  # the mean score of the rounds
    new: float | None
    verdict: Judgement
    rounds: int
    mended: list[ChangedPosition]  # the smallest piles first
    broken: list[ChangedPosition]
    problems: dict[str, Problem]  # the first fault of "old" and of "new", if any
    games: HeadToHead | None = None  # played if the scores are equal, and then they decide the verdict
    rule_sets: Sequence[RuleSet] = ()


class _Round(NamedTuple):
    """One bot's answers to all the questions."""

    score: float
    parts: list[Marked]


def compare_bots(
    player_cache: PlayerCache, old_bot: Bot, new_bot: Bot, parts: Sequence[Part], rule_sets: Sequence[RuleSet]
) -> Comparison:
    if not any(questions_of(part).positions for part in parts):
        return Comparison(None, None, "undecided", 0, [], [], {}, rule_sets=rule_sets)

    def round_of(bot: Bot, repeat: int) -> _Round:
        marked: list[Marked] = []
        for part in parts:
            marked.append(mark(player_cache, bot, part, [each.result for each in marked], repeat))
        return _Round(unrounded_score([each.result for each in marked], rule_sets) or 0, marked)

    old, new = [], []
    deadline = time.monotonic() + BUDGET_SECONDS
    verdict: Judgement = "undecided"
    for repeat in range(MOST_ROUNDS):
        old.append(round_of(old_bot, repeat))
        new.append(round_of(new_bot, repeat))
        is_late = repeat > 0 and time.monotonic() > deadline
        if len(old) in _LOOKS or is_late or all(marked.pure for marked in old[-1].parts + new[-1].parts):
            verdict = verdict_of([after.score - before.score for before, after in zip(old, new, strict=True)])
        if verdict != "undecided" or is_late:
            break
    problems = {name: found for name, rounds in {"old": old, "new": new}.items() if (found := _problem(rounds[-1]))}
    return Comparison(
        old=round(statistics.fmean(each.score for each in old), 1),
        new=round(statistics.fmean(each.score for each in new), 1),
        verdict=verdict,
        rounds=len(old),
        mended=_gains(parts, old, new),
        broken=_gains(parts, new, old),
        problems=problems,
        rule_sets=rule_sets,
    )


def verdict_of(differences: Sequence[float]) -> Judgement:
    """Apply Student's t-test to the new score minus the old, in each round."""
    mean = statistics.fmean(differences)
    margin = 1e-9
    if len(differences) > 1:
        error = statistics.stdev(differences) / math.sqrt(len(differences))
        margin += error * _t_beyond(_RISK / len(_LOOKS), len(differences) - 1)
    if abs(mean) > margin:
        return "better" if mean > 0 else "worse"
    return "same" if abs(mean) + margin < _SAME_POINTS else "undecided"


def verdict_of_pairs(won: int, split: int, lost: int) -> Judgement:
    """Judge by the pairs of games that the new bot won twice, once and never. This is valid after every pair.

    It compares how likely the decisive pairs are under an unknown bias and under a fair coin. For equal bots, that
    ratio ever reaches 1 / risk with a chance of at most the risk (Ville's inequality).
    """
    decisive, pairs = won + lost, won + split + lost
    log_ratio = decisive * math.log(2) - math.log((decisive + 1) * math.comb(decisive, won))
    if log_ratio >= -math.log(_RISK):
        return "better" if won > lost else "worse"
    lead_at_most = abs(won - lost) + 3 * math.sqrt(decisive + 2)  # three standard errors, and never none
    return "same" if lead_at_most < 2 * _SAME_WIN_RATE * pairs else "undecided"


def _t_beyond(chance: float, freedom: int) -> float:
    """The size that t exceeds with this chance. As the angle atan(t / sqrt(freedom)), its density is a power of cos."""
    angles = np.linspace(0, math.pi / 2, 20_000, endpoint=False)
    below = np.cumsum(np.cos(angles) ** (freedom - 1))
    return math.sqrt(freedom) * math.tan(angles[np.searchsorted(below, (1 - chance) * below[-1])])


def _problem(round_: _Round) -> Problem | None:
    return next((fault.problem for marked in round_.parts for fault in marked.result.faults), None)


def _gains(parts: Sequence[Part], worse: list[_Round], better: list[_Round]) -> list[ChangedPosition]:
    """The positions in which one bot is right more often than the other."""
    are_steady = all(each.score == rounds[0].score for rounds in (worse, better) for each in rounds)
    least = 1e-9 if are_steady else _CLEAR_CHANGE
    found = []
    for number, part in enumerate(parts):
        before, after = (np.sum([each.parts[number].shares for each in rounds], axis=0) for rounds in (worse, better))
        for position in compress(questions_of(part).positions, (after - before) / len(better) >= least):
            winning = solved(part.rules).winning_moves(position)
            found.append(ChangedPosition(part.name, *place_of(part.rules, position), winning))
    return sorted(found, key=lambda position: int(np.sum(position.pile)))
