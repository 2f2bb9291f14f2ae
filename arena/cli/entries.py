"""The command `entries`."""

import click

from arena.cli import options
from arena.cli.options import show, show_json
from arena.text.language import _, plural


@click.command()
@click.argument("path")
@click.option("--encoding", metavar="NAME", help="Of names and sources that are not UTF-8, such as big5.")
@options.as_json
def entries(path: str, encoding: str | None, as_json: bool) -> None:
    """Show how entries are read, without playing them.

    PATH is a course site's download, a folder of entries, or a config.
    """
    from arena.api.entries import entry_rows
    from arena.reports.tables.text import table

    rows = entry_rows(path, encoding)
    if as_json:
        show_json(rows)
        return
    headers = [_("Bot"), _("Student"), _("Id"), _("Late"), _("File"), _("Same as"), _("Problem")]
    cells = [
        [
            *(row["bot"], row["student"], row["id"], _("late") if row["late"] else "", row["file"]),
            *(_("{bots:and 5}", bots=row["same_as"]), row["problem"]),
        ]
        for row in rows
    ]
    if rows:
        show(f"{table(headers, cells, align='l' * len(headers))}\n")
    problems = sum(bool(row["problem"]) for row in rows)
    show(
        plural(
            "{count:,} entry, {problems:,} with a problem. Nothing was compiled or run.",
            "{count:,} entries, {problems:,} with a problem. Nothing was compiled or run.",
            count=len(rows),
            problems=problems,
        )
    )
    if any(row["same_as"] for row in rows):
        show(
            _(
                "'Same as' means mostly the same statements, but for their order, names, comments and spacing. "
                "It is a lead and not a finding: simple bots are often alike without any copying."
            )
        )
