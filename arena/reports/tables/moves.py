"""Every move of a run, graded."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.errors import ArenaError
from arena.store.reader import Reader
from arena.text.language import _

MOST_MOVES = 10_000_000

_COLUMNS = ["game", "rules", "number", "bot", "position", "last", "move", "rolled", "winning", "blunder"]


def moves_table(store: Reader) -> pd.DataFrame:
    """`game` counts the games in the order of `Reader.games`."""
    _check_size(store)
    blocks = list(_columns_by_block(store))
    if not blocks:
        return pd.DataFrame(columns=_COLUMNS)
    table = pd.DataFrame({name: np.concatenate([block.pop(name) for block in blocks]) for name in list(blocks[0])})
    table["last"] = table["last"].astype("Int64").mask(table["last"] == 0)
    is_solved = table.pop("is_solved")
    for column in ("winning", "blunder"):
        table[column] = table[column].astype("boolean").where(is_solved)
    return table


def _check_size(store: Reader) -> None:
    count = 0
    for record, _slice, _pair in store.records():
        count += int(record.lengths.sum())
        if count > MOST_MOVES:
            raise ArenaError(
                _(
                    "This run is past the limit of {most:,} moves for one table. "
                    "Run fewer games, or go through 'arena export DIR games' line by line.",
                    most=MOST_MOVES,
                )
            )


def _columns_by_block(store: Reader) -> Iterator[dict[str, NDArray[Any]]]:
    games_before = 0
    for record, slice_, pair in store.records():
        rules, lengths = store.rules[slice_.rules_name], record.lengths
        games = np.arange(len(lengths)).repeat(lengths)  # by move, as are the rest
        made_before = np.arange(len(games)) - (lengths.cumsum() - lengths)[games]
        openers = games // (slice_.size // 2)
        rolled = (made_before == 0) & rules.roll
        graded = record.moves.graded(slice_.starts, games // slice_.games % len(slice_.starts), made_before)
        yield {
            "game": games_before + games,
            "rules": np.array([slice_.rules_name], object).repeat(len(games)),
            "number": made_before + 1,
            "bot": np.array(pair, object)[(openers + made_before) % 2],
            "position": graded.positions,
            "last": graded.lasts,
            "move": graded.moves,
            "rolled": rolled,
            "winning": graded.winning & ~rolled,
            "blunder": graded.gives_win_away & ~rolled,
            "is_solved": np.full(len(games), rules.solve),
        }
        games_before += len(lengths)
