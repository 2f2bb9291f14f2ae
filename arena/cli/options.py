"""Options that several commands share, and how they answer."""

import json
from pathlib import Path

import click

from arena.text.wording import printable

RULES_HELP = """RULES is a bundled game such as dice, race-3 or nim ('arena list' shows them all), a family such as
race-2..9, a game's Python file, a YAML file that holds one rule set, or CONFIG:NAME. Write several piles as 3+4+5."""
PATH = click.Path(path_type=Path)

start = click.option("--start", metavar="N", required=True, help="The pile, the piles as in 3+4+5, or a race's goal.")
starts = click.option("--starts", metavar="STARTS", help="Such as 20, 1..100, '9..198 by 9' or 3+4+5.")
as_json = click.option("--json", "as_json", is_flag=True, help="Answer in JSON.")
confine = click.option("--confine", metavar="auto|required|off", help="Override how bots are confined.")


def show(text: str) -> None:
    print(printable(text), flush=True)


def show_json(value: object) -> None:
    print(json.dumps(value))


def start_fork_server() -> None:
    """Call this before the slow imports, so that another core starts the server meanwhile."""
    from arena.sandbox.spawn import fork_server

    fork_server()
