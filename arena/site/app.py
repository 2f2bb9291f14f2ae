"""The application as a server runs it, with child processes for its jobs."""

from flask import Flask

from arena.background.budget import Budget
from arena.background.children import Children
from arena.site.base import base_app
from arena.site.workbench import views


def create_app(budget: Budget | None = None) -> Flask:
    """The site with the workbench, but with nothing at `/` yet."""
    app = base_app()
    app.extensions["children"] = Children(views.__name__, budget or Budget())
    app.config["WTF_CSRF_SSL_STRICT"] = False  # it compares the referrer with `Host`, which a tunnel rewrites
    app.register_blueprint(views.blueprint)
    return app


def workbench_app(budget: Budget | None = None) -> Flask:
    """The site without a contest."""
    app = create_app(budget)
    app.add_url_rule("/", view_func=views.home)
    return app
