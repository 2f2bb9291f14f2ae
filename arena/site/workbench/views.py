"""The workbench's pages."""

import io
from collections.abc import Callable
from functools import partial
from pathlib import PurePath
from typing import Any

from flask import Blueprint, Response, abort, current_app, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup, escape

from arena.errors import ArenaError
from arena.language import N_, _, translations
from arena.reports.tables import percent
from arena.site.children import Busy, Children, OverBudget
from arena.site.workbench import jobs
from arena.site.workbench.card_form import edited
from arena.site.workbench.downloads import FILES, MEDIA_TYPES
from arena.site.workbench.game_form import PRESETS, preset_fields
from arena.site.workbench.opponents import OPPONENTS
from arena.site.workbench.playing import FRIEND
from arena.site.workbench.project import (
    AFTER_ROW,
    SUPPLY_ROW,
    Fields,
    Mistake,
    Project,
    is_card_control,
    is_game_control,
    rows,
)
from arena.site.workbench.solving import FAMILY_STARTS

STEPS = {
    "make": N_("Make a game"),
    "play": N_("Play it"),
    "solve": N_("See who wins"),
    "write": N_("Write a strategy"),
    "race": N_("Race it"),
    "keep": N_("Take it away"),
}

_MORE_RULES = ("overshoot", "growth", "second", "limited1", "times1", "after1", "only1")

blueprint = Blueprint("workbench", __name__, url_prefix="/workbench")


class _Refusal(Exception):
    """A step has no result to show."""

    def __init__(self, page: ResponseReturnValue) -> None:
        self.page = page


@blueprint.get("/")
def home() -> str:
    return render_template("workbench/home.html", STEPS=STEPS, PRESETS=PRESETS, preset_address=_preset_address)


@blueprint.get("/make")
def make() -> ResponseReturnValue:
    project = Project.read(request.args or preset_fields("race-3"))
    supply_rows, after_rows = len(rows(project.game, SUPPLY_ROW)), len(rows(project.game, AFTER_ROW))
    added = request.args.get("add", "")
    return _page(
        "make",
        project,
        _ask("make", "opening", project, {}, shown_here=is_game_control),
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
    answer = _ask("play", "play", project, choices, shown_here=lambda field: field == "paper")
    if answer.mistake:
        kept = {"against": FRIEND, "paper": choices.get("paper") or choices.get("played", "")}
        answer = _ask("play", "play", project, {"against": FRIEND})._replace(mistake=answer.mistake)
        return _page("play", project, answer, kept, OPPONENTS=OPPONENTS)
    game = answer.result
    kept = {"against": game.against, "seat": game.seat, "played": game.played} | _choices("review", "from")
    return _page("play", project, answer, kept, OPPONENTS=OPPONENTS, typed=choices | kept)


@blueprint.get("/solve")
def solve() -> ResponseReturnValue:
    project, choices = Project.read(request.args), _choices("cell", "family")
    answer = _ask("solve", "solve", project, choices, shown_here=lambda field: field in ("cell", "family"))
    if answer.mistake:
        usable = {name: value for name, value in choices.items() if name not in ("family", answer.mistake.field)}
        answer = _ask("solve", "solve", project, usable)._replace(mistake=answer.mistake)
    return _page("solve", project, answer, choices, FAMILY_STARTS=FAMILY_STARTS)


@blueprint.get("/write")
def write() -> ResponseReturnValue:
    project, edit = Project.read(request.args), request.args.get("edit", "")
    show = request.args.get("show", "")
    if edit == "suggest":
        answer = _ask("write", "suggest", project, {})
        if answer.mistake:
            return _page("write", project, answer, row_count=max(1, len(project.card_rows)))
        project = Project(project.game, answer.result)
        show = "check"
    project = project.with_card_rows(edited(project.card_rows, edit))
    choices = {"show": show} if show in ("check", "tree") else {}
    answer = _ask("write", choices.get("show", "summary"), project, choices, shown_here=is_card_control)
    row_count = max(1, len(project.card_rows) + (edit == "add"))
    focus = f"is{row_count}" if edit == "add" else None
    return _page("write", project, answer, choices, row_count=row_count, focus=focus)


@blueprint.get("/race")
def race() -> ResponseReturnValue:
    project, choices = Project.read(request.args), _choices("over")
    answer = _ask("race", "race" if project.card_rows else "summary", project, choices)
    return _page("race", project, answer, choices, OPPONENTS=OPPONENTS, percent=percent)


@blueprint.get("/keep")
def keep() -> ResponseReturnValue:
    project = Project.read(request.args)
    return _page("keep", project, _ask("keep", "texts", project, {}))


@blueprint.get("/files/<name>")
def file(name: str) -> Response:
    if name not in FILES:
        abort(404)
    content = _ask("keep", "download", Project.read(request.args), _choices("family", "over") | {"file": name}).result
    media_type = MEDIA_TYPES[PurePath(name).suffix]
    return send_file(io.BytesIO(content), media_type, as_attachment=True, download_name=name)


@blueprint.errorhandler(_Refusal)
def _show_refusal(refusal: _Refusal) -> ResponseReturnValue:
    return refusal.page


def _choices(*names: str) -> Fields:
    return {name: value for name in names if (value := request.args.get(name, "").strip())}


def _ask(
    step: str, job: str, project: Project, choices: Fields, shown_here: Callable[[str], bool] = lambda field: False
) -> jobs.Answer:
    """Raises `_Refusal`, unless there is a result, or a mistake in a control that is `shown_here`."""

    def refusal(status: int, heading: str, message: str, remedy: str, remedy_address: str) -> _Refusal:
        words = {"heading": heading, "message": message, "remedy": remedy, "remedy_address": remedy_address}
        return _Refusal((_render("refused", step, project, choices, **words), status))

    children: Children = current_app.extensions["children"]
    rules = tuple(field for field in project.game.items() if field[0] != "start")
    has_left = request.environ.get("waitress.client_disconnected")
    try:
        answer = children.call(partial(jobs.answer, job, project, choices), topic=rules, is_abandoned=has_left)
    except Busy as busy:
        raise refusal(
            503, _("The server is busy"), str(busy), _("Try again"), request.script_root + request.full_path
        ) from None
    except (OverBudget, ArenaError) as error:
        message = str(error)
        if isinstance(error, OverBudget):
            message = _("{reason} Try fewer moves or a smaller N.", reason=message)
        if step in ("make", "write"):  # the controls must stay, so that they can be changed
            summary = _ask(step, "summary", project, {}).summary if step == "write" and job != "summary" else None
            return jobs.Answer(summary, mistake=Mistake(message, field=""))
        raise refusal(
            422, _("That is too big for the workbench"), message, _("Change the game"), _address(project, "make")
        ) from None
    mistake = answer.mistake
    if mistake is None or shown_here(mistake.field):
        return answer
    if is_card_control(mistake.field):
        remedy_address = _address(project, "write", show="check")
        raise refusal(400, _("The card needs mending"), str(mistake), _("Change the card"), remedy_address)
    raise refusal(400, _("The game needs mending"), str(mistake), _("Change the game"), _address(project, "make"))


def _page(
    step: str, project: Project, answer: jobs.Answer, choices: Fields | None = None, **context: Any
) -> ResponseReturnValue:
    page = _render(step, step, project, choices or {}, **answer._asdict(), **context)
    return page, 400 if answer.mistake else 200


def _render(template: str, step: str, project: Project, choices: Fields, **context: Any) -> str:
    """`choices` are kept in the page's address, beside the project."""
    context.setdefault("typed", project.fields | choices)
    return render_template(
        f"workbench/{template}.html",
        STEPS=STEPS,
        step=step,
        project=project,
        address=partial(_address, project),
        own_address=_address(project, step, **choices),
        with_controls=_with_controls,
        **context,
    )


def _address(project: Project, step: str, /, **choices: object) -> str:
    return f"{url_for('workbench.home')}{step}?{project.query(**choices)}"


def _preset_address(name: str, step: str, card: Fields | None = None) -> str:
    return _address(Project(preset_fields(name), card or {}), step)


def _with_controls(template: str, **controls: Markup) -> Markup:
    """A sentence with controls in the place of its {names}, so that each language can order them its own way."""
    return escape(translations().gettext(template)).format(**controls)
