"""The `arena` command. Each command imports what it needs when it runs, so that the others stay quick."""

import atexit
import gc
import io
import os
import sys
from contextlib import redirect_stderr

import click

from arena.api.messages import tell
from arena.cli import check, entries, init, listing, serve, strategies, tournaments
from arena.cli.languages import command_language, translate_commands
from arena.errors import ArenaError
from arena.game.game_file import MakeError
from arena.game.guarded_file import exit_if_stuck
from arena.text.language import _, speaking
from arena.tournament.interrupts import interrupt_on_stop_signals
from arena.version import VERSION

_OBJECTS_BETWEEN_COLLECTIONS = 50_000
_COMMANDS = [
    tournaments.run,
    tournaments.export,
    tournaments.report,
    listing.list_bundled,
    strategies.solve,
    strategies.verify,
    strategies.review,
    strategies.play,
    init.init,
    init.pack,
    check.check,
    check.compare,
    entries.entries,
    serve.serve,
]


@click.group(commands=_COMMANDS, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, message="arena %(version)s")
def commands() -> None:
    """Tournaments, proofs and reports for take-away games. Try: arena run papers

    For Traditional Chinese, set ARENA_LANG=zh-TW.
    """


def main() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # Looking for garbage among the libraries' objects, while they load and at the exit, takes a fifth of a short run.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or NumPy starts threads that spin on the workers' cores
    exit_if_stuck(_leave_stuck_game)
    with speaking(command_language()), interrupt_on_stop_signals():
        translate_commands(commands)
        try:
            commands(prog_name="arena", standalone_mode=False, windows_expand_args=False)
        except click.Abort:
            sys.exit(130)
        except click.ClickException as error:
            error.show()
            sys.exit(2)
        except (ArenaError, OSError) as error:
            tell(_("Error: {message}", message=error))
            sys.exit(2)


def _leave_stuck_game(make_error: MakeError, line: int) -> None:
    """This runs in another thread, while the game still holds the main one."""
    with speaking(command_language()), redirect_stderr(sys.__stderr__):
        tell(_("Error: {message}", message=make_error("too_slow", line=line)))
    os._exit(2)
