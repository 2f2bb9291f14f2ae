"""What `arena export` writes."""

from collections.abc import Callable, Iterable
from pathlib import Path

import pandas as pd

from arena.entries.roster.sheets import sheet_bytes
from arena.errors import ArenaError
from arena.reports.grades.gradebooks import filled_gradebook
from arena.reports.grades.sheets import read_gradebook
from arena.reports.grades.table import grades
from arena.reports.tables import exports
from arena.reports.tables.changes import changes_table, changes_text
from arena.standings.changes import changes
from arena.standings.tables import Standings
from arena.store.attempts import unfinished_attempt
from arena.store.reader import Reader
from arena.text.language import _

_TABLES: dict[str, Callable[[Reader], pd.DataFrame]] = {
    "leaderboard": lambda store: Standings(store).leaderboard,
    "winrates": lambda store: Standings(store).winrates,
    "history": exports.history,
    "grades": lambda store: grades(Standings(store)),
    "changes": lambda store: changes_table(changes(store)),
}


def exported(store: Reader, folder: Path, what: str, out: Path | None) -> Iterable[bytes]:
    """Give the export in pieces. `out` is the file that they are for, if they are not for standard output."""
    suffix = out.suffix.lower() if out else ""
    if what == "games":
        if suffix == ".xlsx":
            raise ArenaError(_("Games are exported as JSON Lines. Name a .jsonl file."))
        return exports.game_lines(store)
    if what == "changes" and suffix not in (".csv", ".xlsx"):
        return [changes_text(store.manifest.name, changes(store), unfinished_attempt(folder)).encode()]
    if what == "results":
        if suffix == ".xlsx":
            return [exports.workbook_bytes(exports.results(store), what)]
        return exports.results_csv(store, mark=out is not None)

    if suffix == ".xlsx":
        return [exports.workbook_bytes([_TABLES[what](store)], what)]
    # Grades end in a spreadsheet even when they are redirected.
    return [exports.csv_bytes(_TABLES[what](store), mark=out is not None or what == "grades")]


def exported_gradebook(
    store: Reader, sheet: Path, column: str | None, points: float | None, out: Path | None
) -> tuple[bytes, list[str]]:
    """The course site's sheet with one column filled, and notices."""
    if column is None:
        raise ArenaError(_("Say which column of the sheet to fill, as in --column Grade."))
    if out is not None and out.suffix.lower() == ".xlsx":
        raise ArenaError(_("A course site takes its sheet back as CSV. Name a .csv file."))
    content = sheet_bytes(sheet)
    filled, notices = filled_gradebook(Standings(store), content, str(sheet), column, 100 if points is None else points)
    book = read_gradebook(content, str(sheet))
    possible = book.points(book.column(column))
    if points is None and possible not in (None, 100):
        notices.append(_("To scale the marks to the sheet's points, add --points {possible:g}.", possible=possible))
    return filled, notices
