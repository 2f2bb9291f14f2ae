"""The live contest's pages and its API: a blueprint for each job."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from flask import Blueprint, Flask, request
from flask.sessions import SecureCookieSessionInterface
from flask_wtf import CSRFProtect

from arena.api.messages import tell
from arena.contest.new_folder import contest_files, write_folder
from arena.contest.services import Services, running_contest
from arena.contest.sessions import LONGEST_SESSION
from arena.contest.setup import Configs
from arena.site.contest import (
    access,
    api,
    class_list,
    codes,
    everyone,
    final,
    games,
    gradebook,
    handout,
    pupil,
    setup,
    sparring,
    teacher,
    template_helpers,
)
from arena.text.language import _

_FIRST_TEMPLATE = "full"
_LARGEST_BODY = 32 * 2**20  # past this, the server hangs up before the site can explain its own limit


class _Sessions(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure


@contextmanager
def running(app: Flask, root: Path) -> Iterator[Services]:
    """Add the contest in this folder to the site. In an empty or missing folder, a new contest is made."""
    is_new = not os.path.lexists(root) or (root.is_dir() and not any(root.iterdir()))
    if is_new:
        write_folder(root, contest_files(_FIRST_TEMPLATE))
        tell(_("{folder} is a new contest. Choose its levels in the browser.", folder=root))
    with running_contest(root) as services:
        if is_new:
            services.contest.database.set(own_configs=Configs.read(services.contest.folder).digest)
        _register(app, services)
        for notice in services.warnings() + services.repairs():
            tell(notice)
        yield services


def _register(app: Flask, services: Services) -> None:
    app.extensions["contest"] = services
    app.session_interface = _Sessions()
    app.config.update(
        SECRET_KEY=services.contest.database.setting("secret"),
        # Cookies do not tell ports apart, and one machine may serve two contests.
        SESSION_COOKIE_NAME=f"arena-{hashlib.sha256(services.contest.salt).hexdigest()[:8]}",
        SESSION_COOKIE_SAMESITE="Lax",
        PERMANENT_SESSION_LIFETIME=LONGEST_SESSION,
        WTF_CSRF_CHECK_DEFAULT=False,  # `access` checks the token, once it knows who is asking
        WTF_CSRF_TIME_LIMIT=None,
        MAX_CONTENT_LENGTH=_LARGEST_BODY,
    )
    CSRFProtect(app)
    app.register_blueprint(
        Blueprint(
            "contest", "arena.site.contest", static_folder="static", template_folder="templates", url_prefix="/contest"
        )
    )
    teachers_pages = (teacher, setup, handout, class_list, codes, final, gradebook)
    for module in (access, template_helpers, api, everyone, pupil, games, sparring, *teachers_pages):
        app.register_blueprint(module.blueprint)
