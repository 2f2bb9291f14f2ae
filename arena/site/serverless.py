"""The application as the static workbench runs it: in a browser's worker, on Pyodide. See tools/static."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar
from urllib.parse import urlsplit

from flask import Flask, request
from werkzeug.test import Client

from arena.background.budget import Budget
from arena.site.base import base_app
from arena.site.workbench import views

Result = TypeVar("Result")

BUDGET = Budget(seconds=30)  # longer than a server's, since a tablet is slower and nobody else waits for it


class _InThisWorker:
    """Stands in for `Children`. A worker cannot time itself, so the page does.

    The page ends a worker whose job passes the budget, and asks a new one again with that job marked as stopped.
    """

    def call(self, job: Callable[[], Result], **hints: object) -> Result:
        match request.environ["arena.begin_job"]():
            case "time":
                raise BUDGET.out_of_time()
            case "memory":
                raise BUDGET.out_of_memory()
        return job()


def _serverless_app() -> Flask:
    app = base_app()
    app.extensions["children"] = _InThisWorker()
    app.config["STEP_SUFFIX"] = "/"  # each step is a folder, as every static host serves a folder's index.html
    app.url_map.strict_slashes = False
    app.register_blueprint(views.blueprint, url_prefix="")
    return app


app = _serverless_app()


def respond(
    root: str, address: str, headers: Iterable[tuple[str, str]], begin_job: Callable[[], str | None]
) -> dict[str, Any]:
    """Answers a GET of `address`, which is relative to `root`, the address of the first page.

    `begin_job` is called before each job, and gives the limit that has stopped this job before, if one has.
    """
    client = Client(app, use_cookies=False)
    # Flask puts the script's name into addresses as it is, so it must stay quoted.
    environ = {"SCRIPT_NAME": urlsplit(root).path.rstrip("/"), "arena.begin_job": begin_job}
    with client.get(f"/{address}", base_url=root, headers=list(headers), environ_overrides=environ) as response:
        return {"status": response.status_code, "headers": list(response.headers), "body": response.data}
