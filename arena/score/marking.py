"""Asks one bot the questions of one part of the score, and marks its answers."""

import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.entries.bot import Bot
from arena.game.boards.arrays import Ints
from arena.game.boards.board import Board, board_of, board_with_room
from arena.game.endings import Ending
from arena.game.model import Position
from arena.game.solving import solved
from arena.players.answers import UNASKED, Choice, Fault, NotPure, with_moves
from arena.players.player import FATAL_FAULTS, Player
from arena.players.player_cache import PlayerCache, Unloadable
from arena.score.lost_games import fault_in_whole_games, lost_game
from arena.score.questions import Part, part_seconds, questions_of
from arena.store.identity import answer_seed
from arena.store.records import place_of
from arena.store.scores import FaultCount, Miss, PartScore

_MOST_FATAL_FAULTS = 10
_KEPT_MISSES = 3
# Questions go in batches of about this long. A longer one would lose many answers when time runs out, and in a shorter
# one the meter would not see a bot sleep.
_BATCH_SECONDS = 0.05
_STYLE_QUESTIONS = 50
_STYLE_LOADS = 6
_STYLE_REPEATS = 20  # a coin that is tossed at a single position passes for a style once in a million
_STYLE_SECONDS = 2.0
_SECONDS_TO_SEE_A_HANG = 0.125  # past `move_seconds`, since a process is looked at only every few hundredths

Answer = Choice | Fault


class Marked(NamedTuple):
    result: PartScore
    shares: NDArray[np.float64]  # for each question, the share of the answer's moves that keep the win
    pure: bool


def score_parts(player_cache: PlayerCache, bot: Bot, parts: Sequence[Part]) -> list[PartScore]:
    """A level's parts must all be there."""
    results: list[PartScore] = []
    for part in parts:
        results.append(score_part(player_cache, bot, part, results))
    return results


def score_part(
    player_cache: PlayerCache, bot: Bot, part: Part, earlier: Sequence[PartScore], until_a_hang: bool = False
) -> PartScore:
    """The marks, and what else the part shows about how the bot must be played. `earlier` are the parts before it.

    `until_a_hang`, it stops at the first one. The marks are then no score, but tell its author soon where it hangs.
    """
    player_cache.drop(bot)  # so that nothing depends on what this worker did before
    if not part.rules.solve:
        return _tried_at_a_duel(player_cache, bot, part)
    result, _shares, pure = mark(player_cache, bot, part, earlier, until_a_hang=until_a_hang)
    if until_a_hang and result.has_hung:
        return result
    try:
        if result.always_fatal:
            return replace(result, always_fatal=part.has_matches and _is_fatal_at_starts(player_cache, bot, part))
        if part.is_first and not (pure or result.draws_at_load or result.unanswered or result.faults):
            result = replace(result, draws_at_load=_differs_by_load(player_cache, bot, part))
    except Unloadable:
        return replace(result, always_fatal=False)
    level_has_one = any(each.lost_game for each in _of_its_level(part, earlier))
    if result.may_lose_a_small_game and not (part.has_matches or level_has_one):
        return replace(result, lost_game=lost_game(player_cache, bot, part))
    return result


def mark(
    player_cache: PlayerCache,
    bot: Bot,
    part: Part,
    earlier: Sequence[PartScore],
    repeat: int = 0,
    until_a_hang: bool = False,
) -> Marked:
    """Each `repeat` gives the bot another seed. Here `always_fatal` says only that every answer was fatal."""
    positions, guessing = questions_of(part)
    board = board_with_room(part.rules)
    codes = board.encode(positions)
    blank = PartScore(part.name, part.band, len(codes), right=0, guessing=float(guessing.sum()))
    limits = part.limits
    seconds = _seconds_for(part, earlier)
    if not seconds:
        return Marked(_unasked(blank, earlier[-1]), np.zeros(len(codes)), pure=True)
    player_cache.use_limits(limits)
    try:
        player = player_cache.enter(bot, board, answer_seed(part.seed, repeat), seconds)
        answers = _ask_in_batches(player, codes, limits.move_seconds, until_a_hang)
    except NotPure:
        return mark(player_cache, bot, part, earlier, repeat, until_a_hang)  # the cache now takes it for ordinary
    except Unloadable as failure:
        spent = limits.load_seconds if part.level_seeds and failure.fault.kind == Ending.TIMEOUT else 0
        return Marked(replace(_not_loaded(blank, failure), seconds=spent), np.zeros(len(codes)), pure=True)

    loads = 1 + sum(map(_is_fatal, answers))
    answering = seconds - player.seconds_left
    asked = codes[: len(answers)]
    shares = np.zeros(len(codes))
    shares[: len(answers)] = _shares(board, asked, answers)
    falsely_pure = player_cache.falsely_pure(bot, part.rules)
    result = replace(
        blank,
        right=float(shares.sum()),
        unanswered=len(codes) - len(answers),
        misses=_smallest_misses(board, asked, answers, shares),
        faults=_fault_counts(board, asked, answers),
        output=player.end(),
        seconds_per_answer=answering / max(1, len(answers)),
        seconds=loads * player.load_seconds + answering if part.level_seeds else 0,
        always_fatal=bool(answers) and all(map(_is_fatal, answers)),
        falsely_pure=falsely_pure,
        draws_at_load=player.drew_at_load,
    )
    return Marked(result, shares, player.pure)


def _tried_at_a_duel(player_cache: PlayerCache, bot: Bot, part: Part) -> PartScore:
    """A duel earns no marks. But the author learns of a fault, and no match waits for a bot that only hangs."""
    blank = PartScore(part.name, part.band, questions=0, right=0, guessing=0)
    board = board_with_room(part.rules)
    positions = _some_openings(part)
    player_cache.use_limits(part.limits)
    try:
        player = player_cache.enter(bot, board, answer_seed(part.seed, 0), memoise=False)
    except Unloadable as failure:
        return _not_loaded(blank, failure)
    answers = _answers(player, positions)
    always_fatal = bool(answers) and all(map(_is_fatal, answers))
    is_sound_so_far = all(isinstance(answer, Choice) for answer in answers)
    if part.plays_whole_games and is_sound_so_far and (late := fault_in_whole_games(player, part, len(positions))):
        positions, answers = [late.position], [late.fault]
    faults = _fault_counts(board, board.encode(positions), answers)
    return replace(blank, faults=faults, output=player.end(), always_fatal=always_fatal)


def _not_loaded(blank: PartScore, failure: Unloadable) -> PartScore:
    fault = failure.fault
    faults = (FaultCount(fault.kind.word, blank.questions, fault.problem, fault.detail),)
    return replace(blank, faults=faults, output=failure.output)


def _of_its_level(part: Part, earlier: Sequence[PartScore]) -> Sequence[PartScore]:
    return earlier[len(earlier) - part.place :]


def _seconds_for(part: Part, earlier: Sequence[PartScore]) -> float:
    """A part of a level gets an equal share of the time that the earlier parts have left, which may be none."""
    if not part.level_seeds:
        return part_seconds(part.limits)
    left = part.limits.level_seconds - sum(each.seconds for each in _of_its_level(part, earlier))
    if left <= 0:
        return 0
    parts_to_go = len(part.level_seeds) - part.place
    return max(left / parts_to_go, part.limits.move_seconds + _SECONDS_TO_SEE_A_HANG)


def _unasked(blank: PartScore, before: PartScore) -> PartScore:
    """A bot that has only hung is suspected of that here too, or each of its matches would wait to find out."""
    result = replace(blank, unanswered=blank.questions)
    if not before.always_fatal:
        return result
    return replace(result, always_fatal=True, faults=(before.faults[0]._replace(questions=0, pile=None, last=None),))


def _ask_in_batches(player: Player, codes: Ints, move_seconds: float, until_a_hang: bool) -> list[Answer]:
    """The answers to the first questions, as far as time and fatal faults allow. Each question is a new game."""
    answers: list[Answer] = []
    size = 1
    while len(answers) < len(codes) and not _has_failed_enough(answers):
        numbers = np.arange(len(answers), min(len(answers) + size, len(codes)))
        player.questions_left = len(codes) - len(answers)
        began = time.monotonic()
        batch = player.answer(codes[numbers], numbers, all_games=True)
        size = _next_batch_size(size, time.monotonic() - began)
        for question, choice in enumerate(batch.choices.tolist()):
            if choice == UNASKED:
                break
            answer = batch.faults.get(question) or batch.table[choice]
            if isinstance(answer, Fault) and answer.gave_up:
                return answers if answer.problem.code == "match_time" else [*answers, answer]
            if isinstance(answer, Fault) and answer.kind == Ending.TIMEOUT:
                player.seconds_left -= move_seconds  # which a match does not charge
                if until_a_hang:
                    return [*answers, answer]
            answers.append(answer)
    return answers


def _next_batch_size(size: int, seconds: float) -> int:
    if seconds < _BATCH_SECONDS / 4:
        return 4 * size
    return max(1, round(size * _BATCH_SECONDS / seconds))


def _has_failed_enough(answers: list[Answer]) -> bool:
    fatal = sum(map(_is_fatal, answers))
    return fatal >= _MOST_FATAL_FAULTS or fatal == len(answers) >= FATAL_FAULTS


def _is_fatal(answer: Answer) -> bool:
    return isinstance(answer, Fault) and answer.fatal


def _shares(board: Board, codes: Ints, answers: list[Answer]) -> NDArray[np.float64]:
    """For each answer, the share of its moves that keep the win. A fault has none."""
    offered = [answer.moves if isinstance(answer, Choice) else () for answer in answers]
    counts = np.array(list(map(len, offered)), np.int64)
    questions = np.arange(len(answers)).repeat(counts)
    moves = board.index_of[list(chain.from_iterable(offered))]
    keeps = board.is_winning(codes[questions], moves)
    return np.bincount(questions[keeps], minlength=len(answers)) / np.maximum(counts, 1)


def _smallest_misses(board: Board, codes: Ints, answers: list[Answer], shares: NDArray[np.float64]) -> tuple[Miss, ...]:
    rules = board.rules
    order = board.order(codes)
    wrong = order[shares[order] < 1][:_KEPT_MISSES]
    misses = []
    for position, number in zip(board.decode(codes[wrong]), wrong.tolist(), strict=True):
        answer = with_moves(answers[number], rules, position)
        moves = answer.moves if isinstance(answer, Choice) else ()
        is_guess = isinstance(answer, Choice) and not answer.advised
        misses.append(Miss(*place_of(rules, position), moves, solved(rules).winning_moves(position), is_guess=is_guess))
    return tuple(misses)


def _fault_counts(board: Board, codes: Ints, answers: list[Answer]) -> tuple[FaultCount, ...]:
    """Count the faults of each kind, and keep the smallest position of each."""
    by_kind: dict[str, FaultCount] = {}
    for number in board.order(codes).tolist():
        answer = answers[number]
        if isinstance(answer, Fault):
            kind = answer.kind.word
            [position] = board.decode(codes[[number]])
            first = by_kind.get(kind) or FaultCount(
                kind, 0, answer.problem, answer.detail, *place_of(board.rules, position)
            )
            by_kind[kind] = first._replace(questions=first.questions + 1)
    return tuple(by_kind.values())


def _some_openings(part: Part) -> list[Position]:
    """Where the games from the band's smallest, middle and largest start begin."""
    openings = [part.rules.openings(start)[0].position for start in part.starts]
    playable = [position for position in openings if part.rules.legal(position)]
    return sorted({*playable[:1], *playable[len(playable) // 2 :][:1], *playable[-1:]})


def _is_fatal_at_starts(player_cache: PlayerCache, bot: Bot, part: Part) -> bool:
    chosen = _some_openings(part)
    player = player_cache.enter(bot, board_of(part.rules), answer_seed(part.seed, 0), memoise=False)
    # One at a time, so that a bot that can play the smallest start pays for no more hangs.
    fatal = all(_is_fatal(_answers(player, [position])[0]) for position in chosen)
    player.end()
    return fatal and bool(chosen)


def _differs_by_load(player_cache: PlayerCache, bot: Bot, part: Part) -> bool:
    """Does it repeat its answers within one load, and yet give others after another?"""
    board = board_of(part.rules)
    positions = questions_of(part).positions[:_STYLE_QUESTIONS]
    deadline = time.monotonic() + _STYLE_SECONDS
    first: list[Answer] = []
    for load in range(_STYLE_LOADS if positions else 0):
        player = player_cache.enter(bot, board, answer_seed(part.seed, load), _STYLE_SECONDS)
        answers = _answers(player, positions)
        first = first or _answers(player, positions)  # most bots that draw differ here, and need no second load
        is_style = load > 0 and answers != first and _repeats(player, positions, answers)
        player.end()
        if time.monotonic() > deadline or not all(isinstance(answer, Choice) for answer in answers):
            return False
        if answers != first:
            return is_style
    return False


def _repeats(player: Player, positions: Sequence[Position], answers: list[Answer]) -> bool:
    return all(_answers(player, positions) == answers for _ in range(_STYLE_REPEATS))


def _answers(player: Player, positions: Sequence[Position]) -> list[Answer]:
    return player.choices(positions, games=np.arange(len(positions)))
