"""The workbench's pages."""

import io
from dataclasses import replace
from functools import partial

from flask import Blueprint, Response, abort, render_template, request, send_file
from flask.typing import ResponseReturnValue

from arena.game.notation import written_moves
from arena.site.workbench import card_step, jobs, play_step, race_step, solve_step, winning_step
from arena.site.workbench.downloads import FILES, card_file, download
from arena.site.workbench.family import FAMILY_STARTS
from arena.site.workbench.game_form import ALL_PRESETS, PILES_PRESETS, PRESETS, preset_fields
from arena.site.workbench.opponents import OPPONENTS
from arena.site.workbench.pages import STEPS, address, ask, step_page
from arena.site.workbench.paper_games import Reading, read_paper_game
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
from arena.text.wording import percent

_MORE_RULES = ("overshoot", "unsolved", "growth", "second", "limited1", "times1", "after1", "only1")
_SHOWN_OF_A_CARD = {
    "check": card_step.Check,
    "tree": card_step.tree_picture,
    "proof": card_step.proof,
    "winning": winning_step.Winning,
}
_IDEAS = {
    "nines": {"period": "9", "do1": "leave", "what1": "0, 4"},
    "multiples": {"period": "k + 1", "do1": "leave", "what1": "0"},
    "pairs": {"do1": "condition", "what1": "paired(piles)"},
}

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
    """Shows the first game that is legal: one that was typed from paper, the one in progress, or a new one."""
    project = Project.read(request.args)
    typed: Fields = {}
    reading: Reading | None = None
    mistake = None
    games = [project.match | _choices("move", "hint"), {}]
    if "paper" in request.args:
        typed = _choices("paper", "read", "from")
        games[0]["from"] = ""  # that field now belongs to the game on paper
        paper = ask("play", read_paper_game, project, typed, shown_here=_is_paper_control)
        reading, mistake = paper.result, paper.mistake
    if reading:
        games.insert(0, typed | {"against": play_step.FRIEND, "review": "on", "played": written_moves(reading.moves)})
    for game in games:
        choices = {name: value for name, value in game.items() if value}
        answer = ask("play", play_step.Play, project, choices, shown_here=_is_paper_control)
        if not answer.mistake:
            break
        mistake = mistake or answer.mistake
        typed = typed or {"paper": game.get("played", "")} | _choices("from")  # so that the moves can be mended
    # The address holds the opponent's reply too, so that a reload does not draw another.
    shown = answer.result
    match = {"against": shown.against, "seat": shown.seat, "played": shown.played, "before": shown.before}
    project = project.playing(game | match)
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
    before = Project.read(request.args)
    project = Project.read(edited(request.args.to_dict(), edit))
    if edit in _IDEAS:
        project = replace(project, card=_IDEAS[edit])
    show = "winning" if edit == "suggest" else request.args.get("show", "")
    choices = {"show": show} if show in _SHOWN_OF_A_CARD else {}
    answer = ask("write", _SHOWN_OF_A_CARD.get(show), project, choices, shown_here=is_card_control)
    notes = []
    if show == "winning" and answer.result and answer.result.fields and not project.card_rows:
        # The editor is empty, so the winning card can go into it.
        project, notes = replace(project, card=answer.result.fields), answer.result.notes
        choices = {"show": "check"}
        answer = ask("write", card_step.Check, project, choices, shown_here=is_card_control)
    row_count = max(1, len(project.card_rows) + (edit in ("add", "add-totals")))
    typed = project.fields | choices
    if edit == "add-totals":
        typed |= {f"when{row_count}": "total", f"do{row_count}": "reach"}
    focus = {"add": "what" if project.has_piles else "is", "add-totals": "what"}.get(edit)
    has_lost_work = before.card and (edit in _IDEAS or len(project.card_rows) < len(before.card_rows))
    return step_page(
        "write",
        project,
        answer,
        choices,
        typed=typed,
        row_count=row_count,
        focus=f"{focus}{row_count}" if focus else None,
        notes=notes,
        undo_address=address(before, "write") if has_lost_work else "",
        without_card=partial(address, replace(project, card={}), "write"),
    )


@blueprint.get("/race")
def race() -> ResponseReturnValue:
    project, choices = Project.read(request.args), _choices("over")
    answer = ask("race", race_step.race if project.card_rows else None, project, choices)
    return step_page("race", project, answer, choices, OPPONENTS=OPPONENTS, percent=percent)


@blueprint.get("/keep")
def keep() -> ResponseReturnValue:
    project = Project.read(request.args)
    # A mistake in the card does not keep the rest from being taken away.
    job = card_file if project.card_rows else None
    answer = ask("keep", job, project, {}, shown_here=is_card_control)
    return step_page("keep", project, answer._replace(mistake=None), card_mistake=answer.mistake)


@blueprint.get("/files/<name>")
def file(name: str) -> Response:
    if name not in FILES:
        abort(404)
    content = ask("keep", download, Project.read(request.args), _choices("family", "over") | {"file": name}).result
    return send_file(io.BytesIO(content), as_attachment=True, download_name=name)


def _choices(*names: str) -> Fields:
    return {name: value for name in names if (value := request.args.get(name, "").strip())}


def _is_paper_control(field: str) -> bool:
    return field in ("paper", "from")


def _preset_of(game: Fields) -> str | None:
    return next((name for name in ALL_PRESETS if preset_fields(name) == game), None)


def _preset_address(name: str, step: str, project: Project | None = None) -> str:
    return address((project or Project({}, {}, {})).with_game(preset_fields(name)), step)
