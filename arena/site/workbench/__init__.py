"""The workbench."""

from flask import Blueprint, render_template

STEPS_MODULE = "arena.reports.replays"

blueprint = Blueprint("workbench", __name__, url_prefix="/workbench")


@blueprint.get("/")
def home() -> str:
    return render_template("base.html")
