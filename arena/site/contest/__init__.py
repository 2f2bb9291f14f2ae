"""The pages of the live contest."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from flask import Flask

from arena.api.messages import tell
from arena.contest.services import Services, running_contest
from arena.site.contest import blueprints
from arena.text.language import _


@contextmanager
def running(app: Flask, root: Path) -> Iterator[Services]:
    """Add the contest in this folder to the site."""
    with running_contest(root) as services:
        blueprints.register(app, services)
        codes = services.contest.folder.codes
        tell(_("To sign in as the teacher, use the code in the row 'teacher' of {path}.", path=codes))
        for notice in services.warnings() + services.repairs():
            tell(notice)
        yield services
