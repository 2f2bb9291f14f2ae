"""check."""

import sys
from pathlib import Path

import click

from arena.cli import options
from arena.cli.options import PATH, show
from arena.files import replace_file


@click.command()
@click.argument("bot")
@click.option("--config", metavar="CONFIG", help="[default: practice.yaml if it is here, else dice]")
@click.option("--gradescope", metavar="FILE", type=PATH, help="Write Gradescope's results.json.")
@options.confine
def check(bot: str, config: str | None, gradescope: Path | None, confine: str | None) -> None:
    """Try a bot under the contest's limits.

    BOT is your bot's file, folder or zip. Exits with 1 if it would forfeit.
    """
    from arena.api import checking

    result = checking.check(bot, config, confine)
    if gradescope:
        replace_file(gradescope, result.gradescope())
    show(result.text)
    sys.exit(int(result.forfeits > 0))
