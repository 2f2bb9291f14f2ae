"""`arena.load`, and how `arena.run` ends and what it returns."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import pandas as pd

from arena.errors import ArenaError
from arena.reports.folder import write_reports
from arena.reports.grades.table import grades
from arena.reports.tables import exports
from arena.reports.tables.changes import changes_table
from arena.reports.tables.moves import moves_table
from arena.reports.tables.rankings import summary
from arena.reports.tables.text import as_plain
from arena.standings.changes import changes
from arena.standings.shared_pairs import Pairs, win_rate_moves
from arena.standings.tables import Standings
from arena.store.attempts import forget_attempt
from arena.store.database import connect, locked
from arena.store.manifest import Manifest
from arena.store.reader import Reader
from arena.store.writer import Writer
from arena.text.language import _


class Results:
    """The tables of one run, as pandas DataFrames.

    `results`, `games` and `moves` are read from the folder when they are first used. A folder keeps only its latest
    run's games, so they raise `ArenaError` if another run has replaced this one by then.

    Attributes:
        leaderboard: A row for each bot, the best first, with its rank, win rate, Elo rating, forfeits and score.
        winrates: A row for each rule set, bot and opponent, with the bot's games, wins and win rate.
        starts: A row for each rule set, start and bot, with the bot's games, wins and win rate.
        scores: A row for each bot, rule set and size of pile, with that part of the bot's score.
        grades: A row for each student, with their bot's score and rank, and what is wrong with it.
        changes: A row for each difference from the run before, and for each problem that remains.
        claims: A row for each of the config's claims, with its verdict and whether that was expected.
        history: A row for each bot in this run and in the folder's earlier runs, with its rank, win rate and score.
        folder: The results folder.
        played: How many matches this run played.
        reused: How many matches it took from earlier runs.
    """

    def __init__(self, folder: Path, standings: Standings, played: int = 0, reused: int = 0) -> None:
        self.folder = folder.resolve()
        self.played = played
        self.reused = reused
        self.leaderboard: pd.DataFrame = standings.leaderboard
        self.winrates: pd.DataFrame = standings.winrates
        self.starts: pd.DataFrame = standings.starts
        self.grades: pd.DataFrame = grades(standings)
        self.changes: pd.DataFrame = changes_table(changes(standings.store))
        self.claims: pd.DataFrame = exports.claims(standings.store)
        self.scores: pd.DataFrame = exports.scores(standings.store)
        self.history: pd.DataFrame = exports.history(standings.store)
        self._summary = summary(standings)
        self._identity = standings.store.identity

    @cached_property
    def results(self) -> pd.DataFrame:
        """A row for each rule set, start, first bot and second bot, with their games and the first bot's wins."""
        with self._own_run() as store:
            return pd.concat(exports.results(store), ignore_index=True)

    @cached_property
    def games(self) -> pd.DataFrame:
        """A row for each game, with its rule set, start, bots, moves, winning seat and ending."""
        with self._own_run() as store:
            return pd.DataFrame(map(exports.game_fields, store.games()))

    @cached_property
    def moves(self) -> pd.DataFrame:
        """A row for each move. `winning` says if the mover stood to win, and `blunder` if the move lost that win."""
        with self._own_run() as store:
            return moves_table(store)

    def __repr__(self) -> str:
        return as_plain(self._summary)

    def _repr_html_(self) -> str:
        from arena.reports.notebook import results_html

        return results_html(self._summary, self.leaderboard)

    @contextmanager
    def _own_run(self) -> Iterator[Reader]:
        with reading(self.folder) as store:
            if store.identity != self._identity:
                raise ArenaError(
                    _(
                        "Another run has replaced this one's games in {folder}. "
                        "Read the table before the next run, or give each run its own folder.",
                        folder=self.folder,
                    )
                )
            yield store


def load(folder: str | os.PathLike[str]) -> Results:
    """Read the latest finished run of a results folder.

    Args:
        folder: The folder that `run` wrote.
    """
    if not isinstance(folder, str | os.PathLike):
        raise ArenaError(_("Give the path of a results folder, not {type}.", type=type(folder).__name__))
    with reading(Path(folder)) as store:
        return Results(Path(folder), Standings(store))


def finish_run(
    folder: Path,
    connection: sqlite3.Connection,
    writer: Writer,
    manifest: Manifest,
    block_keys: set[bytes],
    score_keys: dict[str, list[bytes]],
) -> Standings:
    """Publish the run in place of the one before, add it to the history, and write its reports."""
    before = Pairs.of(Standings(Reader(connection))) if writer.has_a_run else None
    writer.publish(block_keys, manifest, score_keys)
    standings = Standings(Reader(connection))
    moves = win_rate_moves(before, Pairs.of(standings)) if before else {}
    writer.record_run(standings.manifest, standings.history_rows(moves))
    write_reports(standings, folder)
    writer.mark_reported()
    forget_attempt(folder)
    return standings


def rebuild_reports(folder: Path) -> Results:
    with reading(folder) as store, locked(folder):
        standings = Standings(store)
        write_reports(standings, folder)
        return Results(folder, standings)


@contextmanager
def reading(folder: Path) -> Iterator[Reader]:
    with connect(folder) as connection:
        yield Reader(connection)
