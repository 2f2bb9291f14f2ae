"""Has the workers score the bots whose parts are not stored yet."""

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from arena.entries.bot import Bot
from arena.players.player_cache import PlayerCache
from arena.players.process import Halted
from arena.score.marking import score_parts
from arena.score.questions import Part
from arena.store.identity import RunSettings
from arena.store.scores import PartScore
from arena.text.problems import Problem
from arena.tournament.dispatch import run_jobs
from arena.tournament.workers.interface import Workers

_JOB_TASKS = 8


@dataclass(frozen=True)
class ScoreJob:
    tasks: list[tuple[Bot, dict[bytes, Part]]]  # by key, the parts of a level, which share their time, or else one part

    def run(self, player_cache: PlayerCache) -> dict[bytes, PartScore]:
        results: dict[bytes, PartScore] = {}
        with contextlib.suppress(Halted):
            for bot, parts in self.tasks:
                results.update(zip(parts, score_parts(player_cache, bot, list(parts.values())), strict=True))
        return results


class Scores:
    """The parts of every bot's score. `keep` is called with each part that is new or has changed."""

    def __init__(
        self,
        bots: Sequence[Bot],
        parts: Sequence[Part],
        settings: RunSettings,
        stored: Mapping[bytes, PartScore],
        keep: Callable[[bytes, PartScore], None],
    ) -> None:
        self._bots = bots
        self._parts = parts
        self._results = dict(stored)
        self._keep = keep
        self.keys = {bot.name: [part.key(settings, bot) for part in parts] for bot in bots}

    def of(self, bot: str) -> list[PartScore]:
        """The bot's parts. There are none if it is not being scored."""
        return [self._results[key] for key in self.keys.get(bot, ())]

    def missing(self) -> int:
        return len({key for keys in self.keys.values() for key in keys} - self._results.keys())

    def adopt(self, known: Mapping[str, Sequence[PartScore]]) -> None:
        """Take these bots' results, by name, for the parts that are not stored."""
        for bot in known.keys() & self.keys.keys():
            results = {(result.rules_name, result.band): result for result in known[bot]}
            for key, part in zip(self.keys[bot], self._parts, strict=True):
                if key not in self._results and (part.name, part.band) in results:
                    self._set(key, results[part.name, part.band])

    def complete(self, workers: Workers, advance: Callable[[int], None]) -> None:
        """`advance` is told how many more parts are done."""

        def keep(_job: ScoreJob, results: dict[bytes, PartScore]) -> None:
            for key, result in results.items():
                self._set(key, result)
            advance(len(results))

        run_jobs(workers, partial(next, self._jobs(workers.size), None), keep)

    def note_falsely_pure(self, bot: str, reason: Problem) -> None:
        """Record that a bot which passed the questions was caught in a game."""
        if self.keys.get(bot):
            first = self.keys[bot][0]
            self._set(first, replace(self._results[first], falsely_pure=reason))

    def _set(self, key: bytes, result: PartScore) -> None:
        self._results[key] = result
        self._keep(key, result)

    def _jobs(self, workers: int) -> Iterator[ScoreJob]:
        tasks: dict[bytes, tuple[Bot, dict[bytes, Part]]] = {}  # by their first key, which identical bots share
        for bot in self._bots:
            keys = self.keys[bot.name]
            for number, part in enumerate(self._parts):
                _bot, parts = tasks.setdefault(keys[number - part.place], (bot, {}))
                parts[keys[number]] = part
        waiting = [(bot, parts) for bot, parts in tasks.values() if not parts.keys() <= self._results.keys()]
        begin = 0
        while begin < len(waiting):
            # Jobs shrink towards the end, so that all workers finish together.
            size = min(_JOB_TASKS, 1 + (len(waiting) - begin) // (8 * workers))
            yield ScoreJob(waiting[begin : begin + size])
            begin += size
