"""The `arena` command. Each command imports what it needs when it runs, so that the others stay quick."""

import io
import os
import sys
from typing import Annotated

import typer

import arena
from arena.api.messages import tell
from arena.cli import contests, strategies, tournaments
from arena.errors import ArenaError

app = typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
for command in (
    *(tournaments.run, tournaments.export, tournaments.report),
    *(strategies.solve, strategies.verify, strategies.review, strategies.play),
    *(contests.init, contests.check),
):
    app.command()(command)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"arena {arena.__version__}")
        raise typer.Exit


@app.callback()
def _arena(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Tournaments, proofs and reports for take-away games. Try: arena run papers"""


def main() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        app(prog_name="arena")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (ArenaError, OSError) as error:
        tell(f"Error: {error}")
        sys.exit(2)
