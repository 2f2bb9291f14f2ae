"""Two versions of a bot play each other, from fresh starts and in both seats, until it is sure which is better."""

import itertools
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from random import Random

from arena.config.tournament import Config
from arena.entries.bot import Bot
from arena.game.boards.board import board_with_room
from arena.game.model import RuleSet, Start
from arena.players.player_cache import PlayerCache
from arena.players.process import Halted
from arena.score.comparison import HeadToHead, verdict_of_pairs
from arena.store.records import Slice, unpack_wins
from arena.text.problems import Problem
from arena.tournament.findings import Findings
from arena.tournament.interrupts import halted_after
from arena.tournament.matches import Matches
from arena.tournament.schedule import Block, games_that_fit

_MOST_PAIRS_AT_ONCE = 256
_QUICK_ROUND_SECONDS = 2  # a slower round does not grow, since the games of an unfinished round are lost
_OPENING_MOVES = 2


def contested(rule_sets: Sequence[RuleSet]) -> list[RuleSet]:
    """The duels, which no score covers. Without any, the rule sets that have matches."""
    played = [rule_set for rule_set in rule_sets if rule_set.has_matches]
    return [rule_set for rule_set in played if not rule_set.rules.solve] or played


def head_to_head(player_cache: PlayerCache, old: Bot, new: Bot, config: Config, seconds: float) -> HeadToHead:
    """Each start is played from both seats, and that pair of games counts as one result."""
    rng = Random(config.seed)
    pairs: Counter[int] = Counter()  # by how many of its two games the new bot won
    wins, losses = 0, 0
    problems: dict[str, Problem] = {}
    bots, findings = {"old": old, "new": new}, {"old": Findings(), "new": Findings()}
    rule_sets, size = contested(config.rule_sets), 1
    with suppress(Halted), halted_after(player_cache.sandbox.halt, seconds):
        for rule_set in itertools.cycle(rule_sets):
            began = time.monotonic()
            starts = tuple(_fresh_start(rule_set, rng) for _pair in range(min(size, _room(rule_set, config))))
            block = Block(b"", rng.randbytes(32), ("old", "new"), Slice(rule_set.name, starts, games=1, round=0))
            player_cache.use_limits(rule_set.limits or config.limits)
            matches = Matches(player_cache, board_with_room(rule_set.rules), bots, findings, exact=False)
            while not (result := matches.play_alone((block,)).get(block.key)):
                pass  # a bot turned out not to be pure, and the cache now plays it as an ordinary bot
            old_first, new_first = unpack_wins(result.first_wins, exact=False).astype(int).reshape(2, -1)
            if any(side.wins for side in result.sides):
                pairs.update((new_first + 1 - old_first).tolist())
            else:  # neither bot could play
                pairs[1] += len(starts)
            losses += round(result.sides[0].wins)
            wins += round(result.sides[1].wins)
            for name, side in zip(block.pair, result.sides, strict=True):
                if side.causes:
                    problems.setdefault(name, side.causes[0].problem)
            if rule_set is rule_sets[-1]:
                if verdict_of_pairs(pairs[2], pairs[1], pairs[0]) != "undecided":
                    break
                size *= 2 if time.monotonic() - began < _QUICK_ROUND_SECONDS else 1
    return HeadToHead(wins, losses, verdict_of_pairs(pairs[2], pairs[1], pairs[0]), problems)


def _room(rule_set: RuleSet, config: Config) -> int:
    """How many pairs of games may be played at once. They share `match_seconds`, as the games of a match do."""
    limits = rule_set.limits or config.limits
    room = min(_MOST_PAIRS_AT_ONCE, max(1, games_that_fit(rule_set.rules, rule_set.starts, limits.moves) // 2))
    return min(room, len(rule_set.starts) * (rule_set.games or config.games)) if limits.match_seconds else room


def _fresh_start(rule_set: RuleSet, rng: Random) -> Start:
    """A duel lists few starts, and bots without chance would repeat their games. So it opens with random moves."""
    rules, start = rule_set.rules, rng.choice(rule_set.starts)
    if rules.solve:
        return start
    position = rules.start(start)
    for _move in range(_OPENING_MOVES):
        if legal := rules.legal(position):
            position = rules.after(position, rng.choice(legal))
    return rules.left(position) if rules.legal(position) else start
