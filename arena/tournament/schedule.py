"""Cuts a round robin into blocks by the config alone."""

import hashlib
import itertools
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from typing import NamedTuple

from arena.config.tournament import Limits
from arena.entries.bot import Bot
from arena.errors import ArenaError
from arena.game.rules import Rules, RuleSet
from arena.players.player_cache import KEPT_PLAYERS
from arena.store.records import Slice

ENGINE = 1  # raise it whenever the same inputs would give other games
MOST_BLOCKS = 5_000_000

_BLOCK_GAMES = 16_384
_BLOCK_MOVES = 4_000_000
_START_BANDS = (1_000, 1_000_000)  # a bot that fails on huge starts must not lose its small ones with them


class Block(NamedTuple):
    key: bytes
    seed: bytes
    one: str
    other: str
    part: Slice

    @property
    def match(self) -> tuple[str, str, str]:
        return self.one, self.other, self.part.rules


def cut(rule_set: RuleSet, games: int, most_moves: int) -> Iterator[Slice]:
    def moves_from(start: int) -> int:
        return 2 * max(1, min(most_moves, rule_set.rules.longest_game(start)))

    for _, band in itertools.groupby(rule_set.starts, lambda start: bisect_left(_START_BANDS, start)):
        starts = tuple(band)
        room = max(1, min(_BLOCK_GAMES // 2, _BLOCK_MOVES // moves_from(starts[-1])))  # in pairs of games
        for at in range(0, len(starts), room):
            some = starts[at : at + room]
            repeats = room // len(some)
            for number, done in enumerate(range(0, games, repeats)):
                yield Slice(rule_set.name, some, min(repeats, games - done), number)


@dataclass(frozen=True)
class RunSettings:
    """What all the blocks of a run have in common."""

    seed: int
    limits: Limits
    exact: bool
    confined: bool


class Schedule:
    def __init__(
        self, bots: Sequence[Bot], rule_sets: Sequence[RuleSet], games: int, terms: RunSettings, only: str | None = None
    ) -> None:
        """With `only`, just that bot's matches."""
        self.bots = {bot.name: bot for bot in bots}
        self.rules: dict[str, Rules] = {rule_set.name: rule_set.rules for rule_set in rule_sets}
        self.terms, self._only = terms, only
        self.pairs = len(bots) - 1 if only else len(bots) * (len(bots) - 1) // 2
        self._parts: list[tuple[Slice, bytes]] = []
        for rule_set in rule_sets:
            # How a game is shown does not change how it is played.
            rules = _hash(astuple(replace(rule_set.rules, counts_up=False)))
            # Exact odds share their work between starts, so they are not cut by moves.
            parts = cut(rule_set, 1, 1) if terms.exact else cut(rule_set, games, terms.limits.moves)
            for part in parts:
                self._parts.append((part, _hash(terms.seed, rules, part.starts, part.games, part.round)))
                if len(self._parts) * self.pairs > MOST_BLOCKS:
                    raise ArenaError(
                        f"This tournament is past the limit of {MOST_BLOCKS:,} blocks, of up to {_BLOCK_GAMES:,} games "
                        "of one pair each. Use fewer bots, rule sets, starts or games."
                    )
        self.games = self.pairs * sum(part.size for part, _ in self._parts)

    def blocks(self) -> Iterator[Block]:
        """A group of bots stays loaded in a worker while the others pass by, one at a time."""
        names, group_size = sorted(self.bots), KEPT_PLAYERS - 3
        run = _hash(ENGINE, astuple(self.terms))
        by_rules = [list(parts) for _, parts in itertools.groupby(self._parts, lambda item: item[0].rules)]
        for begin in range(0, len(names), group_size):
            for place, other in enumerate(names[begin + 1 :], begin + 1):
                group = names[begin : min(place, begin + group_size)]
                group = [one for one in group if self._only in (None, one, other)]
                for parts, one in itertools.product(by_rules, group):
                    pair = ascii((one, other)).encode()
                    inputs = f"{self.bots[one].digest} {self.bots[other].digest} {parts[0][0].rules}".encode()
                    for part, digest in parts:
                        # The seed leaves out the bots' files, so that an edited bot meets the same luck.
                        seed = hashlib.sha256(digest + pair).digest()
                        yield Block(hashlib.sha256(run + seed + inputs).digest()[:16], seed, one, other, part)


def _hash(*values: object) -> bytes:
    return hashlib.sha256(ascii(values).encode()).digest()
