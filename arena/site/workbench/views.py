"""The workbench's pages."""

import io
from dataclasses import replace
from functools import partial
from pathlib import PurePath
from typing import Any

from flask import Blueprint, Response, abort, render_template, request, send_file
from flask.typing import ResponseReturnValue

from arena.game.notation import written_moves
from arena.reports.tables.text import percent
from arena.site.workbench import card_step, jobs, play_step, race_step, solve_step, winning_step
from arena.site.workbench.downloads import FILES, MEDIA_TYPES, download, texts
from arena.site.workbench.family import FAMILY_STARTS
from arena.site.workbench.game_form import ALL_PRESETS, PILES_PRESETS, PRESETS, preset_fields
from arena.site.workbench.jobs import Answer
from arena.site.workbench.opponents import OPPONENTS
from arena.site.workbench.pages import STEPS, address, ask, step_page
from arena.site.workbench.paper_games import Reading, read_paper_game
from arena.site.workbench.project import (
    AFTER_ROW,
    SUPPLY_ROW,
    FieldError,
    Fields,
    Project,
    edited,
    is_card_control,
    is_game_control,
    rows,
)

_MORE_RULES = ("overshoot", "unsolved", "growth", "second", "limited1", "times1", "after1", "only1")
_SHOWN_OF_A_CARD = {"check": card_step.check, "tree": card_step.tree_picture, "winning": winning_step.winning}

blueprint = Blueprint("workbench", __name__, url_prefix="/workbench")


@blueprint.get("/")
def home() -> str:
    return render_template(
        "workbench/home.html",
        STEPS=STEPS,
        PRESETS=ALL_PRESETS,
        PILES_PRESETS=PILES_PRESETS,
        preset_address=_preset_address,
    )


@blueprint.get("/make")
def make() -> ResponseReturnValue:
    project = Project.read(request.args or preset_fields("race-3"))
    supply_rows, after_rows = len(rows(project.game, SUPPLY_ROW)), len(rows(project.game, AFTER_ROW))
    added = request.args.get("add", "")
    return step_page(
        "make",
        project,
        ask("make", jobs.opening_board, project, {}, shown_here=is_game_control),
        PRESETS=PRESETS,
        PILES_PRESETS=PILES_PRESETS,
        preset_address=_preset_address,
        preset_in_use=project.game.get("game") or _preset_of(project.game),
        has_more_rules=added or any(name in project.game for name in _MORE_RULES),
        supply_rows=max(1, supply_rows + (added == "limit")),
        after_rows=max(1, after_rows + (added == "rule")),
        focus={"limit": f"limited{supply_rows + 1}", "rule": f"after{after_rows + 1}"}.get(added),
    )


@blueprint.get("/play")
def play() -> ResponseReturnValue:
    project = Project.read(request.args)
    if "paper" in request.args:
        return _paper_game(project)
    answer = _played(project, _choices("move", "hint"))
    if answer.mistake:  # the address holds no legal game, so its moves go into the box where they can be mended
        typed = {"paper": project.match.get("played", "")} | _choices("from")
        return _play_page(project.playing({}), _played(project.playing({})), typed, mistake=answer.mistake)
    return _play_page(project, answer, {})


def _paper_game(project: Project) -> ResponseReturnValue:
    typed = _choices("paper", "read", "from")
    answer = ask("play", read_paper_game, project, typed, shown_here=_is_paper_control)
    reading = answer.result
    if reading:
        on_paper = project.playing(
            typed | {"against": play_step.FRIEND, "review": "on", "played": written_moves(reading.moves)}
        )
        answer = _played(on_paper)
        if not answer.mistake:
            return _play_page(on_paper, answer, typed, reading)
    # The game that was in progress stays. The field `from` belongs to the one on paper.
    project = project.playing(project.match | {"from": ""})
    in_progress = _played(project)
    if in_progress.mistake:
        project = project.playing({})
        in_progress = _played(project)
    return _play_page(project, in_progress, typed, reading, answer.mistake)


def _played(project: Project, choices: Fields | None = None) -> Answer:
    return ask("play", play_step.play, project, project.match | (choices or {}), shown_here=_is_paper_control)


def _play_page(
    project: Project, answer: Answer, typed: Fields, reading: Reading | None = None, mistake: FieldError | None = None
) -> ResponseReturnValue:
    """Its address holds the opponent's reply too, so that a reload does not draw another."""
    game = answer.result
    project = project.playing(project.match | {"against": game.against, "seat": game.seat, "played": game.played})
    return step_page("play", project, answer._replace(mistake=mistake), typed, OPPONENTS=OPPONENTS, reading=reading)


@blueprint.get("/solve")
def solve() -> ResponseReturnValue:
    project, choices = Project.read(request.args), _choices("cell", "line", "family")
    answer = ask("solve", solve_step.solve, project, choices, shown_here=lambda field: field in ("cell", "family"))
    if answer.mistake:
        usable = _choices("cell", "line") if answer.mistake.field == "family" else {}
        answer = ask("solve", solve_step.solve, project, usable)._replace(mistake=answer.mistake)
    is_comparing = "compare" in request.args
    return step_page("solve", project, answer, choices, FAMILY_STARTS=FAMILY_STARTS, is_comparing=is_comparing)


@blueprint.get("/write")
def write() -> ResponseReturnValue:
    edit = request.args.get("edit", "")
    project = Project.read(edited(request.args.to_dict(), edit))
    if project.has_piles:
        return _without_cards("write", project)
    show = "winning" if edit == "suggest" else request.args.get("show", "")
    choices = {"show": show} if show in _SHOWN_OF_A_CARD else {}
    answer = ask("write", _SHOWN_OF_A_CARD.get(show, jobs.nothing), project, choices, shown_here=is_card_control)
    shortcut = ""
    if show == "winning" and answer.result and answer.result.fields and not project.card_rows:
        # The editor is empty, so the winning card can go into it.
        project, shortcut = replace(project, card=answer.result.fields), answer.result.shortcut
        choices = {"show": "check"}
        answer = ask("write", card_step.check, project, choices, shown_here=is_card_control)
    row_count = max(1, len(project.card_rows) + (edit in ("add", "add-totals")))
    typed = project.fields | choices
    if edit == "add-totals":
        typed |= {f"when{row_count}": "total", f"do{row_count}": "reach"}
    focus = {"add": f"is{row_count}", "add-totals": f"what{row_count}"}.get(edit)
    context: dict[str, Any] = {"row_count": row_count, "focus": focus, "shortcut": shortcut}
    without_card = partial(address, replace(project, card={}), "write")
    return step_page("write", project, answer, choices, typed=typed, without_card=without_card, **context)


@blueprint.get("/race")
def race() -> ResponseReturnValue:
    project, choices = Project.read(request.args), _choices("over")
    if project.has_piles:
        return _without_cards("race", project)
    answer = ask("race", race_step.race if project.card_rows else jobs.nothing, project, choices)
    return step_page("race", project, answer, choices, OPPONENTS=OPPONENTS, percent=percent)


@blueprint.get("/keep")
def keep() -> ResponseReturnValue:
    project = Project.read(request.args)
    return step_page("keep", project, ask("keep", texts, project, {}))


@blueprint.get("/files/<name>")
def file(name: str) -> Response:
    if name not in FILES:
        abort(404)
    content = ask("keep", download, Project.read(request.args), _choices("family", "over") | {"file": name}).result
    media_type = MEDIA_TYPES[PurePath(name).suffix]
    return send_file(io.BytesIO(content), media_type, as_attachment=True, download_name=name)


def _choices(*names: str) -> Fields:
    return {name: value for name in names if (value := request.args.get(name, "").strip())}


def _is_paper_control(field: str) -> bool:
    return field in ("paper", "from")


def _preset_of(game: Fields) -> str | None:
    return next((name for name in ALL_PRESETS if preset_fields(name) == game), None)


def _preset_address(name: str, step: str, project: Project | None = None) -> str:
    """The card and the players stay."""
    return address(replace(project or Project({}, {}, {}), game=preset_fields(name)).before_any_move(), step)


def _without_cards(step: str, project: Project) -> ResponseReturnValue:
    return step_page(step, project, ask(step, jobs.nothing, project, {}), template="no_cards")
