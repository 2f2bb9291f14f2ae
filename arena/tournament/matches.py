"""Plays series of blocks in a worker: one alone, or many of them together."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from arena.entries.bot import Bot
from arena.game.bands import band_of
from arena.game.boards.board import Board
from arena.players.answers import Fault, NotPure
from arena.players.player import Player
from arena.players.player_cache import KEPT_PLAYERS, PlayerCache, Unloadable
from arena.players.process import Halted
from arena.players.together import JointPlayer, JointSide, enter_together, may_play_together
from arena.store.identity import referee_seed, side_seed
from arena.store.records import BlockResult, pack_wins, unpack_wins
from arena.tournament.exact import exact_result
from arena.tournament.findings import Findings
from arena.tournament.referee import SMALL_BLOCK_GAMES, Referee
from arena.tournament.schedule import Block, Series, games_that_fit

_MOST_GAMES_TOGETHER = 60_000


@dataclass(frozen=True)
class Matches:
    """Plays the matches of one rule set."""

    player_cache: PlayerCache
    board: Board
    bots: dict[str, Bot]
    findings: dict[str, Findings]
    exact: bool

    def play_alone(self, series: Series) -> dict[bytes, BlockResult]:
        """Play one series, and return its results by key. There are none if a bot turns out not to be pure."""
        if self.player_cache.sandbox.limits.match_seconds:
            for name in series[0].pair:
                self.player_cache.forget_answers(self.bots[name])
        seconds_left = [self._match_seconds()] * 2
        try:
            return {block.key: self._play_block(block, seconds_left) for block in series}
        except NotPure:
            return {}

    def play_together(self, candidates: Sequence[Series]) -> dict[bytes, BlockResult]:
        """Play those that suit it in one lock step, with one message to a bot for all its opponents.

        A series has the results that it would have alone, or none: at the first sign that it might not, such as a lost
        process, its bot's series are left to be played alone.
        """
        chosen = self._that_fit_together(candidates)
        if len(chosen) < 2:
            return {}
        results: dict[bytes, BlockResult] = {}
        seconds_left = {name: self._match_seconds() for series in chosen for name in series[0].pair}
        try:
            for place in range(len(chosen[0])):
                blocks = [series[place] for series in chosen if place == 0 or series[place - 1].key in results]
                results |= self._play_blocks(blocks, seconds_left)
        except NotPure:
            return {}
        return {block.key: results[block.key] for series in chosen if series[-1].key in results for block in series}

    def _play_block(self, block: Block, seconds_left: list[float]) -> BlockResult:
        band = band_of(block.slice.starts[0])
        faults = [self.findings[name].always_fatal.get((block.slice.rules_name, band)) for name in block.pair]
        players: dict[int, Player] = {}
        outputs = ["", ""]
        for side, name in enumerate(block.pair):
            if faults[side]:
                continue
            seed, memoise = side_seed(block.seed, side), not self.findings[name].falsely_pure
            try:
                players[side] = self.player_cache.enter(self.bots[name], self.board, seed, seconds_left[side], memoise)
            except Unloadable as failure:
                faults[side] = failure.fault
                outputs[side] = failure.output

        if any(faults):
            result = self._walk_over(block, faults)
            if self.exact:
                result = BlockResult(result.sides, pack_wins(unpack_wins(result.first_wins, exact=False)), b"")
        elif self.exact:
            most_moves = self.player_cache.sandbox.limits.moves
            result = exact_result(self.board, block.slice, most_moves, [players[0], players[1]], self._stop_if_halted)
        else:
            referee = self._referee([block])
            referee.play([players[0], players[1]], self._stop_if_halted)
            result = referee.result()

        for side, player in players.items():
            seconds_left[side] = player.seconds_left
            result.sides[side].seconds = player.seconds_charged
            outputs[side] = player.end()
        for totals, output in zip(result.sides, outputs, strict=True):
            totals.output = output
        return result

    def _walk_over(self, block: Block, faults: Sequence[Fault | None]) -> BlockResult:
        """If neither bot can play, each loses every game, and neither wins any."""
        lost = [self._referee([block]).walk_over(side, fault) for side, fault in enumerate(faults) if fault]
        if len(lost) == 1:
            return lost[0]
        return BlockResult((lost[0].sides[0], lost[1].sides[1]), bytes(len(lost[0].first_wins)), lost[0].record)

    def _play_blocks(self, blocks: list[Block], seconds_left: dict[str, float]) -> dict[bytes, BlockResult]:
        """A bot's time for all these blocks is charged to each of its matches, and must be a small part of one."""
        entered, copies = self._enter_together(blocks, seconds_left)
        playable = [block for block in blocks if all(name in entered for name in block.pair)]

        def joint_side(side: int) -> JointSide:
            return JointSide(self.board, [(entered[each.pair[side]], copies[each.key, side]) for each in playable])

        sides = [joint_side(0), joint_side(1)]
        results = []
        if playable:
            referee = self._referee(playable)
            referee.play(sides, self._stop_if_halted)
            results = referee.results()

        outputs: dict[str, str] = {}  # of the bots that played just as they would have alone
        for name, bot in entered.items():
            output = bot.end_together()
            seconds_left[name] = bot.seconds_left
            if output is None:
                self.player_cache.must_play_alone.add((self.bots[name].digest, self.board.rules))
            else:
                outputs[name] = output

        sound = {}
        for block, result in zip(playable, results, strict=True):
            if all(name in outputs for name in block.pair):
                for name, side, totals in zip(block.pair, sides, result.sides, strict=True):
                    totals.output = outputs[name]
                    totals.seconds = side.seconds_a_block(entered[name])
                sound[block.key] = result
        return sound

    def _enter_together(
        self, blocks: list[Block], seconds_left: dict[str, float]
    ) -> tuple[dict[str, JointPlayer], dict[tuple[bytes, int], int]]:
        """The bots that can play together, by name; and by a block's key and a side, which copy of its bot plays."""
        seeds: dict[str, list[int]] = defaultdict(list)  # by bot, and then by copy
        copies = {}
        for block in blocks:
            for side, name in enumerate(block.pair):
                copies[block.key, side] = len(seeds[name])
                seeds[name].append(side_seed(block.seed, side))
        entered = {}
        # Those that are loaded come first, or the others would push them out of the cache.
        for name in sorted(seeds, key=lambda name: not self.player_cache.holds(self.bots[name])):
            if bot := enter_together(self.player_cache, self.bots[name], self.board, seeds[name], seconds_left[name]):
                entered[name] = bot
        return entered, copies

    def _that_fit_together(self, candidates: Sequence[Series]) -> list[Series]:
        slices = [block.slice for block in candidates[0]]
        size = max(slice_.size for slice_ in slices)
        if self.exact or size > SMALL_BLOCK_GAMES:
            return []
        most_moves = self.player_cache.sandbox.limits.moves
        fitting = games_that_fit(self.board.rules, slices[-1].starts, most_moves, blocks=2)
        room = min(_MOST_GAMES_TOGETHER, fitting) // size
        chosen: list[Series] = []
        names: set[str] = set()
        for series in candidates:
            pair = series[0].pair
            if [block.slice for block in series] == slices and all(map(self._may_play_together, pair)):
                if len(chosen) >= room or len(names.union(pair)) > KEPT_PLAYERS:
                    break
                chosen.append(series)
                names.update(pair)
        return chosen

    def _may_play_together(self, name: str) -> bool:
        is_sound = not (self.findings[name].falsely_pure or self.findings[name].always_fatal)
        return is_sound and may_play_together(self.player_cache, self.bots[name], self.board.rules)

    def _referee(self, blocks: Sequence[Block]) -> Referee:
        rngs = [np.random.default_rng(referee_seed(block.seed)) for block in blocks]
        return Referee(self.board, blocks[0].slice, self.player_cache.sandbox.limits.moves, *rngs)

    def _match_seconds(self) -> float:
        return self.player_cache.sandbox.limits.match_seconds or math.inf

    def _stop_if_halted(self) -> None:
        if self.player_cache.sandbox.halt.is_set():
            raise Halted
