"""Arguments that several commands share, and how they answer."""

import json
from typing import Annotated

import typer

from arena.wording import printable

RULES_HELP = "A preset (dice, dice-N, race-K, no-repeat-K, pentagon), a family (race-2..9), a file, or CONFIG:NAME."

RulesArgument = Annotated[str, typer.Argument(metavar="RULES", help=RULES_HELP)]
Folder = Annotated[str, typer.Argument(metavar="DIR", help="A results folder.")]
Start = Annotated[str, typer.Option(metavar="N", help="The pile at the start, or the total to race to.")]
AsJson = Annotated[bool, typer.Option("--json", help="Answer in JSON.")]
Confine = Annotated[str | None, typer.Option(metavar="auto|required|off", help="Override how bots are confined.")]


def show(text: str) -> None:
    print(printable(text), flush=True)


def show_json(value: object) -> None:
    print(json.dumps(value))
