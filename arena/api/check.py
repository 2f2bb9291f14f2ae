"""`arena.check`: one bot's score, and its games against a config's own bots."""

import hashlib
import json
import os
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from arena.api.plan import Plan, make_plan
from arena.api.setup import BotSource, named_bot, practice_settings, worker_count
from arena.config.lookup import Source
from arena.config.tournament import Config
from arena.entries.bot import Bot
from arena.entries.lineup import gather
from arena.entries.lookup import is_at_hand
from arena.errors import ArenaError
from arena.files import replace_file
from arena.game.bands import band_of
from arena.players.python_player import needs_solver
from arena.reports.feedback.check import CheckResult
from arena.sandbox.workspace import cache_folder
from arena.score.levels import points_of_levels
from arena.score.questions import Part, parts_of
from arena.store.records import BlockResult
from arena.store.scores import total_score
from arena.tournament.schedule import Block
from arena.tournament.score_jobs import Scores
from arena.tournament.workers.kept import kept_workers
from arena.tournament.workers.local import LocalWorkers

_STAND_INS = ("random", "greedy", "perfect")
# The games get what the score has left of this, within these bounds.
_CHECK_SECONDS = 50
_LEAST_GAME_SECONDS = 8
_MOST_GAME_SECONDS = 25


class Checked(CheckResult):
    """The result of a check. Each key of `to_dict()` is also an attribute."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in (data := self.to_dict()):
            raise AttributeError(f"the result of a check has no attribute {name!r}")
        return data[name]

    def __dir__(self) -> list[str]:
        return [*self.to_dict(), "to_dict"]

    def __repr__(self) -> str:
        return self.text()


def check(
    bot: BotSource, config: Source | Config | None = None, *, workers: int | None = None, confine: str | None = None
) -> Checked:
    """Score a bot, and play it against the config's own bots.

    Args:
        bot: A bundled bot's name, a path, a function or a class.
        config: A config's path, name or dict. By default it is practice.yaml if that is here, and otherwise `dice`.
        workers: How many processes play. By default there is one for each core.
        confine: "auto", "required" or "off", in place of the config's setting.
    """
    began = time.monotonic()
    found = practice_settings(config, confine)
    size = worker_count(workers)
    entry = named_bot(bot, found.encoding)
    opponents = _opponents(found, entry)
    while entry.name in {other.name for other in opponents}:
        entry = replace(entry, name=f"my {entry.name}")
    plan = make_plan(found, [entry, *opponents], [], only=entry.name)

    parts = parts_of(found.rule_sets, found.seed, found.limits, whole_games=True)
    scores = Scores([plan.schedule.bots[entry.name]], parts, plan.schedule.settings, {}, keep=lambda key, part: None)
    with kept_workers(size, found.limits, plan.confinement, visitor=plan.schedule.bots[entry.name]) as pool:
        plan.score(scores, pool)
        seconds_left = _CHECK_SECONDS - (time.monotonic() - began)
        played = _play(plan, scores, pool, min(max(seconds_left, _LEAST_GAME_SECONDS), _MOST_GAME_SECONDS))
    own = scores.of(entry.name)
    path = Path(bot if isinstance(bot, str | os.PathLike) else entry.name)
    previous = _swap_remembered_score(path, found, parts, total_score(own, found.rule_sets))
    return Checked(entry.name, found, own, previous, played, plan.schedule.games)


def _opponents(config: Config, entry: Bot) -> list[Bot]:
    lines = [line for line in config.bots if is_at_hand(line, config.folder)]
    listed = gather(config, lines, lambda notice: None).bots
    others = [other for other in listed if (other.name, other.digest) != (entry.name, entry.digest)]
    is_solved = all(rule_set.rules.solve for rule_set in config.rule_sets)
    return others or [bot for bot in map(named_bot, _STAND_INS) if is_solved or not needs_solver(bot)]


def _play(plan: Plan, scores: Scores, workers: LocalWorkers, seconds: float) -> list[tuple[Block, BlockResult]]:
    """The blocks that count. Those of a bot that turns out not to be pure are played again, under other keys."""
    played: list[tuple[Block, BlockResult]] = []
    counted = plan.play(scores, lambda: {block.key for block, _result in played}, played.extend, workers, seconds).keys
    return sorted(((block, result) for block, result in played if block.key in counted), key=_in_order)


def _in_order(played: tuple[Block, BlockResult]) -> tuple[object, ...]:
    block = played[0]
    start = block.slice.starts[0]
    return band_of(start), block.slice.rules_name, start, block.pair, block.slice.round


def _swap_remembered_score(bot: Path, config: Config, parts: list[Part], score: float | None) -> float | None:
    """The score that this path got at the same questions and points the time before. The cache may have lost it."""
    subject = ascii((str(bot.absolute()), [part.seed for part in parts], *points_of_levels(config.rule_sets).values()))
    path = cache_folder() / "scores" / hashlib.sha256(subject.encode()).hexdigest()
    previous = None
    with suppress(OSError, ValueError, TypeError):
        previous = float(json.loads(path.read_bytes()))
    with suppress(ArenaError):
        replace_file(path, json.dumps(score))
    return previous
