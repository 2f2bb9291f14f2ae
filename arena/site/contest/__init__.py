"""The pages of the live contest."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from flask import Flask

from arena.api.messages import tell
from arena.contest.new_folder import contest_files, write_folder
from arena.contest.services import Services, running_contest
from arena.contest.setup import Configs, note_as_untouched
from arena.site.contest import blueprints
from arena.text.language import _

_FIRST_TEMPLATE = "full"


@contextmanager
def running(app: Flask, root: Path) -> Iterator[Services]:
    """Add the contest in this folder to the site. In an empty or missing folder, a new contest is made."""
    is_new = not os.path.lexists(root) or (root.is_dir() and not any(root.iterdir()))
    if is_new:
        write_folder(root, contest_files(_FIRST_TEMPLATE))
        tell(_("{folder} is a new contest. Choose its levels in the browser.", folder=root))
    with running_contest(root) as services:
        if is_new:
            note_as_untouched(services.contest, Configs.read(services.contest.folder))
        blueprints.register(app, services)
        for notice in services.warnings() + services.repairs():
            tell(notice)
        yield services
