"""The `arena` command. Each command imports what it needs when it runs, so that the others stay quick."""

import io
import sys

import click

from arena.api.messages import tell
from arena.cli import check, init, serve, strategies, tournaments
from arena.errors import ArenaError
from arena.version import VERSION

_COMMANDS = [
    *(tournaments.run, tournaments.export, tournaments.report),
    *(strategies.solve, strategies.verify, strategies.review, strategies.play),
    *(init.init, check.check, serve.serve),
]


@click.group(commands=_COMMANDS, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, message="arena %(version)s")
def _arena() -> None:
    """Tournaments, proofs and reports for take-away games. Try: arena run papers"""


def main() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        _arena(prog_name="arena", standalone_mode=False, windows_expand_args=False)
    except click.Abort:
        sys.exit(130)
    except click.ClickException as error:
        error.show()
        sys.exit(2)
    except (ArenaError, OSError) as error:
        tell(f"Error: {error}")
        sys.exit(2)
