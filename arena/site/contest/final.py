"""The teacher's pages for the final: running it, the projector, and the downloads."""

import base64
import math
from functools import partial

from flask import redirect, render_template, request, url_for
from werkzeug import Response
from werkzeug.exceptions import BadRequest, NotFound

from arena.contest.codes import TEACHER
from arena.contest.final import Outcome
from arena.contest.results import Placing, feedback_archive, gradebook, grades_file, meeting
from arena.site.contest.access import contest, open_to, services
from arena.site.contest.version_pages import download
from arena.text.language import _
from arena.text.wording import one_line

blueprint = open_to("final", "teacher", url_prefix="/teacher/final")


@blueprint.get("/")
def show() -> str:
    entrants = contest.entrants.all()
    return render_template(
        "contest/final.html",
        final=services.final,
        is_running=services.final.run is not None,
        outcome=services.final.outcome,
        is_open=any(contest.is_open_to(entrants[name]) for name in contest.class_list.members),
    )


@blueprint.post("/run")
def run() -> Response:
    services.final.start()
    return redirect(url_for(".show"))


@blueprint.post("/stop")
def stop() -> Response:
    services.final.stop()
    return redirect(url_for(".show"))


@blueprint.post("/reveal")
def reveal() -> Response:
    services.final.reveal(request.form["revealed"] == "yes")
    return redirect(url_for(".show"))


@blueprint.get("/projector")
def projector() -> str:
    return render_template("contest/projector.html", rows=_outcome().placings, shown_name=_shown_name)


@blueprint.get("/game")
def game() -> str:
    outcome = _outcome()
    placings = outcome.placings
    one = request.args.get("one", 0, type=int)
    other = request.args.get("other", 1, type=int)
    if not {one, other} <= set(range(len(placings))):
        raise NotFound
    rules_name = request.args.get("rules", "")
    if rules_name not in outcome.rule_sets:
        rules_name = outcome.rule_sets[0]
    number = request.args.get("number", 0, type=int)
    names = {row.bot: _shown_name(row) for row in (placings[one], placings[other])}
    folder = contest.folder.final_results
    job = partial(meeting, folder, placings[one].bot, placings[other].bot, names, rules_name, number)
    return render_template(
        "contest/game.html",
        outcome=outcome,
        shown_name=_shown_name,
        chosen={"one": one, "other": other, "rules": rules_name, "names": request.args.get("names")},
        number=number,
        meeting=services.on_demand.call(TEACHER, job),
    )


@blueprint.get("/grades.<any(csv, xlsx):kind>")
def grades(kind: str) -> Response:
    _outcome()
    content = services.on_demand.call(TEACHER, partial(grades_file, contest.folder.final_results, kind))
    return download(content, f"grades.{kind}")


@blueprint.post("/gradebook")
def fill_gradebook() -> str:
    _outcome()
    sheet = request.files.get("sheet")
    if not sheet:
        raise BadRequest(_("Choose the gradebook that you downloaded from the course site."))
    points = request.form.get("points", type=float)
    if points is None or not 0 < points < math.inf:
        raise BadRequest(_("The points must be a number above 0."))
    name = one_line(sheet.filename or "")
    job = partial(gradebook, contest.folder.final_results, sheet.read(), name, request.form.get("column", ""), points)
    content, notices = services.on_demand.call(TEACHER, job)
    # The file travels inside the page that says who was not found, so the server keeps no copy of the gradebook.
    return render_template("contest/gradebook.html", encoded=base64.b64encode(content).decode(), notices=notices)


@blueprint.get("/feedback.zip")
def feedback() -> Response:
    _outcome()
    return download(
        services.on_demand.call(TEACHER, partial(feedback_archive, contest.folder.final_results)), "feedback.zip"
    )


def _outcome() -> Outcome:
    outcome = services.final.outcome
    if outcome is None:
        raise NotFound(_("The final has not been run yet."))
    return outcome


def _shown_name(row: Placing) -> str:
    return contest.class_list.title(row.bot) if request.args.get("names") else row.alias
