"""run, export and report."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

import arena
from arena.api.messages import tell
from arena.cli import options
from arena.cli.options import PATH, show
from arena.files import replacing

if TYPE_CHECKING:
    from arena.store.reader import Reader


@click.command()
@click.argument("config")
@click.option("--out", metavar="DIR", type=PATH, help="[default: leaderboards/NAME]")
@click.option("--workers", metavar="N", type=int, help="[default: the usable cores]")
@click.option("--seed", metavar="S", type=int, help="Override the config's seed.")
@click.option("--fresh", is_flag=True, help="Play every match again.")
@click.option("--exact", is_flag=True, help="Compute exact chances; for pure bots and cards.")
@click.option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster.")
@options.confine
def run(
    config: str,
    out: Path | None,
    workers: int | None,
    seed: int | None,
    fresh: bool,
    exact: bool,
    scheduler: str | None,
    confine: str | None,
) -> None:
    """Play a round robin, and write its tables and its page.

    CONFIG is a YAML file, or papers, dice, race or contest.
    """
    try:
        results = arena.run(
            config, out, workers=workers, seed=seed, fresh=fresh, exact=exact, scheduler=scheduler, confine=confine
        )
    except KeyboardInterrupt:
        tell(f"Interrupted. The finished matches are kept: run the command again{' without --fresh' * fresh} to go on.")
        raise
    show(f"{results}\n")
    _tell_place(results.folder)
    tell(f"played {results.played} matches, reused {results.reused}")


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.argument("what", type=click.Choice(["results", "games", "history", "grades"], case_sensitive=False))
@click.option("--out", metavar="FILE", type=PATH, help="Write here. A .xlsx name gives a workbook.")
def export(folder: Path, what: str, out: Path | None) -> None:
    """Print the results, games, history or grades.

    Games come as JSON Lines, and the others as CSV.
    """
    from arena.api.results import reading

    with reading(folder) as store:
        chunks = _exported(store, what, out)
        if out is None:
            sys.stdout.buffer.writelines(chunks)
            sys.stdout.flush()
        else:
            with replacing(out) as file:
                file.writelines(chunks)


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
def report(folder: Path) -> None:
    """Rebuild the tables and the page from the stored games."""
    from arena.api.results import rebuild_reports

    _tell_place(rebuild_reports(folder).folder)


def _tell_place(folder: Path) -> None:
    shown = folder.relative_to(Path.cwd()) if folder.is_relative_to(Path.cwd()) else folder
    tell(f"The tables and the feedback are in {shown}. Open {shown / 'report.html'} for the page.")


def _exported(store: "Reader", what: str, out: Path | None) -> Iterable[bytes]:
    from arena.reports import exports
    from arena.reports.grades import grades
    from arena.standings.tables import Standings

    workbook = out is not None and out.suffix.lower() == ".xlsx"
    if what == "games":
        if workbook:
            raise arena.ArenaError("Games are exported as JSON Lines. Name a .jsonl file.")
        return exports.game_lines(store)
    if what == "results":
        frames = exports.results(store)
    else:
        frames = iter([exports.history(store) if what == "history" else grades(Standings(store))])
    if workbook:
        return [exports.workbook_bytes(frames, what)]
    mark = out is not None or what == "grades"
    return (exports.csv_bytes(frame, header=not at, mark=mark and not at) for at, frame in enumerate(frames))
