"""The work that a worker does, on this machine or on a cluster."""

import hashlib
import logging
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
from arena.tournament.exact import Odds
from arena.tournament.referee import Referee
from arena.tournament.schedule import Block
from arena.wording import one_line

_SLICE_SECONDS = 1.0
_SLICE_BYTES = 4_000_000

log = logging.getLogger("arena.worker")


@dataclass(frozen=True)
class Job:
    blocks: list[Block]
    bots: dict[str, Bot]
    rules: dict[str, Rules]
    exact: bool


def play_job(job: Job, player_cache: PlayerCache) -> list[BlockResult]:
    """The results of the job's first blocks: as many as fit in a short time, so that a stop loses little."""
    match_seconds = player_cache.sandbox.limits.match_seconds
    began, results, match = time.monotonic(), list[BlockResult](), None
    whole_matches = size = 0
    try:
        for block in job.blocks:
            if block.match != match or not match_seconds:
                whole_matches = len(results)
                if time.monotonic() - began > _SLICE_SECONDS or size > _SLICE_BYTES:
                    break
                match, seconds_left = block.match, [match_seconds or math.inf] * 2
            results.append(_play_block(job, block, player_cache, seconds_left))
            size += len(results[-1].record)
    except Halted:
        del results[whole_matches:]
    if results:
        log.info("played %d blocks in %.2f s, from %s", len(results), time.monotonic() - began, _title(job.blocks[0]))
    return results


def _play_block(job: Job, block: Block, player_cache: PlayerCache, seconds_left: list[float]) -> BlockResult:
    def checkpoint() -> None:
        if player_cache.sandbox.halt.is_set():
            raise Halted

    board, most_moves = board_of(job.rules[block.part.rules]), player_cache.sandbox.limits.moves
    players: dict[int, Player] = {}
    faults: list[Fault | None] = [None, None]
    outputs, load_seconds = ["", ""], [0.0, 0.0]
    for side, name in enumerate((block.one, block.other)):
        began = time.perf_counter()
        try:
            players[side] = player_cache.enter(job.bots[name], board, _seed(block, side), seconds_left[side])
        except Unloadable as failure:
            faults[side], outputs[side] = failure.fault, failure.output
        load_seconds[side] = time.perf_counter() - began

    if job.exact and not any(faults):
        played = Odds(board, block.part, most_moves).result([players[0], players[1]], checkpoint)
    else:
        referee = Referee(board, block.part, most_moves, np.random.default_rng(_seed(block, "referee")))
        if any(faults):
            referee.walk_over(faults)
        else:
            referee.play([players[0], players[1]], checkpoint)
        played = referee.result()
        if job.exact:
            played = BlockResult(played.sides, pack_wins(unpack_wins(played.first_wins, exact=False)), b"")

    for side, player in players.items():
        seconds_left[side], outputs[side] = player.seconds_left, player.end()
    for name, totals, output, seconds in zip(block.match, played.sides, outputs, load_seconds, strict=False):
        totals.output, totals.seconds = output, totals.seconds + seconds
        for cause in totals.causes:
            log.warning(
                "%s: %s forfeited %g (%s): %s", _title(block), name, cause.games, cause.kind, one_line(cause.message)
            )
    return played


def _seed(block: Block, user: int | str) -> int:
    # Hashed apart, so that a bot cannot work out its opponent's draws or the referee's from its own.
    return int.from_bytes(hashlib.sha256(block.seed + str(user).encode()).digest()[:16])


def _title(block: Block) -> str:
    return f"{block.one} v {block.other} at {block.part.rules}"
