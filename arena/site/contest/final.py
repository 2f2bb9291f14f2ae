"""The teacher's pages for the final: running it, the projector, and the downloads."""

import math
import time
from functools import partial

from flask import flash, redirect, render_template, request, url_for
from werkzeug import Response
from werkzeug.exceptions import BadRequest, NotFound

from arena.contest import setup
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
        still_open=[entrant for entrant in taking_part if contest.deadlines.is_open_to(entrant)],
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


@blueprint.post("/secrets")
def draw_secrets() -> Response:
    if services.finals.secrets_are_out():  # and not a second time, from another tab
        old = setup.Configs.read(contest.folder)
        setup.save_configs(contest, old.with_new_secrets(), old.digest, setup.are_untouched(contest, old))
        flash(_("The next final has new secret rule sets."), "good")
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
    names = {row.bot: _shown_name(row) for row in sorted(final.table.rows, key=_shown_name)}
    by_name = list(names)
    rules_name = request.args.get("rules", "")
    if rules_name not in final.rule_sets:
        rules_name = final.rule_sets[0]
    number = request.args.get("number", 0, type=int)
    folder = services.finals.results_of(final)
    found = in_a_child(partial(meeting, folder, _wanted_bots(final, by_name), names, rules_name, number))
    shared = {"final": final.number, "names": request.args.get("names")}
    return render_template(
        "contest/game.html",
        final=final,
        names=names,
        shared=shared,
        chosen={"a": by_name.index(found.pair[0]), "b": by_name.index(found.pair[1]), "rules": rules_name},
        number=number,
        meeting=found,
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


def _wanted_bots(final: Final, by_name: list[str]) -> list[str]:
    """The pair that `a` and `b` count by name.

    With no pair it is all the bots: first those from the rank `from` down, whose places the class has seen.
    """
    if "a" in request.args or "b" in request.args:
        numbers = [request.args.get("a", 0, type=int), request.args.get("b", 1, type=int)]
        if not set(numbers) <= set(range(len(by_name))):
            raise NotFound
        return [by_name[number] for number in numbers]
    best_seen = request.args.get("from", math.inf, type=float)
    seen = [row.bot for row in final.table.rows if row.rank >= best_seen]
    return list(dict.fromkeys(seen + by_name))


def _shown_name(row: Placing) -> str:
    return row.title if request.args.get("names") else row.alias
