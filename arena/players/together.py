"""Asks the bots of several blocks that are played together, with one message to a bot for all its opponents."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from arena.entries.bot import Bot
from arena.game.boards.arrays import Ints
from arena.game.boards.board import Board
from arena.game.model import Game
from arena.players.answers import Answers, FaultError
from arena.players.host_connection import NUMBER_BYTES, Reply, read_answers, unpacked
from arena.players.player import Player
from arena.players.player_cache import PlayerCache, Unloadable
from arena.players.process_player import Interrupted
from arena.players.python_player import PythonPlayer, Request

# For all the blocks together. A slower bot gains nothing here, and must be timed match by match.
_MOST_SECONDS = 0.5
_MOST_OF_MATCH_TIME = 0.1


class Copies:
    """A Python bot whose host runs a copy of the entry for each block. It recovers from nothing."""

    def __init__(self, source: PythonPlayer, seconds_left: float) -> None:
        """The source must just have loaded the copies."""
        self.source = source
        self.board = source.board
        self.seconds_left = source.seconds_left = seconds_left
        self.seconds_charged = 0.0
        self._process = source.host.process
        self._began = self._process.meter.seconds()
        self._process.deadline = self._began + min(_MOST_SECONDS, seconds_left * _MOST_OF_MATCH_TIME)

    def exchange(self, request: Request, size: int) -> Reply:
        """Once the host is lost, every answer is 0. That is no move, and so ends its games."""
        if self.source.is_loaded():
            try:
                return self.source.exchange(request, size)
            except Interrupted:
                self.source.close()
        return Reply(bytes(size * NUMBER_BYTES), [], drew=False, copies_are_apart=False)

    def end_together(self) -> str | None:
        """What the bot printed in each block, or None if the blocks might have gone otherwise alone."""
        if not self.source.is_loaded():
            return None
        seconds = self._process.meter.seconds()
        was_quick = seconds <= self._process.deadline
        self._process.deadline = math.inf
        self.seconds_charged = seconds - self._began
        self.seconds_left -= self.seconds_charged
        # What it printed, or wrote to a file, cannot be told apart by block.
        printed = self.source.end()
        if was_quick and not printed and self.source.is_loaded() and self.source.copies_are_apart:
            return ""
        self.source.close()
        return None


JointPlayer = Copies | Player  # a pure player answers for any block


def may_play_together(cache: PlayerCache, bot: Bot, rules: Game) -> bool:
    """A program plays one block at a time, since only a new process resets it."""
    return bot.form in ("python", "card") and (bot.digest, rules) not in cache.must_play_alone


def enter_together(cache: PlayerCache, bot: Bot, board: Board, seeds: list[int], seconds: float) -> JointPlayer | None:
    """The bot in several blocks, each with its seed. None if the bot must play them alone."""
    with suppress(FaultError, Unloadable):
        kept = cache.loaded(bot, board)
        if kept.passes_for_pure(board.rules):
            if bot.card or seconds == math.inf:  # with a match time, it pays in each match
                return cache.enter(bot, board, seeds[0])
        elif isinstance(source := kept.unmemoised(), PythonPlayer) and source.begin_copies(board, seeds):
            return Copies(source, seconds)
    cache.must_play_alone.add((bot.digest, board.rules))
    return None


class _Batch(NamedTuple):
    """One bot's share of a step's questions."""

    span: slice
    copies: list[tuple[int, int]]  # each with its count of questions


class JointSide:
    """The bots that have one side in these blocks. The referee asks them as if they were one."""

    def __init__(self, board: Board, seated: Sequence[tuple[JointPlayer, int]]) -> None:
        """`seated` has each block's bot, and the number of its copy."""
        self._board = board
        self._blocks_of: dict[JointPlayer, list[int]] = {}
        for block, (bot, _copy) in sorted(enumerate(seated), key=lambda each: not isinstance(each[1][0], Copies)):
            self._blocks_of.setdefault(bot, []).append(block)
        self._copy_of_block = [copy for _bot, copy in seated]
        # Blocks are ranked so that those of one bot are neighbours, and those with a host come first.
        ranked = [block for blocks in self._blocks_of.values() for block in blocks]
        self._ranks = np.argsort(ranked).astype(np.uint16)  # NumPy sorts 16-bit keys in linear time

    def ask(self, positions: Ints, games: Ints, games_a_seat: int) -> Answers:
        blocks = games // (2 * games_a_seat)
        order = self._ranks.take(blocks).argsort(kind="stable")
        positions, games = positions.take(order), games.take(order)
        batches = dict(self._batches(np.bincount(blocks, minlength=len(self._ranks)).tolist()))

        answers = Answers.unasked(self._board, len(order))
        hosted = {bot: batch for bot, batch in batches.items() if isinstance(bot, Copies)}
        from_hosts = self._ask_hosts(hosted, positions, games)
        answers.fill(order[: len(from_hosts.choices)], from_hosts)
        for bot, (span, _copies) in batches.items():
            if isinstance(bot, Player):
                answers.fill(order[span], bot.ask(positions[span], games[span], games_a_seat))
        return answers

    def seconds_a_block(self, bot: JointPlayer) -> float:
        return bot.seconds_charged / len(self._blocks_of[bot])

    def _batches(self, sizes_by_block: list[int]) -> Iterator[tuple[JointPlayer, _Batch]]:
        begin = 0
        for bot, blocks in self._blocks_of.items():
            copies = [(self._copy_of_block[block], sizes_by_block[block]) for block in blocks if sizes_by_block[block]]
            end = begin + sum(size for _copy, size in copies)
            if copies:
                yield bot, _Batch(slice(begin, end), copies)
            begin = end

    def _ask_hosts(self, batches: dict[Copies, _Batch], positions: Ints, games: Ints) -> Answers:
        """Each host leaves the processor's caches cold, so as little as possible is done between two of them."""
        requests = [
            (bot, bot.source.ask_request(positions[span], games[span], True, copies), span.stop - span.start)
            for bot, (span, copies) in batches.items()
        ]
        replies = [bot.exchange(request, size) for bot, request, size in requests]

        numbers = unpacked(b"".join(reply.packed_numbers for reply in replies))
        answers = Answers.of_moves(self._board, positions[: len(numbers)], numbers)
        for (span, _copies), reply in zip(batches.values(), replies, strict=True):
            if numbers[span].min() < 0:  # it has more than single moves
                answers.fill(np.arange(span.start, span.stop), read_answers(reply, self._board, positions[span]))
        return answers
