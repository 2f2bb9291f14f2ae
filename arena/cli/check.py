"""The commands `check` and `compare`."""

import sys
from pathlib import Path
from typing import Any

import click

from arena.cli import options
from arena.cli.gradescope import failure_reported_to
from arena.cli.options import PATH, show, show_json
from arena.files import replace_file

_config = click.option("--config", metavar="CONFIG", help="[default: practice.yaml if it is here, else dice]")


@click.command()
@click.argument("bot")
@_config
@click.option("--workers", metavar="N", type=int, help="[default: one for each core]")
@click.option("--gradescope", metavar="FILE", type=PATH, help="Write Gradescope's results.json.")
@click.option(
    "--redraw",
    metavar="SECRET",
    envvar="ARENA_REDRAW",
    help="Draw the config's generated rule sets anew from this secret.",
)
@options.as_json
@options.confine
def check(
    bot: str, config: str | None, gradescope: Path | None, redraw: str | None, as_json: bool, **settings: Any
) -> None:
    """Score a bot, and try it in games under a config's limits.

    BOT is your bot's file, folder or zip. Exits with 1 if it would forfeit.
    """
    with failure_reported_to(gradescope):
        options.start_fork_server()
        from arena.api.check import check as check_bot
        from arena.api.setup import practice_settings
        from arena.config.redrawing import redrawn

        found = practice_settings(config, None)
        result = check_bot(bot, redrawn(found, redraw) if redraw else found, **settings)
        if gradescope:
            replace_file(gradescope, result.gradescope())
    if as_json:
        show_json(result.to_dict())
    else:
        show(result.text())
    sys.exit(int(result.would_forfeit))


@click.command()
@click.argument("old")
@click.argument("new")
@_config
@options.as_json
@options.confine
def compare(old: str, new: str, config: str | None, as_json: bool, confine: str | None) -> None:
    """Say whether a bot's new version is better.

    OLD and NEW are bots' files, folders or zips. Exits with 1 if NEW is worse.
    """
    from arena.api.comparison import compare as compare_bots
    from arena.reports.words.comparison import comparison_in_words, comparison_to_data

    found = compare_bots(old, new, config, confine=confine)
    if as_json:
        show_json(comparison_to_data(found))
    else:
        show(comparison_in_words(found))
    sys.exit(int(found.verdict == "worse"))
