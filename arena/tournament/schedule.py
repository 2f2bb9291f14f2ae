"""Cuts a tournament into blocks by the config alone."""

import itertools
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from arena.entries.bot import Bot
from arena.errors import ArenaError
from arena.game.rules import Rules, RuleSet
from arena.language import _
from arena.store.records import Slice
from arena.tournament.identity import RunSettings, block_key, block_seed, slice_digest
from arena.tournament.pairings import Pair, Pairing, round_robin, with_one_bot

MOST_BLOCKS = 5_000_000

_BLOCK_GAMES = 16_384
_BLOCK_MOVES = 4_000_000
_START_BANDS = (1_000, 1_000_000)  # a bot that fails on huge starts must not lose its small ones with them


class Block(NamedTuple):
    key: bytes
    seed: bytes
    pair: Pair
    part: Slice


# Blocks of one pair that must be played in turn by one worker, since they share the match's time.
# Without `match_seconds`, each block is a series of its own.
Series = tuple[Block, ...]


def band_of(start: int) -> int:
    """0 for a small start, 1 for a large one, and 2 for a huge one."""
    return bisect_left(_START_BANDS, start)


def cut(rule_set: RuleSet, games: int, most_moves: int) -> Iterator[Slice]:
    """Slices that are small enough to be played in one lock step. None holds starts of two bands."""
    for _band, in_band in itertools.groupby(rule_set.starts, band_of):
        starts = tuple(in_band)
        longest_game = max(1, min(most_moves, rule_set.rules.longest_game(starts[-1])))
        room = max(1, min(_BLOCK_GAMES, _BLOCK_MOVES // longest_game) // 2)  # in games for each seat
        for at in range(0, len(starts), room):
            some = starts[at : at + room]
            repeats = room // len(some)
            for number, done in enumerate(range(0, games, repeats)):
                yield Slice(rule_set.name, some, min(repeats, games - done), number)


class Schedule:
    def __init__(
        self,
        bots: Sequence[Bot],
        rule_sets: Sequence[RuleSet],
        games: int,
        settings: RunSettings,
        only: str | None = None,
    ) -> None:
        """With `only`, just that bot's matches."""
        self.bots = {bot.name: bot for bot in bots}
        self.rules: dict[str, Rules] = {rule_set.name: rule_set.rules for rule_set in rule_sets}
        self.settings = settings
        self._pairing: Pairing = with_one_bot(only, sorted(self.bots)) if only else round_robin(sorted(self.bots))
        self._slices = self._cut_all(rule_sets, games)
        self.matches = self._pairing.count * len(rule_sets)
        self.games = self._pairing.count * sum(part.size for parts in self._slices.values() for part in parts)

    def tiles_by_matches(self) -> Iterator[Iterator[list[Series]]]:
        """All the blocks. For each rule set and each tile of pairs, the tiles of blocks that make up those matches."""
        digests = {
            name: [slice_digest(self.settings.seed, self.rules[name], part) for part in parts]
            for name, parts in self._slices.items()
        }
        for pairs in self._pairing.tiles():
            for name, parts in self._slices.items():
                yield self._tiles(pairs, parts, digests[name])

    def _tiles(self, pairs: list[Pair], parts: list[Slice], digests: list[bytes]) -> Iterator[list[Series]]:
        by_slice = (self._blocks(pairs, part, digest) for part, digest in zip(parts, digests, strict=True))
        if self.settings.limits.match_seconds:
            yield list(zip(*by_slice, strict=True))
        else:
            for blocks in by_slice:
                yield [(block,) for block in blocks]

    def _blocks(self, pairs: list[Pair], part: Slice, digest: bytes) -> list[Block]:
        run_digest = self.settings.digest()
        blocks = []
        for pair in pairs:
            one, other = (self.bots[name] for name in pair)
            seed = block_seed(digest, one, other)
            blocks.append(Block(block_key(run_digest, seed, one, other, part.rules), seed, pair, part))
        return blocks

    def _cut_all(self, rule_sets: Sequence[RuleSet], games: int) -> dict[str, list[Slice]]:
        slices = {}
        room = MOST_BLOCKS // self._pairing.count
        for rule_set in rule_sets:
            # Exact odds share their work between starts, so they are not cut by moves.
            parts = cut(rule_set, 1, 1) if self.settings.exact else cut(rule_set, games, self.settings.limits.moves)
            slices[rule_set.name] = list(itertools.islice(parts, room + 1))
            room -= len(slices[rule_set.name])
            if room < 0:
                raise ArenaError(
                    _(
                        "This tournament is past the limit of {blocks:,} blocks, of up to {games:,} games "
                        "of one pair each. Use fewer bots, rule sets, starts or games.",
                        blocks=MOST_BLOCKS,
                        games=_BLOCK_GAMES,
                    )
                )
        return slices
