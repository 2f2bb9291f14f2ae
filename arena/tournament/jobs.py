"""A job of blocks, as a worker does it, on this machine or on a cluster."""

import contextlib
import math
import time
from dataclasses import dataclass

import numpy as np

from arena.entries.bot import Bot
from arena.game.board import board_of
from arena.game.rules import Rules
from arena.players.answers import Fault
from arena.players.player import Player
from arena.players.player_cache import PlayerCache, Unloadable
from arena.players.process import Halted
from arena.store.records import BlockResult, pack_wins, unpack_wins
from arena.tournament.exact import exact_result
from arena.tournament.identity import referee_seed, side_seed
from arena.tournament.referee import Referee
from arena.tournament.schedule import Block, Series
from arena.tournament.workers.interface import worker_log
from arena.wording import one_line

_JOB_SECONDS = 1.0
_JOB_BYTES = 4_000_000


@dataclass(frozen=True)
class BlockJob:
    all_series: list[Series]
    bots: dict[str, Bot]
    rules: Rules
    exact: bool

    def run(self, player_cache: PlayerCache) -> dict[bytes, BlockResult]:
        """Results by key, of as many whole series as fit in a short time, so that a stop loses little."""
        began = time.monotonic()
        results: dict[bytes, BlockResult] = {}
        size = 0
        with contextlib.suppress(Halted):
            for series in self.all_series:
                seconds_left = [player_cache.sandbox.limits.match_seconds or math.inf] * 2
                played = {block.key: _play_block(self, block, player_cache, seconds_left) for block in series}
                results |= played
                size += sum(len(result.record) for result in played.values())
                if time.monotonic() - began > _JOB_SECONDS or size > _JOB_BYTES:
                    break
        if results:
            seconds = time.monotonic() - began
            worker_log.info("played %d blocks in %.2f s, from %s", len(results), seconds, _title(self.all_series[0][0]))
        return results


def _play_block(job: BlockJob, block: Block, player_cache: PlayerCache, seconds_left: list[float]) -> BlockResult:
    def checkpoint() -> None:
        if player_cache.sandbox.halt.is_set():
            raise Halted

    board = board_of(job.rules)
    most_moves = player_cache.sandbox.limits.moves
    players: dict[int, Player] = {}
    faults: list[Fault | None] = [None, None]
    outputs = ["", ""]
    load_seconds = [0.0, 0.0]
    for side, name in enumerate(block.pair):
        began = time.perf_counter()
        try:
            players[side] = player_cache.enter(job.bots[name], board, side_seed(block.seed, side), seconds_left[side])
        except Unloadable as failure:
            faults[side] = failure.fault
            outputs[side] = failure.output
        load_seconds[side] = time.perf_counter() - began

    if job.exact and not any(faults):
        played = exact_result(board, block.part, most_moves, [players[0], players[1]], checkpoint)
    else:
        referee = Referee(board, block.part, most_moves, np.random.default_rng(referee_seed(block.seed)))
        if any(faults):
            referee.walk_over(faults)
        else:
            referee.play([players[0], players[1]], checkpoint)
        played = referee.result()
        if job.exact:
            played = BlockResult(played.sides, pack_wins(unpack_wins(played.first_wins, exact=False)), b"")

    for side, player in players.items():
        seconds_left[side] = player.seconds_left
        outputs[side] = player.end()
    for name, totals, output, seconds in zip(block.pair, played.sides, outputs, load_seconds, strict=True):
        totals.output = output
        totals.seconds += seconds
        for cause in totals.causes:
            worker_log.warning(
                "%s: %s forfeited %g (%s): %s",
                _title(block),
                name,
                cause.games,
                cause.kind,
                one_line(str(cause.problem)),
            )
    return played


def _title(block: Block) -> str:
    return "{} v {} at {}".format(*block.pair, block.part.rules)
