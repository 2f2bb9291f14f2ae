"""`arena.load`, and what `arena.run` returns."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from arena.reports import exports
from arena.reports.folder import write_reports
from arena.reports.grades import grades
from arena.reports.rankings import summary
from arena.standings.tables import Standings
from arena.store.database import connect, locked
from arena.store.reader import Reader


class Results:
    """A results folder's latest run. The three small tables are held in memory, and the others are read on demand."""

    def __init__(self, folder: Path, standings: Standings, played: int = 0, reused: int = 0) -> None:
        self.folder, self.played, self.reused = folder.resolve(), played, reused
        self.leaderboard, self.winrates, self.starts = standings.leaderboard, standings.winrates, standings.starts
        self.grades = grades(standings)
        self._summary = summary(standings)

    @property
    def results(self) -> pd.DataFrame:
        with reading(self.folder) as store:
            return pd.concat(exports.results(store), ignore_index=True)

    @property
    def games(self) -> pd.DataFrame:
        with reading(self.folder) as store:
            return pd.DataFrame(map(exports.game_fields, store.games()))

    @property
    def history(self) -> pd.DataFrame:
        with reading(self.folder) as store:
            return exports.history(store)

    def __repr__(self) -> str:
        return self._summary


def load(folder: str | os.PathLike[str]) -> Results:
    """The latest finished run in a results folder."""
    with reading(Path(folder)) as store:
        return Results(Path(folder), Standings(store))


def rebuild_reports(folder: Path) -> Results:
    with reading(folder) as store, locked(folder):
        standings = Standings(store)
        write_reports(standings, folder)
        return Results(folder, standings)


@contextmanager
def reading(folder: Path) -> Iterator[Reader]:
    with connect(folder) as connection:
        connection.execute("BEGIN")  # so that a run that finishes meanwhile cannot change what is read
        yield Reader(connection)
