"""The end of a run: its standings go into the history, and its reports are written.

It imports pandas, so import it only once the workers have started: forked ones would carry it.
"""

import sqlite3
from pathlib import Path

from arena.api.results import Results
from arena.reports.folder import write_reports
from arena.standings.tables import Standings
from arena.store.attempts import forget_attempt
from arena.store.identity import settings_digests
from arena.store.reader import Reader
from arena.store.runs import STANDING_COLUMNS, VERSION_DIGITS, ClaimId
from arena.store.writer import Writer


def conclude(connection: sqlite3.Connection, writer: Writer, folder: Path, played: int, reused: int) -> Results:
    """Call it after `writer.publish`."""
    standings = Standings(Reader(connection))
    manifest = standings.manifest
    verdicts = {ClaimId.of(claim): claim.verdict for claim in manifest.claims}
    writer.record_run(settings_digests(manifest), verdicts, _history_columns(standings))
    write_reports(standings, folder)
    writer.mark_reported()
    forget_attempt(folder)
    return Results(folder, standings, played, reused)


def _history_columns(standings: Standings) -> dict[str, list[object]]:
    board = standings.leaderboard
    versions = {entrant.name: entrant.digest[:VERSION_DIGITS] for entrant in standings.manifest.bots}
    variances = dict(zip(standings.bots, standings.extra_variance().tolist(), strict=True))
    columns = {column: board[column].tolist() for column in STANDING_COLUMNS if column in board}
    return columns | {
        "version": [versions[bot] for bot in board["bot"]],
        "score": [standings.store.total_scores[bot] for bot in board["bot"]],
        "extra_variance": [variances[bot] for bot in board["bot"]],
    }
