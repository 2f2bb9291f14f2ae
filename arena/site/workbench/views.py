"""The workbench's pages."""

import io
from pathlib import PurePath

from flask import Blueprint, Response, abort, render_template, request, send_file
from flask.typing import ResponseReturnValue

from arena.reports.tables.text import percent
from arena.site.workbench.downloads import FILES, MEDIA_TYPES
from arena.site.workbench.game_form import PRESETS, preset_fields
from arena.site.workbench.opponents import OPPONENTS
from arena.site.workbench.pages import STEPS, Refusal, address, ask, step_page
from arena.site.workbench.play_step import FRIEND
from arena.site.workbench.project import (
    AFTER_ROW,
    SUPPLY_ROW,
    Fields,
    Project,
    edited,
    is_card_control,
    is_game_control,
    rows,
)
from arena.site.workbench.solve_step import FAMILY_STARTS

_MORE_RULES = ("overshoot", "growth", "second", "limited1", "times1", "after1", "only1")

blueprint = Blueprint("workbench", __name__, url_prefix="/workbench")


@blueprint.get("/")
def home() -> str:
    return render_template("workbench/home.html", STEPS=STEPS, PRESETS=PRESETS, preset_address=_preset_address)


@blueprint.get("/make")
def make() -> ResponseReturnValue:
    project = Project.read(request.args or preset_fields("race-3"))
    supply_rows, after_rows = len(rows(project.game, SUPPLY_ROW)), len(rows(project.game, AFTER_ROW))
    added = request.args.get("add", "")
    return step_page(
        "make",
        project,
        ask("make", "opening", project, {}, shown_here=is_game_control),
        PRESETS=PRESETS,
        preset_address=_preset_address,
        preset_in_use=next((name for name in PRESETS if preset_fields(name) == project.game), None),
        has_more_rules=added or any(name in project.game for name in _MORE_RULES),
        supply_rows=max(1, supply_rows + (added == "limit")),
        after_rows=max(1, after_rows + (added == "rule")),
        focus={"limit": f"limited{supply_rows + 1}", "rule": f"after{after_rows + 1}"}.get(added),
    )


@blueprint.get("/play")
def play() -> ResponseReturnValue:
    project = Project.read(request.args)
    choices = _choices("against", "seat", "played", "move", "paper", "review", "hint", "from")
    answer = ask("play", "play", project, choices, shown_here=lambda field: field in ("paper", "from"))
    if answer.mistake:
        kept = {"against": FRIEND, "paper": choices.get("paper") or choices.get("played", "")} | _choices("from")
        answer = ask("play", "play", project, {"against": FRIEND})._replace(mistake=answer.mistake)
        return step_page("play", project, answer, kept, OPPONENTS=OPPONENTS)
    game = answer.result
    kept = {"against": game.against, "seat": game.seat, "played": game.played} | _choices("review", "from")
    return step_page("play", project, answer, kept, OPPONENTS=OPPONENTS, typed=choices | kept)


@blueprint.get("/solve")
def solve() -> ResponseReturnValue:
    project, choices = Project.read(request.args), _choices("cell", "family")
    answer = ask("solve", "solve", project, choices, shown_here=lambda field: field in ("cell", "family"))
    if answer.mistake:
        usable = {name: value for name, value in choices.items() if name not in ("family", answer.mistake.field)}
        answer = ask("solve", "solve", project, usable)._replace(mistake=answer.mistake)
    return step_page("solve", project, answer, choices, FAMILY_STARTS=FAMILY_STARTS)


@blueprint.get("/write")
def write() -> ResponseReturnValue:
    edit, show = request.args.get("edit", ""), request.args.get("show", "")
    project = Project.read(edited(request.args.to_dict(), edit))
    if edit == "suggest":
        answer = ask("write", "suggest", project, {})
        if answer.mistake:
            return step_page("write", project, answer, row_count=max(1, len(project.card_rows)))
        project = Project(project.game, answer.result)
        show = "check"
    choices = {"show": show} if show in ("check", "tree") else {}
    answer = ask("write", choices.get("show", "summary"), project, choices, shown_here=is_card_control)
    row_count = max(1, len(project.card_rows) + (edit == "add"))
    focus = f"is{row_count}" if edit == "add" else None
    return step_page("write", project, answer, choices, row_count=row_count, focus=focus)


@blueprint.get("/race")
def race() -> ResponseReturnValue:
    project, choices = Project.read(request.args), _choices("over")
    answer = ask("race", "race" if project.card_rows else "summary", project, choices)
    return step_page("race", project, answer, choices, OPPONENTS=OPPONENTS, percent=percent)


@blueprint.get("/keep")
def keep() -> ResponseReturnValue:
    project = Project.read(request.args)
    return step_page("keep", project, ask("keep", "texts", project, {}))


@blueprint.get("/files/<name>")
def file(name: str) -> Response:
    if name not in FILES:
        abort(404)
    content = ask("keep", "download", Project.read(request.args), _choices("family", "over") | {"file": name}).result
    media_type = MEDIA_TYPES[PurePath(name).suffix]
    return send_file(io.BytesIO(content), media_type, as_attachment=True, download_name=name)


@blueprint.errorhandler(Refusal)
def _show_refusal(refusal: Refusal) -> ResponseReturnValue:
    return refusal.page


def _choices(*names: str) -> Fields:
    return {name: value for name in names if (value := request.args.get(name, "").strip())}


def _preset_address(name: str, step: str, card: Fields | None = None) -> str:
    return address(Project(preset_fields(name), card or {}), step)
