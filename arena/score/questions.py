"""The score's questions: for each rule set and band of starts, a list that is the same for every bot."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.entries.bot import Bot
from arena.game.bands import band_of
from arena.game.boards.arrays import Ints
from arena.game.boards.board import Board, board_with_room
from arena.game.limits import Limits
from arena.game.model import Game, Position, RuleSet, Start, has_levels
from arena.store.identity import RunSettings, question_seed, revision_of, score_key

MOST_QUESTIONS = 500

_SECONDS_WITHOUT_MATCH_LIMIT = 5.0
# Random games are played until they have visited about this many positions.
_VISITS = 100_000
_FEWEST_GAMES = 50
_LONGEST_GAME = 1_000
# With several piles each position costs far more, and hardly any comes twice.
_VISITS_AMONG_PILES = 2_500
_STEPS_FROM_LARGE_PILES = 20


@dataclass(frozen=True)
class Part:
    """One rule set and one band of its starts."""

    name: str
    rules: Game
    band: int
    starts: tuple[Start, ...]
    seed: int
    limits: Limits
    has_matches: bool
    is_first: bool = False  # the bot is also tried for a style that it draws at each load
    level_seeds: tuple[int, ...] = ()  # in a level, those of all its parts, which share its time in this order
    place: int = 0  # among those
    plays_whole_games: bool = False  # at a duel, for an author who will see none of its matches

    def key(self, settings: RunSettings, bot: Bot) -> bytes:
        further: list[object] = []
        if self.level_seeds:
            further += [self.level_seeds, self.place, self.limits.level_seconds]
        if not self.has_matches:
            further.append("no matches")
        if revision := revision_of(self.rules, bot):
            further.append(revision)
        return score_key(replace(settings, limits=self.limits), self.name, self.seed, self.is_first, bot, *further)


class Questions(NamedTuple):
    positions: Sequence[Position]
    guessing: NDArray[np.float64]  # for each, the share of the legal moves that win


def parts_of(rule_sets: Sequence[RuleSet], seed: int, limits: Limits, whole_games: bool = False) -> list[Part]:
    """`limits` are for the rule sets that have none of their own.

    A duel has no questions. Among levels its parts try a bot at its starts, and with `whole_games` they play games out.
    """
    parts: list[Part] = []
    asked = [each for each in rule_sets if each.rules.solve or whole_games or has_levels(rule_sets)]
    for level, members in itertools.groupby(asked, lambda each: each.level):
        own = [part for member in members for part in _bands_of(member, seed, limits)]
        parts += _sharing_time(own) if level else own
    return [replace(part, is_first=number == 0, plays_whole_games=whole_games) for number, part in enumerate(parts)]


def _bands_of(rule_set: RuleSet, seed: int, limits: Limits) -> Iterator[Part]:
    for band, in_band in itertools.groupby(rule_set.starts, band_of):
        starts = tuple(in_band)
        own_seed = question_seed(seed, rule_set.rules, starts)
        yield Part(
            rule_set.name, rule_set.rules, band, starts, own_seed, rule_set.limits or limits, rule_set.has_matches
        )


def _sharing_time(parts: list[Part]) -> list[Part]:
    """Small piles come first, so that a bot that hangs on huge ones keeps what it earns on small."""
    in_order = sorted(parts, key=lambda part: part.band)
    seeds = tuple(part.seed for part in in_order)
    return [replace(part, level_seeds=seeds, place=place) for place, part in enumerate(in_order)]


def part_seconds(limits: Limits) -> float:
    """A bot's time for all the questions of a part that is in no level."""
    if limits.match_seconds:
        return limits.match_seconds / 2
    return _SECONDS_WITHOUT_MATCH_LIMIT * max(1.0, limits.move_seconds)


@lru_cache(maxsize=1_000)
def questions_of(part: Part) -> Questions:
    """Positions that random play reaches, and that have both a winning and a losing move."""
    if not part.rules.solve:
        return Questions([], np.zeros(0))
    board = board_with_room(part.rules)
    rng = np.random.default_rng(part.seed)
    visited = board.distinct(np.concatenate(list(_random_play(board, part, rng))))
    rng.shuffle(visited)
    codes, guessing = visited[:0], np.zeros(0)
    for begin in range(0, len(visited), 2 * MOST_QUESTIONS):
        some = visited[begin : begin + 2 * MOST_QUESTIONS]
        shares = board.count_winning(some) / board.count_legal(some)
        matter = (shares > 0) & (shares < 1)
        codes = np.concatenate([codes, some[matter]])
        guessing = np.concatenate([guessing, shares[matter]])
        if len(codes) >= MOST_QUESTIONS:
            break
    return Questions(board.decode(codes[:MOST_QUESTIONS]), guessing[:MOST_QUESTIONS])


def _random_play(board: Board, part: Part, rng: np.random.Generator) -> Iterator[Ints]:
    """Step by step, the positions at which a bot would be asked."""
    steps, visits = min(part.limits.moves, _LONGEST_GAME), _VISITS
    if not part.rules.takes_amounts:
        visits = _VISITS_AMONG_PILES
        steps = min(steps, _STEPS_FROM_LARGE_PILES) if part.band else steps
    longest = max(1, min(steps, max(map(board.rules.longest_game, part.starts))))
    starts = board.starts(part.starts)
    rng.shuffle(starts)
    starts = np.resize(starts, max(_FEWEST_GAMES, visits // longest))
    rolls = board.rolls(starts, rng)
    positions = board.after(starts, rolls)
    yield positions[:0]
    for _step in range(steps - int(rolls.any())):
        positions = positions[~board.stuck(positions)]
        if not len(positions):
            return
        yield positions
        positions = board.after(positions, board.nth_legal(positions, 1 + rng.integers(board.count_legal(positions))))
