"""The pages of the live contest."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from flask import Flask

from arena.api.messages import tell
from arena.contest.services import Services, running_contest
from arena.site.contest import blueprints


@contextmanager
def running(app: Flask, root: Path) -> Iterator[Services]:
    """Add the contest in this folder to the site."""
    with running_contest(root) as services:
        blueprints.register(app, services)
        for notice in services.warnings() + services.repairs():
            tell(notice)
        yield services
