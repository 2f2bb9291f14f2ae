"""Writes every report of a results folder from its store."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from arena.errors import ArenaError
from arena.files import file_name, replace_file
from arena.reports.aliases import public_names
from arena.reports.feedback.note import feedback_notes
from arena.reports.page.document import page
from arena.reports.tables.changes import changes_markdown
from arena.reports.tables.exports import csv_bytes
from arena.reports.tables.rankings import leaderboard_markdown, winrates_markdown
from arena.reports.words.levels import public_rule_sets
from arena.standings.changes import changes
from arena.standings.examples import examples
from arena.standings.tables import Standings
from arena.text.language import language, plural, speaking
from arena.text.wording import as_argument


def write_reports(standings: Standings, folder: Path) -> None:
    """A report that cannot be written, as when Excel has it open, does not hold up the others."""
    for bot in standings.store.former_bots():
        with suppress(OSError):
            (folder / _feedback_file(bot)).unlink()
    failures = []
    with speaking(standings.manifest.language or language()):
        for name, content in _reports(standings):
            try:
                replace_file(folder / name, content)
            except ArenaError as error:
                failures.append(error)
    if failures:
        raise ArenaError(
            plural(
                "{cause}\nThe games are stored, and the other reports are up to date. "
                "To write this one: arena report {folder}",
                "{cause}\nThe games are stored, but {count:,} reports are out of date. "
                "To write them: arena report {folder}",
                count=len(failures),
                folder=as_argument(folder),
                cause=failures[0].text,
            )
        )


def _reports(standings: Standings) -> Iterator[tuple[str, str | bytes]]:
    store = standings.store
    yield (
        "changes.md",
        changes_markdown(store.manifest.name, changes(store), public_rule_sets(store.manifest.rule_sets)),
    )
    yield "leaderboard.csv", csv_bytes(standings.leaderboard, mark=True)
    yield "winrates.csv", csv_bytes(standings.winrates, mark=True)
    yield "starts.csv", csv_bytes(standings.starts, mark=True)
    yield "leaderboard.md", leaderboard_markdown(standings)
    yield "winrates.md", winrates_markdown(standings)

    chosen = examples(store)
    names = public_names(store)
    yield "report.html", page(standings, names)
    for bot, note in feedback_notes(standings, chosen, names):
        yield _feedback_file(bot), note


def _feedback_file(bot: str) -> str:
    return f"feedback/{file_name(bot)}.md"
