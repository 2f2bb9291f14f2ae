"""The commands `run`, `export` and `report`."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

import arena
from arena.api.messages import tell
from arena.cli import options
from arena.cli.options import PATH, show
from arena.files import replacing
from arena.text.language import _
from arena.text.wording import as_argument

_EXPORTS = ("leaderboard", "winrates", "results", "games", "history", "grades", "changes", "feedback")


@click.command()
@click.argument("config")
@click.option("--out", metavar="DIR", type=PATH, help="[default: leaderboards/NAME]")
@click.option("--workers", metavar="N", type=int, help="[default: the usable cores]")
@click.option("--seed", metavar="S", type=int, help="Override the config's seed.")
@click.option("--fresh", is_flag=True, help="Play every match again.")
@click.option("--exact", is_flag=True, help="Compute exact chances; for pure bots and cards.")
@click.option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster.")
@options.confine
def run(config: str, **settings: Any) -> None:
    """Play a round robin, and write its tables and its page.

    CONFIG is a YAML file, or a bundled config: papers, dice or race. For example:

    \b
      arena run papers
      arena run cup.yaml --workers 4

    A config names its bots and its games. A game may be bundled, as Nim is, or a game's Python file:

    \b
      rules: {nim: {use: nim, starts: 3+4+5}}
      bots: [random, greedy, perfect]
    """
    options.start_fork_server()
    try:
        results = arena.run(config, **settings)
    except KeyboardInterrupt:
        if settings["fresh"]:
            tell(_("Interrupted. The finished matches are kept: run the command again without --fresh to go on."))
        else:
            tell(_("Interrupted. The finished matches are kept: run the command again to go on."))
        raise
    show(f"{results}\n")
    _tell_place(results.folder)
    tell(_("played {played} matches, reused {reused}", played=results.played, reused=results.reused))
    if not results.claims["as_expected"].all():
        tell(_("To see why a claim is not as expected: arena verify --config {config}", config=as_argument(config)))
    elif "refuted" in results.claims["verdict"].to_list():
        tell(_("To see how a refuted strategy loses: arena verify --config {config}", config=as_argument(config)))


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.argument("what", type=click.Choice(_EXPORTS, case_sensitive=False))
@click.option("--out", metavar="FILE", type=PATH, help="Write here. A .xlsx name gives a workbook.")
@click.option("--into", metavar="SHEET", type=PATH, help="Fill the grades into this CSV from Canvas or Moodle.")
@click.option("--column", metavar="NAME", help="The column of SHEET to fill.")
@click.option("--points", metavar="N", type=float, help="What a perfect score is worth in SHEET.  [default: 100]")
def export(
    folder: Path, what: str, out: Path | None, into: Path | None, column: str | None, points: float | None
) -> None:
    """Print one table of a finished run, or zip its feedback.

    Games come as JSON Lines, and tables as CSV. Changes come as text, and only if something changed or is wrong.
    """
    from arena.api.export import exported, exported_gradebook
    from arena.api.results import reading
    from arena.reports.feedback.archive import feedback_zip
    from arena.standings.tables import Standings

    if (into and what != "grades") or (not into and (column is not None or points is not None)):
        raise arena.ArenaError(_("To fill a gradebook, write: grades --into SHEET.csv --column NAME."))
    if what == "feedback" and (out is None or out.suffix.lower() != ".zip"):
        raise arena.ArenaError(_("The feedback comes as a zip. Add --out feedback.zip."))
    with reading(folder) as store:
        chunks: Iterable[bytes]
        notices: list[str] = []
        if into:
            content, notices = exported_gradebook(store, into, column, points, out)
            chunks = [content]
        elif what == "feedback":
            content, notices = feedback_zip(Standings(store))
            chunks = [content]
        else:
            chunks = exported(store, folder, what, out)
        if out is None:
            sys.stdout.buffer.writelines(chunks)
            sys.stdout.flush()
        else:
            with replacing(out) as file:
                file.writelines(chunks)
    tell("\n".join(notices))


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
def report(folder: Path) -> None:
    """Rebuild the tables and the page from the stored games."""
    from arena.api.results import rebuild_reports

    _tell_place(rebuild_reports(folder).folder)


def _tell_place(folder: Path) -> None:
    shown = folder.relative_to(Path.cwd()) if folder.is_relative_to(Path.cwd()) else folder
    files = {
        "report.html": _("the page: open it in a browser"),
        "leaderboard.md": _("the leaderboard, also as leaderboard.csv"),
        "winrates.md": _("each bot's win rate against each other, also as winrates.csv"),
        "starts.csv": _("win rates by start and seat"),
        "changes.md": _("what changed since the run before"),
        "feedback/": _("a note for each bot"),
    }
    tell(_("Wrote these files in {folder}:", folder=shown))
    tell("\n".join(f"  {name:16}{about}" for name, about in files.items()))
