"""The live contest."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from flask import Flask

from arena.api.messages import tell
from arena.contest.database import Database
from arena.contest.folder import Folder
from arena.contest.services import Services
from arena.errors import ArenaError
from arena.site.contest import blueprints
from arena.text.language import _


@contextmanager
def running(app: Flask, root: Path) -> Iterator[Services]:
    """Add the contest in this folder to the site, and keep its queue and its ladder going."""
    folder = Folder(root)
    with folder.claimed(), closing(Database(folder.database)) as database:
        try:
            services = Services(folder, database)
        except OSError as error:
            raise ArenaError(_("Cannot use {path}: {reason}.", path=error.filename, reason=error.strerror)) from None
        blueprints.register(app, services)
        with closing(services):
            services.start()
            tell(_("To sign in as the teacher, use the code in the row 'teacher' of {path}.", path=folder.codes))
            for warning in services.warnings():
                tell(warning)
            yield services
