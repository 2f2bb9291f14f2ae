"""run, export and report."""

import sys
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import arena
from arena.api.messages import tell
from arena.cli.options import Confine, Folder, show
from arena.files import replacing

if TYPE_CHECKING:
    from arena.store.reader import Reader


class Export(StrEnum):
    results = "results"
    games = "games"
    history = "history"
    grades = "grades"


def run(
    config: Annotated[str, typer.Argument(metavar="CONFIG", help="A YAML file, or papers, dice, race or contest.")],
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="[default: leaderboards/NAME]")] = None,
    workers: Annotated[int | None, typer.Option(metavar="N", help="[default: the usable cores]")] = None,
    seed: Annotated[int | None, typer.Option(metavar="S", help="Override the config's seed.")] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Play every match again.")] = False,
    exact: Annotated[bool, typer.Option("--exact", help="Compute exact chances; for pure bots and cards.")] = False,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask cluster.")] = None,
    confine: Confine = None,
) -> None:
    """Play a round robin, and write its tables and its page."""
    try:
        results = arena.run(
            config, out, workers=workers, seed=seed, fresh=fresh, exact=exact, scheduler=scheduler, confine=confine
        )
    except KeyboardInterrupt:
        tell(f"Interrupted. The finished matches are kept: run the command again{' without --fresh' * fresh} to go on.")
        raise typer.Exit(130) from None
    show(f"{results}\n")
    _tell_place(results.folder)
    tell(f"played {results.played} matches, reused {results.reused}")


def export(
    folder: Folder,
    what: Export,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write here. A .xlsx name gives a workbook.")] = None,
) -> None:
    """Print the results, games, history or grades.

    Games come as JSON Lines, and the others as CSV.
    """
    from arena.api.results import reading

    with reading(Path(folder)) as store:
        chunks = _exported(store, what, out)
        if out is None:
            sys.stdout.buffer.writelines(chunks)
            sys.stdout.flush()
        else:
            with replacing(out) as file:
                file.writelines(chunks)


def report(folder: Folder) -> None:
    """Rebuild the tables and the page from the stored games."""
    from arena.api.results import rebuild_reports

    _tell_place(rebuild_reports(Path(folder)).folder)


def _tell_place(folder: Path) -> None:
    shown = folder.relative_to(Path.cwd()) if folder.is_relative_to(Path.cwd()) else folder
    tell(f"The tables and the feedback are in {shown}. Open {shown / 'report.html'} for the page.")


def _exported(store: "Reader", what: Export, out: Path | None) -> Iterable[bytes]:
    from arena.analysis.standings import Standings
    from arena.reports import exports

    workbook = out is not None and out.suffix.lower() == ".xlsx"
    if what == Export.games:
        if workbook:
            raise arena.ArenaError("Games are exported as JSON Lines. Name a .jsonl file.")
        return exports.game_lines(store)
    if what == Export.results:
        frames = exports.results(store)
    else:
        frames = iter([exports.history(store) if what == Export.history else exports.grades(Standings(store))])
    if workbook:
        return [exports.workbook_bytes(frames, what.value)]
    mark = out is not None or what == Export.grades
    return (exports.csv_bytes(frame, header=not at, mark=mark and not at) for at, frame in enumerate(frames))
