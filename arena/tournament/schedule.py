"""Cuts a tournament into blocks by the config alone."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from arena.entries.bot import Bot
from arena.errors import ArenaError
from arena.game.bands import band_of
from arena.game.model import Game, RuleSet, Start
from arena.store.identity import RunSettings, block_key, block_seed, revision_of, series_digest, slice_digest
from arena.store.records import Slice
from arena.text.language import _
from arena.tournament.findings import Findings
from arena.tournament.pairings import Pair, Pairing, with_playoff

MOST_BLOCKS = 5_000_000

_BLOCK_GAMES = 16_384
_BLOCK_MOVES = 4_000_000
_BLOCK_MOVES_AMONG_PILES = 2**19  # each may lead to a new position, which the board then keeps


class Block(NamedTuple):
    key: bytes
    seed: bytes
    pair: Pair
    slice: Slice


# Blocks of one pair that must be played in turn by one worker, since they share the match's time.
# Without `match_seconds`, each block is a series of its own.
Series = tuple[Block, ...]


class Schedule:
    def __init__(
        self, bots: Sequence[Bot], rule_sets: Sequence[RuleSet], games: int, settings: RunSettings, pairing: Pairing
    ) -> None:
        rule_sets = [rule_set for rule_set in rule_sets if rule_set.has_matches]
        self.bots = {bot.name: bot for bot in bots}
        self.limits = {rule_set.name: rule_set.limits or settings.limits for rule_set in rule_sets}
        self.rules: dict[str, Game] = {rule_set.name: rule_set.rules for rule_set in rule_sets}
        self.settings = settings
        self.finalists: tuple[str, ...] = ()
        self._pairing = pairing
        self._slices = self._cut_all(rule_sets, games)

    @property
    def matches(self) -> int:
        return self._pairing.size * len(self.rules)

    @property
    def games(self) -> int:
        return self._pairing.size * sum(slice_.size for slices in self._slices.values() for slice_ in slices)

    def add_playoff(self, finalists: Sequence[str]) -> None:
        if len(finalists) > 1:
            self.finalists = tuple(sorted(finalists))
            self._pairing = with_playoff(self._pairing, self.finalists)

    def tiles(self, findings: Mapping[str, Findings]) -> Iterator[list[Series]]:
        """All the blocks. The series of a tile have the same slices, and differ only in their pairs."""
        digests = {
            name: [slice_digest(self.settings.seed, self.rules[name], slice_) for slice_ in slices]
            for name, slices in self._slices.items()
        }
        for pairs in self._pairing.tiles():
            for name in self._slices:
                yield from self._tiles(pairs, name, digests[name], findings)

    def _tiles(
        self, pairs: list[Pair], rule_set: str, digests: list[bytes], findings: Mapping[str, Findings]
    ) -> Iterator[list[Series]]:
        slices, limits = self._slices[rule_set], self.limits[rule_set]
        run_digest = replace(self.settings, limits=limits).digest()
        shares_time = bool(limits.match_seconds) and len(slices) > 1
        # Blocks that share a match's time decide each other's games.
        whole_match = f" {series_digest(digests)}" if shares_time else ""

        def block(pair: Pair, slice_: Slice, digest: bytes) -> Block:
            one, other = self.bots[pair[0]], self.bots[pair[1]]
            found = [findings[name].identity(rule_set) for name in pair]
            further = revision_of(self.rules[rule_set], one, other) + whole_match + (ascii(found) if any(found) else "")
            seed = block_seed(digest, one, other)
            return Block(block_key(run_digest, seed, one, other, rule_set, further), seed, pair, slice_)

        if shares_time:
            yield [tuple(block(pair, *each) for each in zip(slices, digests, strict=True)) for pair in pairs]
        else:
            for slice_, digest in zip(slices, digests, strict=True):
                yield [(block(pair, slice_, digest),) for pair in pairs]

    def _cut_all(self, rule_sets: Sequence[RuleSet], games: int) -> dict[str, list[Slice]]:
        """Blocks are counted before any is made, so that too many are refused at once."""
        exact = self.settings.exact
        totals = {each.name: 1 if exact else each.games or games for each in rule_sets}
        # Exact odds share their work between starts, so they are not cut by moves.
        full = {each.name: _full_slices(each, 1 if exact else self.limits[each.name].moves) for each in rule_sets}
        count = sum(len(range(0, totals[name], slice_.games)) for name in full for slice_ in full[name])
        if count * self._pairing.size > MOST_BLOCKS:
            raise ArenaError(
                _(
                    "This tournament is past the limit of {blocks:,} blocks, of up to {games:,} games "
                    "of one pair each. Use fewer bots, rule sets, starts or games.",
                    blocks=MOST_BLOCKS,
                    games=_BLOCK_GAMES,
                )
            )
        return {name: list(_rounds(full[name], totals[name])) for name in full}


def cut(rule_set: RuleSet, games: int, most_moves: int) -> Iterator[Slice]:
    """Slices that are small enough to be played in one lock step. None holds starts of two bands."""
    return _rounds(_full_slices(rule_set, most_moves), games)


def games_that_fit(rules: Game, starts: Sequence[Start], most_moves: int, blocks: int = 1) -> int:
    """How many games from these starts have no more moves than so many blocks may hold."""
    block_moves = _BLOCK_MOVES if rules.takes_amounts else _BLOCK_MOVES_AMONG_PILES
    longest_game = max(1, min(most_moves, max(map(rules.longest_game, starts))))
    return blocks * block_moves // longest_game


def _full_slices(rule_set: RuleSet, most_moves: int) -> list[Slice]:
    """The starts in groups that are few enough for one lock step, each with as many games as fit into that."""
    slices = []
    for _band, in_band in itertools.groupby(rule_set.starts, band_of):
        starts = tuple(in_band)
        fitting = min(_BLOCK_GAMES, games_that_fit(rule_set.rules, starts, most_moves))
        room = max(1, fitting // 2)  # in games for each seat
        for begin in range(0, len(starts), room):
            some = starts[begin : begin + room]
            slices.append(Slice(rule_set.name, some, room // len(some), round=0))
    return slices


def _rounds(full_slices: list[Slice], games: int) -> Iterator[Slice]:
    for full in full_slices:
        for number, done in enumerate(range(0, games, full.games)):
            yield Slice(full.rules_name, full.starts, min(full.games, games - done), number)
