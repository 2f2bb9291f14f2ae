"""The command `serve`."""

from contextlib import ExitStack
from pathlib import Path

import click

from arena.cli.options import PATH, show
from arena.text.language import _


@click.command()
@click.argument("folder", metavar="[DIR]", type=PATH, required=False)
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets other computers in.")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65_535), help="0 picks a free one.")
def serve(folder: Path | None, host: str, port: int) -> None:
    """Serve the workbench to browsers.

    With DIR, serve that contest too. If DIR does not exist yet, a new contest is made there.
    """
    from arena.site import app, server

    with server.listen(host, port) as listener, ExitStack() as stack:
        key = ""
        if folder is None:
            site = app.workbench_app()
        else:
            from arena.site import contest

            site = app.create_app()
            key = stack.enter_context(contest.running(site, folder)).sign_in_link.key

        addresses = site.config["ADDRESSES"] = server.addresses(listener)

        def announce() -> None:
            for address in addresses:
                show(_("Arena is at {address}", address=address))
            if folder and all(map(server.is_own_machine, addresses)):
                show(_("Only this computer can open it. To let a class in, add --host 0.0.0.0."))
            if key:
                show(_("To sign in as the teacher, open this link. It works once:"))
                show("\n".join(f"  {address}?key={key}" for address in addresses))
            show(_("Press Ctrl-C to stop."))

        server.serve(site, listener, announce)
