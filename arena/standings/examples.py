"""Picks a few games of each bot that are worth looking at."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from arena.game.board import board_of
from arena.game.endings import Ending
from arena.game.review import Review, review
from arena.game.rules import Rules, Seat
from arena.store.reader import Reader
from arena.store.records import Game, Record, Slice

_LOSSES_TO_LEARN_FROM = 3
_LARGE_CONTEST = 1_000  # bots. Beyond it each gets one loss, as wording them is most of the reports' time


@dataclass(frozen=True)
class Example:
    game: Game
    rules: Rules
    seat: Seat  # of the bot that it was picked for

    @property
    def review(self) -> Review:
        """Not kept, as the turns of a large contest's examples would fill the memory."""
        return review(self.rules, self.game.start, self.game.moves)

    @property
    def lost(self) -> bool:
        return self.game.winner != self.seat

    @property
    def opponent(self) -> str:
        return self.game.second if self.seat == "first" else self.game.first


def examples(store: Reader) -> dict[str, list[Example]]:
    """For each bot, a few short games that it should have won and lost, against the strongest opponents."""
    if store.manifest.exact:
        return {bot: [] for bot in store.bots}
    totals = store.sides.groupby("bot", observed=False)[["wins", "games"]].sum()
    ranking = list((totals["wins"] / totals["games"]).sort_values(ascending=False, kind="stable").index)
    candidates = store.sides[_threw_away_a_win(store.sides)]
    found: dict[str, list[Example]] = {bot: [] for bot in store.bots}
    count = _LOSSES_TO_LEARN_FROM if len(store.bots) <= _LARGE_CONTEST else 1
    for bot, block in _varied(candidates, ranking, count):
        found[bot] += _shortest(store, bot, block, lost=True, from_a_won_start=True)
    return found


def games_to_replay(store: Reader, ranking: Sequence[str], bots: int, losses: int) -> dict[str, list[Example]]:
    """For the first `bots` of the ranking: losses to the strongest opponents, of any kind but a forfeit, and a win."""
    found: dict[str, list[Example]] = {bot: [] for bot in ranking[:bots]}
    if store.manifest.exact:
        return found
    sides = store.sides[store.sides["bot"].isin(found)]
    beaten = sides[sides["games"] > sides["wins"] + sides["forfeits"]]
    for bot, block in _varied(beaten, ranking, losses):
        thrown_away = _shortest(store, bot, block, lost=True, from_a_won_start=True)
        found[bot] += thrown_away or _shortest(store, bot, block, lost=True)
    for bot, block in _varied(sides[(sides["wins"] > 0) & (sides["kept"] > 0)], ranking, 1):
        found[bot] += _shortest(store, bot, block, lost=False)
    return found


def _threw_away_a_win(sides: pd.DataFrame) -> "pd.Series[bool]":
    played_to_a_loss = sides["games"] > sides["wins"] + sides["forfeits"]
    return played_to_a_loss & (sides["converted"] < sides["favoured"]) & (sides["kept"] < sides["chances"])


def _varied(sides: pd.DataFrame, ranking: Sequence[str], count: int) -> list[tuple[str, int]]:
    """Up to `count` blocks for each bot. No opponent comes twice before all have come, and the rule sets take turns."""
    place_by_code = pd.Index(ranking).get_indexer(sides["opponent"].cat.categories)
    table = pd.DataFrame(
        {
            "bot": sides["bot"],
            "block": sides["block"],
            "place": place_by_code[sides["opponent"].cat.codes],
            "rules": sides["rules"].cat.codes.astype(np.int64),
            "has_no_lesson": ~_threw_away_a_win(sides),
        }
    )
    table["nth_opponent"] = table.groupby("bot", observed=True)["place"].rank("dense").astype(np.int64) - 1
    table = table[table["nth_opponent"] < count]
    table = table.assign(turn=(table["rules"] - table["nth_opponent"]) % len(sides["rules"].cat.categories))
    table = table.sort_values(["has_no_lesson", "turn"], kind="stable").drop_duplicates(["bot", "place", "rules"])
    table = table.assign(repeat=table.groupby(["bot", "place"], observed=True).cumcount())
    chosen = table.sort_values(["repeat", "place"], kind="stable").groupby("bot", observed=True).head(count)
    chosen = chosen.sort_values("place", kind="stable")
    return list(zip(chosen["bot"], chosen["block"], strict=True))


def _shortest(store: Reader, bot: str, block: int, lost: bool, from_a_won_start: bool = False) -> list[Example]:
    record, part, pair = store.record(block)
    return shortest_game(record, part, pair, store.rules[part.rules_name], bot, lost, from_a_won_start)


def shortest_game(
    record: Record, part: Slice, pair: tuple[str, str], rules: Rules, bot: str, lost: bool, from_a_won_start: bool
) -> list[Example]:
    """Of a block's games that were played out. The list is empty if none is of this kind."""
    is_second = np.repeat([bot != pair[0], bot == pair[0]], len(record.lengths) // 2)
    is_lost = record.winners != is_second
    was_played_out = (record.endings <= Ending.ADJUDICATED) & (record.lengths > 0)
    numbers = np.flatnonzero(was_played_out & (is_lost == lost))
    if from_a_won_start:
        board = board_of(rules)
        positions = np.tile(board.starts(part.starts).repeat(part.games), 2)[numbers]
        if rules.roll:
            first_moves = (record.lengths.cumsum() - record.lengths)[numbers]
            positions = board.after(positions, record.moves[first_moves])
        is_to_move = is_second[numbers] == rules.roll  # after a roll, the second seat moves
        numbers = numbers[board.won(positions) == is_to_move]
    if not len(numbers):
        return []
    [game] = record.games(rules, part, pair, numbers[[record.lengths[numbers].argmin()]])
    return [Example(game, rules, "first" if game.first == bot else "second")]
