"""The teacher's pages for the final: running it, the projector, and the downloads."""

import math
import time
from functools import partial

from flask import redirect, render_template, request, url_for
from werkzeug import Response
from werkzeug.exceptions import BadRequest, NotFound

from arena.contest.finals import Final
from arena.contest.results import feedback_archive, grades_file, meeting
from arena.contest.runs import Placing
from arena.site.contest.access import contest, in_a_child, open_to, services
from arena.site.contest.version_pages import download
from arena.text.language import _

# The report is one file, whose scripts and styles are inside it. It gets no cookies, and can send nothing.
_REPORT_POLICY = (
    "default-src 'self'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; connect-src 'none'; "
    "sandbox allow-scripts"
)

blueprint = open_to("final", "teacher", url_prefix="/teacher/final")


@blueprint.get("/")
def show() -> str:
    entrants = contest.entrants.all()
    taking_part = [entrant for entrant in entrants.values() if entrant.is_listed and not entrant.excluded]
    progress = services.finals.progress()
    return render_template(
        "contest/final.html",
        finals=services.finals,
        final=chosen_final() if services.finals.shown else None,
        progress=progress,
        minutes_left=math.ceil(progress.seconds_left / 60) if progress else None,
        entrants=entrants,
        still_open=[entrant for entrant in taking_part if contest.is_open_to(entrant)],
        deadline=contest.database.setting("deadline"),
        now=time.time(),
    )


@blueprint.post("/run")
def run() -> Response:
    services.finals.start()
    return redirect(url_for(".show"))


@blueprint.post("/stop")
def stop() -> Response:
    services.finals.stop()
    return redirect(url_for(".show"))


@blueprint.post("/reveal")
def reveal() -> Response:
    is_revealed = request.form["revealed"] == "yes"
    if is_revealed and services.finals.shown and chosen_final() != services.finals.shown:
        raise BadRequest(_("A newer final has finished since this page was opened. Look at it before you reveal it."))
    services.finals.reveal(is_revealed)
    return redirect(url_for(".show"))


@blueprint.get("/projector")
def projector() -> str:
    return render_template("contest/projector.html", final=chosen_final(), shown_name=_shown_name)


@blueprint.get("/game")
def game() -> str:
    """It may be on the projector before the places are, so it lists the bots by name and shows no rank."""
    final = chosen_final()
    if not final.rule_sets:
        raise NotFound(_("No matches were played: every rule set has 'games: 0'."))
    rows = sorted(final.table.rows, key=_shown_name)
    one, other = _chosen_pair(final, rows)
    rules_name = request.args.get("rules", "")
    if rules_name not in final.rule_sets:
        rules_name = final.rule_sets[0]
    number = request.args.get("number", 0, type=int)
    names = {row.bot: _shown_name(row) for row in (one, other)}
    folder = services.finals.results_of(final)
    shared = {"final": final.number, "names": request.args.get("names")}
    return render_template(
        "contest/game.html",
        final=final,
        names=list(map(_shown_name, rows)),
        shared=shared,
        chosen={"a": rows.index(one), "b": rows.index(other), "rules": rules_name},
        number=number,
        meeting=in_a_child(partial(meeting, folder, one.bot, other.bot, names, rules_name, number)),
    )


@blueprint.get("/report")
def report() -> Response:
    path = services.finals.results_of(chosen_final()) / "report.html"
    if not path.is_file():
        raise NotFound(_("{path} is missing. Put your copy of it back.", path=path))
    return Response(path.read_bytes(), mimetype="text/html", headers={"Content-Security-Policy": _REPORT_POLICY})


@blueprint.get("/grades.<any(csv, xlsx):kind>")
def grades(kind: str) -> Response:
    content = in_a_child(partial(grades_file, services.finals.results_of(graded_final()), kind))
    return download(content, f"grades.{kind}")


@blueprint.get("/feedback.zip")
def feedback() -> Response:
    return download(in_a_child(partial(feedback_archive, services.finals.results_of(chosen_final()))), "feedback.zip")


def chosen_final() -> Final:
    """The one that the request's `final` numbers, or else the latest."""
    finished = services.finals.finished
    number = request.args.get("final", len(finished), type=int)
    if not 1 <= number <= len(finished):
        raise NotFound(_("The final has not been run yet."))
    return finished[number - 1]


def graded_final() -> Final:
    """As `chosen_final`, but the request may also number the one that has only its scores."""
    scored = services.finals.scored
    return scored if scored and request.args.get("final", type=int) == scored.number else chosen_final()


def _chosen_pair(final: Final, by_name: list[Placing]) -> list[Placing]:
    """`a` and `b` count by name, and `one` and `other` by place. `from` is the best rank that the class has seen."""
    by_place = final.table.rows
    if "one" in request.args or "other" in request.args:
        rows, numbers = by_place, [request.args.get("one", 0, type=int), request.args.get("other", 1, type=int)]
    else:
        rows, numbers = by_name, [request.args.get("a", 0, type=int), request.args.get("b", 1, type=int)]
    if not set(numbers) <= set(range(len(rows))):
        raise NotFound
    best_seen = request.args.get("from", len(rows) + 1, type=int)
    seen = [row for row in by_place if row.rank >= best_seen]
    return seen[:2] if len(seen) >= 2 else [rows[number] for number in numbers]


def _shown_name(row: Placing) -> str:
    return row.title if request.args.get("names") else row.alias
