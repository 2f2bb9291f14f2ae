"""`arena.load`, and what `arena.run` returns."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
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
from arena.standings.tables import Standings
from arena.store.database import connect, locked
from arena.store.reader import Reader
from arena.text.language import _


class Results:
    """A results folder's latest run. Its properties are read on demand."""

    def __init__(self, folder: Path, standings: Standings, played: int = 0, reused: int = 0) -> None:
        self.folder = folder.resolve()
        self.played = played
        self.reused = reused
        self.leaderboard = standings.leaderboard
        self.winrates = standings.winrates
        self.starts = standings.starts
        self.grades = grades(standings)
        self.changes = changes_table(changes(standings.store))
        self.claims = exports.claims(standings.store)
        self.scores = exports.scores(standings.store)
        self._summary = summary(standings)
        self._run = standings.store.latest_run

    @property
    def results(self) -> pd.DataFrame:
        with self._reading() as store:
            return pd.concat(exports.results(store), ignore_index=True)

    @property
    def games(self) -> pd.DataFrame:
        with self._reading() as store:
            return pd.DataFrame(map(exports.game_fields, store.games()))

    @property
    def moves(self) -> pd.DataFrame:
        with self._reading() as store:
            return moves_table(store)

    @property
    def history(self) -> pd.DataFrame:
        with reading(self.folder) as store:
            return exports.history(store)

    def __repr__(self) -> str:
        return as_plain(self._summary)

    def _repr_html_(self) -> str:
        from arena.reports.notebook import results_html

        return results_html(self._summary, self.leaderboard)

    @contextmanager
    def _reading(self) -> Iterator[Reader]:
        with reading(self.folder) as store:
            if store.latest_run != self._run:
                message = _(
                    "{folder} holds a later run by now, and this table is of that one. "
                    "To keep the games of each run, give each its own folder.",
                    folder=self.folder,
                )
                warnings.warn(str(message), stacklevel=4)  # past `contextmanager` and the property
            yield store


def load(folder: str | os.PathLike[str]) -> Results:
    """The latest finished run in a results folder."""
    if not isinstance(folder, str | os.PathLike):
        raise ArenaError(_("Give the path of a results folder, not {type}.", type=type(folder).__name__))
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
        yield Reader(connection)
