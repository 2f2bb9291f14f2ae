"""Picks a few games of each bot that are worth looking at."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from arena.game.board import board_of
from arena.game.endings import Ending
from arena.game.review import Review, review
from arena.game.rules import Seat
from arena.store.reader import Reader
from arena.store.records import Game

_LOSSES, _WINS = 3, 1


@dataclass(frozen=True)
class Example:
    game: Game
    review: Review
    seat: Seat  # of the bot that it was picked for

    @property
    def lost(self) -> bool:
        return self.game.winner != self.seat


def examples(store: Reader) -> dict[str, list[Example]]:
    """Short games that the bot should have won and lost, then one that it won, against the strongest opponents."""
    found: dict[str, list[Example]] = {bot: [] for bot in store.bots}
    if store.manifest.exact:
        return found
    sides = store.sides
    strength = sides.groupby("bot", observed=False)["wins"].sum().to_numpy()
    sides = sides.iloc[np.argsort(-strength[sides["opponent"].cat.codes], kind="stable")]
    played = sides[sides["chances"] > 0]
    thrown_away = played[(played["converted"] < played["favoured"]) & (played["kept"] < played["chances"])]
    for candidates, count, lost in ((thrown_away, _LOSSES, True), (played[played["wins"] > 0], _WINS, False)):
        for bot, block in _varied(candidates, count)[["bot", "block"]].itertuples(index=False):
            found[bot] += _shortest(store, bot, block, lost)
    return found


def _varied(sides: pd.DataFrame, count: int) -> pd.DataFrame:
    """Each bot's first blocks, from as many rule sets as possible."""
    repeats = sides.groupby(["bot", "rules"], observed=True).cumcount().to_numpy()
    return sides.iloc[np.argsort(repeats, kind="stable")].groupby("bot", observed=True).head(count)


def _shortest(store: Reader, bot: str, block: int, lost: bool) -> list[Example]:
    record, part, pair = store.record(block)
    rules = store.rules[part.rules]
    board = board_of(rules)
    seats = np.repeat([bot != pair[0], bot == pair[0]], len(record.lengths) // 2)
    wanted = ((record.winners != seats) == lost) & (record.endings <= Ending.ADJUDICATED) & (record.lengths > 0)
    numbers = np.flatnonzero(wanted)
    if lost:
        positions = np.tile(board.starts(part.starts).repeat(part.games), 2)[numbers]
        if rules.roll:
            positions = board.after(positions, record.moves[(record.lengths.cumsum() - record.lengths)[numbers]])
        numbers = numbers[board.won(positions) == (seats[numbers] == rules.roll)]
    if not len(numbers):
        return []
    [game] = record.games(rules, part, pair, numbers[[record.lengths[numbers].argmin()]])
    return [Example(game, review(rules, game.start, game.moves), "first" if game.first == bot else "second")]
