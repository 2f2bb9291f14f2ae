"""What the live contest has a child process do with uploads: mark one, or compare them."""

import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from arena.api.setup import named_bot, players_for, solvable_rule_sets
from arena.config.tournament import Config
from arena.entries.bot import Bot
from arena.entries.entry import uploaded_entry
from arena.entries.look_alikes import look_alikes
from arena.errors import ArenaError
from arena.game.board import board_of
from arena.game.endings import Ending
from arena.game.review import Known, review
from arena.game.rules import AnyRules, RuleSet, Seat
from arena.players.player_cache import PlayerCache, Unloadable
from arena.players.process import Halted
from arena.reports.replays import Replay
from arena.sandbox.self_test import missing_guards
from arena.score.marking import score_part
from arena.score.questions import Part, parts_of
from arena.standings.examples import shortest_game
from arena.store.records import Game, Record, Slice
from arena.store.scores import SMALL, PartScore, total_score
from arena.text.language import _
from arena.text.problems import Problem
from arena.tournament.referee import Referee

STEP_SECONDS = 5

_NAME = "entry"
_LOST_GAME_STARTS = 10
_LOST_GAME_SECONDS = 0.5


class Upload(NamedTuple):
    file_name: str
    content: bytes


@dataclass(frozen=True)
class LostGame:
    """Against the perfect player, from a start that the bot could have won."""

    game: Game  # with its winning moves known, so that showing it solves nothing
    seat: Seat  # the bot's

    def replay(self, rules: AnyRules, bot_name: str) -> Replay:
        reviewed = review(rules, self.game.start, self.game.moves, self.game.known)
        return Replay.of(self.game, reviewed, {_NAME: bot_name, "perfect": _("Perfect player")}, self.seat)


@dataclass(frozen=True)
class Mark:
    parts: tuple[PartScore, ...]
    lost_game: LostGame | None

    @property
    def score(self) -> float | None:
        return total_score(self.parts)


@dataclass(frozen=True)
class Unfinished:
    """What the steps so far have shown of a bot that is slow to mark."""

    settings: str  # under which they were taken
    parts: tuple[PartScore, ...] = ()
    hang: PartScore | None = None  # a part that was left at the bot's first hang, and so has no score

    @property
    def all_parts(self) -> tuple[PartScore, ...]:
        return (*self.parts, self.hang) if self.hang else self.parts

    @property
    def has_hung(self) -> bool:
        return any(part.has_hung for part in self.all_parts)


def first_problem(parts: Sequence[PartScore]) -> Problem | None:
    return next((fault.problem for part in parts for fault in part.faults), None)


def bot_of(upload: Upload, config: Config, name: str = _NAME) -> Bot:
    """This runs none of its code."""
    return uploaded_entry(name, upload.file_name, upload.content, config.encoding)


def alike_uploads(uploads: dict[str, Upload], config: Config) -> dict[str, list[str]]:
    return look_alikes([bot_of(upload, config, name) for name, upload in uploads.items()], config.folder)


def guarded(config: Config) -> Config:
    """A site takes code from anyone who can sign in, so `auto` is not enough."""
    return config if config.confine == "off" else replace(config, confine="required")


def why_programs_cannot_run(config: Config) -> str | None:
    if config.confine == "off":
        return None
    try:
        gaps = missing_guards()
    except ArenaError as error:
        return error.text
    if not gaps:
        return None
    return _(
        "Programs are not marked here, because this machine cannot keep them apart from each other and from the "
        "teacher's files. Uploads are kept, and cards are marked. Programs need a server with Linux 5.13 or later, "
        "Landlock and libseccomp."
    )


def mark_further(upload: Upload, config: Config, settings: str, so_far: Unfinished | None) -> Mark | Unfinished:
    """One step of a marking. Raises `ArenaError` for a fault of the machine."""
    bot, config = runnable(upload, config)
    parts = parts_of(solvable_rule_sets(config), config.seed, config.limits)
    with players_for(config, [bot]) as (player_cache, [compiled]):
        if so_far is None:
            so_far = _first_step(player_cache, compiled, parts, Unfinished(settings))
        else:
            so_far = _later_step(player_cache, compiled, parts, so_far)
    if len(so_far.parts) < len(parts):
        return so_far
    return Mark(so_far.parts, _lost_game(bot, config, so_far.parts))


def _first_step(player_cache: PlayerCache, bot: Bot, parts: list[Part], so_far: Unfinished) -> Unfinished:
    """Others wait for this one, so it ends at the first hang, and on time even in the middle of a part."""
    timer = threading.Timer(STEP_SECONDS, player_cache.sandbox.halt.set)
    timer.start()
    try:
        for part in parts:
            result = score_part(player_cache, bot, part, until_a_hang=True)
            if result.has_hung:
                return replace(so_far, hang=result)
            so_far = replace(so_far, parts=(*so_far.parts, result))
    except Halted:
        return so_far
    finally:
        timer.cancel()
    return so_far


def _later_step(player_cache: PlayerCache, bot: Bot, parts: list[Part], so_far: Unfinished) -> Unfinished:
    """Whole parts, and at least one."""
    deadline = time.monotonic() + STEP_SECONDS
    for part in parts[len(so_far.parts) :]:
        result = score_part(player_cache, bot, part)
        so_far = replace(so_far, parts=(*so_far.parts, result))
        # This cache remembers a load that failed, where the next step would wait for it again.
        has_failed_to_load = any(fault.problem.code == "not_loaded" for fault in result.faults)
        if time.monotonic() > deadline and not has_failed_to_load:
            break
    return so_far


def runnable(upload: Upload, config: Config) -> tuple[Bot, Config]:
    bot = bot_of(upload, config)
    if bot.form in ("card", "broken"):
        return bot, replace(config, confine="off")  # nothing of theirs is run
    if reason := why_programs_cannot_run(config):
        raise ArenaError(reason)
    return bot, guarded(config)


def _lost_game(bot: Bot, config: Config, parts: tuple[PartScore, ...]) -> LostGame | None:
    """From the first rule set in which it answered wrongly at small piles."""
    rule_sets = {rule_set.name: rule_set for rule_set in config.rule_sets}
    for part in parts:
        if part.band == SMALL and any(miss.answer for miss in part.misses):
            with players_for(config, [bot, named_bot("perfect")]) as (player_cache, pair):
                return _shortest_loss(pair, rule_sets[part.rules_name], player_cache)
    return None


def _shortest_loss(pair: list[Bot], rule_set: RuleSet, player_cache: PlayerCache) -> LostGame | None:
    board = board_of(rule_set.rules)
    games_slice = Slice(rule_set.name, rule_set.starts[:_LOST_GAME_STARTS], games=2, round=0)
    try:
        players = [player_cache.enter(bot, board, seed=0, seconds=_LOST_GAME_SECONDS, memoise=False) for bot in pair]
    except Unloadable:
        return None
    referee = Referee(board, games_slice, player_cache.sandbox.limits.moves, np.random.default_rng(0))
    referee.play(players)
    record = Record.unpack(referee.result().record, rule_set.rules)
    example = shortest_game(record, games_slice, (_NAME, "perfect"), rule_set.rules, _NAME, "thrown away")
    if example is None:
        return None
    winning = [turn.winning for turn in example.review.turns]
    known = Known([*winning, ()], over=example.game.ending == Ending.NO_MOVE)
    return LostGame(example.game._replace(known=known), example.seat)
