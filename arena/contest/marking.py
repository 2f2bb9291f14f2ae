"""What the live contest has a child process do with uploads: mark one, or compare them."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from arena.api.check import score_bot
from arena.api.setup import named_bot, players_for
from arena.config.tournament import Config
from arena.entries.bot import Bot
from arena.entries.entry import uploaded_entry
from arena.entries.look_alikes import look_alikes
from arena.errors import ArenaError
from arena.game.board import board_of
from arena.game.endings import Ending
from arena.game.review import Review, Turn
from arena.game.rules import Rules, RuleSet, Seat
from arena.players.player_cache import PlayerCache, Unloadable
from arena.reports.replays import Replay
from arena.sandbox.self_test import missing_guards
from arena.standings.examples import shortest_game
from arena.store.records import Game, Record, Slice
from arena.store.scores import SMALL, PartScore, total_score
from arena.store.serialising import from_data, to_data
from arena.text.language import _
from arena.text.problems import Problem
from arena.tournament.referee import Referee

_NAME = "entry"
_LOST_GAME_STARTS = 10
_LOST_GAME_SECONDS = 0.5


class Upload(NamedTuple):
    file_name: str
    content: bytes


@dataclass(frozen=True)
class LostGame:
    """Against the perfect player, from a start that the bot could have won."""

    game: Game
    seat: Seat  # the bot's
    turns: tuple[Turn, ...]  # as they were reviewed, so that showing the game solves nothing

    def replay(self, rules: Rules, bot_name: str) -> Replay:
        reviewed = Review(rules, self.game.start, self.turns, self.turns[-1].after, self._winner_in_play)
        return Replay.of(self.game, reviewed, {_NAME: bot_name, "perfect": _("Perfect player")}, self.seat)

    @property
    def _winner_in_play(self) -> Seat | None:
        return self.game.winner if self.game.ending == Ending.NO_MOVE else None


@dataclass(frozen=True)
class Mark:
    parts: tuple[PartScore, ...]
    lost_game: LostGame | None

    @property
    def score(self) -> float | None:
        return total_score(self.parts)

    @property
    def problem(self) -> Problem | None:
        return next((fault.problem for part in self.parts for fault in part.faults), None)

    def to_data(self) -> dict[str, Any]:
        """For JSON."""
        return dict(to_data(self))

    @staticmethod
    def from_data(data: dict[str, Any]) -> "Mark":
        return from_data(data, Mark)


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


def mark_upload(upload: Upload, config: Config) -> Mark:
    """Raises `ArenaError` for a fault of the machine."""
    bot, config = runnable(upload, config)
    parts = tuple(score_bot(bot, config))
    return Mark(parts, _lost_game(bot, config, parts))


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
    return LostGame(example.game, example.seat, example.review.turns) if example else None
