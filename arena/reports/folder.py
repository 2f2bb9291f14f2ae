"""Writes every report of a results folder from its store."""

from pathlib import Path

from arena.files import file_name, replace_file
from arena.reports.aliases import public_names
from arena.reports.changes import changes_markdown
from arena.reports.exports import csv_bytes
from arena.reports.feedback import feedback_notes
from arena.reports.page import page
from arena.reports.rankings import leaderboard_markdown, winrates_markdown
from arena.standings.changes import changes
from arena.standings.examples import examples
from arena.standings.tables import Standings


def write_reports(standings: Standings, folder: Path) -> None:
    store = standings.store
    for name in ("leaderboard", "winrates", "starts"):
        replace_file(folder / f"{name}.csv", csv_bytes(getattr(standings, name), mark=True))
    replace_file(folder / "leaderboard.md", leaderboard_markdown(standings))
    replace_file(folder / "winrates.md", winrates_markdown(standings))
    replace_file(folder / "changes.md", changes_markdown(store.manifest.name, changes(store)))

    chosen, names = examples(store), public_names(store)
    replace_file(folder / "report.html", page(standings, chosen, names))
    for bot in store.former_bots():
        (folder / "feedback" / f"{file_name(bot)}.md").unlink(missing_ok=True)
    for bot, note in feedback_notes(standings, chosen, names):
        replace_file(folder / "feedback" / f"{file_name(bot)}.md", note)
