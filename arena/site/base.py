"""What all pages share, with a server or without: the language, the headers and the error page."""

import mimetypes
import threading
from importlib import resources
from typing import Any

from flask import Blueprint, Flask, Response, render_template, request
from flask.templating import Environment
from jinja2 import Template
from werkzeug.exceptions import HTTPException, default_exceptions

from arena.errors import ArenaError
from arena.game.notation import written
from arena.reports import replays
from arena.site import languages
from arena.text.language import N_, _, language, paragraph, plural

_HEADERS = {
    "Content-Security-Policy": "; ".join(
        [
            "default-src 'self'",
            "img-src 'self' data:",
            "object-src 'none'",
            "base-uri 'none'",
            "form-action 'self'",
            "frame-ancestors 'none'",
        ]
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
# On Windows these come from the registry, where programs leave wrong ones, and browsers then refuse the files.
_MEDIA_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ".csv": "text/csv",
    ".md": "text/markdown",
    ".yaml": "application/yaml",
}
_ERRORS = {
    400: N_("The server could not use this request."),
    401: N_("Sign in to see this page."),
    403: N_("This page is not for you."),
    404: N_("There is no page at this address."),
    413: N_("That is too large for the server."),
    429: N_("That was too many tries. Wait a little."),
}


class _Templates(Environment):
    """When a class opens a page at once, one thread compiles its template. Jinja would let every thread do so."""

    _loading = threading.Lock()

    def get_template(self, *arguments: Any, **keywords: Any) -> Template:
        with self._loading:
            return super().get_template(*arguments, **keywords)


def base_app() -> Flask:
    """Makes an application that has no pages yet, and nothing to run their jobs."""
    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app = Flask(__name__)
    app.jinja_environment = _Templates
    app.jinja_env.trim_blocks = True
    app.jinja_env.lstrip_blocks = True
    app.jinja_env.globals.update(_=_, N_=N_, plural=plural, paragraph=paragraph, language=language)
    app.jinja_env.globals.update(SHARED_STYLES=replays.STYLES, SHARED_SCRIPTS=replays.SCRIPTS)
    app.jinja_env.filters["written"] = written
    shared_folder = str(resources.files("arena.reports") / "assets" / "shared")
    app.register_blueprint(Blueprint("shared", __name__, static_folder=shared_folder, static_url_path="/shared"))
    app.register_blueprint(languages.blueprint)
    app.after_request(_add_headers)
    app.after_request(_redirect_without_host)
    app.register_error_handler(HTTPException, _show_http_error)
    app.register_error_handler(ArenaError, lambda error: _error_page(str(error), 400))
    return app


def _add_headers(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def _redirect_without_host(response: Response) -> Response:
    """Behind a proxy, the host that the server was asked for may not be the one that the browser knows."""
    if response.location and response.location.startswith(request.host_url):
        response.location = "/" + response.location.removeprefix(request.host_url).lstrip("/")
    return response


def _show_http_error(error: HTTPException) -> tuple[str, int, list[tuple[str, str]]]:
    status = error.code or 500
    stock_error = default_exceptions.get(status)
    if error.description and not (stock_error and error.description == stock_error.description):
        message = error.description
    else:
        message = _(_ERRORS.get(status, N_("The server could not answer this request.")))
    return *_error_page(message, status), error.get_headers()


def _error_page(message: str, status: int) -> tuple[str, int]:
    return render_template("error.html", message=message), status
