"""A job of blocks, as a worker does it, on this machine or on a cluster."""

import contextlib
import time
from collections.abc import Iterator
from dataclasses import dataclass, field

from arena.entries.bot import Bot
from arena.game.boards.board import board_with_room
from arena.game.limits import Limits
from arena.game.model import Game
from arena.players.player_cache import PlayerCache
from arena.players.process import Halted
from arena.store.records import BlockResult
from arena.text.problems import Problem
from arena.text.wording import one_line
from arena.tournament.findings import Findings
from arena.tournament.matches import Matches
from arena.tournament.schedule import Block, Series
from arena.tournament.workers.interface import worker_log

_JOB_SECONDS = 1.0
_JOB_BYTES = 4_000_000


@dataclass
class Played:
    results: dict[bytes, BlockResult] = field(default_factory=dict)  # by key
    falsely_pure: dict[str, Problem] = field(default_factory=dict)  # bots that were caught only now
    seconds: float = 0.0


@dataclass(frozen=True)
class BlockJob:
    all_series: list[Series]
    bots: dict[str, Bot]
    findings: dict[str, Findings]
    rules: Game
    limits: Limits
    exact: bool

    def run(self, player_cache: PlayerCache) -> Played:
        """Play as many whole series as fit in a short time, so that a stop loses little."""
        began = time.monotonic()
        played = Played()
        size = 0
        player_cache.use_limits(self.limits)
        with contextlib.suppress(Halted):
            for results in self._batches(player_cache):
                played.falsely_pure = self._newly_caught(player_cache)
                if played.falsely_pure:
                    break
                played.results |= results
                size += sum(len(result.record) for result in results.values())
                if played.results and (time.monotonic() - began > _JOB_SECONDS or size > _JOB_BYTES):
                    break
        played.seconds = time.monotonic() - began
        self._log(played.results, played.seconds)
        return played

    def _batches(self, player_cache: PlayerCache) -> Iterator[dict[bytes, BlockResult]]:
        waiting = self.all_series
        while waiting:
            matches = Matches(player_cache, board_with_room(self.rules), self.bots, self.findings, self.exact)
            results = matches.play_together(waiting)
            yield results
            if not results:
                results = matches.play_alone(waiting[0])
                yield results
            waiting = [series for series in waiting if series[0].key not in results]

    def _newly_caught(self, player_cache: PlayerCache) -> dict[str, Problem]:
        reasons = {name: player_cache.falsely_pure(bot, self.rules) for name, bot in self.bots.items()}
        return {name: reason for name, reason in reasons.items() if reason and not self.findings[name].falsely_pure}

    def _log(self, results: dict[bytes, BlockResult], seconds: float) -> None:
        blocks = [block for series in self.all_series for block in series if block.key in results]
        if blocks:
            worker_log.info("played %d blocks in %.2f s, from %s", len(blocks), seconds, _title(blocks[0]))
        for block in blocks:
            for name, totals in zip(block.pair, results[block.key].sides, strict=True):
                for cause in totals.causes:
                    words = one_line(str(cause.problem))
                    worker_log.warning(
                        "%s: %s forfeited %g (%s): %s", _title(block), name, cause.games, cause.kind, words
                    )


def _title(block: Block) -> str:
    return "{} v {} at {}".format(*block.pair, block.slice.rules_name)
