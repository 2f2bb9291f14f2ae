"""The teacher's pages for the final: running it, the projector, and the downloads."""

import math
import re
import time
from contextlib import suppress
from functools import partial

from flask import flash, redirect, render_template, request, url_for
from werkzeug import Response
from werkzeug.exceptions import NotFound

from arena.contest.final_folder import Final
from arena.contest.folder import missing
from arena.contest.regrading import EXCLUDE, choices_for
from arena.contest.results import feedback_archive, grades_file, meeting
from arena.contest.runs import Placing
from arena.errors import ArenaError
from arena.site.contest.access import contest, in_a_child, open_to, services
from arena.site.contest.version_pages import download
from arena.text.language import _
from arena.text.wording import one_line

# The report is one file, whose scripts and styles are inside it. It gets no cookies, and can send nothing.
_REPORT_POLICY = (
    "default-src 'self'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; connect-src 'none'; "
    "sandbox allow-scripts"
)

_LONGEST_NAME = 60

blueprint = open_to("final", "teacher", url_prefix="/teacher/final")


@blueprint.get("/")
def show() -> str:
    finals, kept = services.finals, services.finals.kept.all()
    taking_part = [entrant for entrant in contest.entrants.all().values() if entrant.is_listed and not entrant.excluded]
    final = kept[-1] if kept else None
    if "final" in request.args:
        final = finals.kept.get(request.args.get("final", 0, type=int)) or final
    progress = finals.progress()
    return render_template(
        "contest/final.html",
        finals=finals,
        kept=kept,
        final=final,
        progress=progress,
        minutes_left=math.ceil(progress.seconds_left / 60) if progress else None,
        still_open=[entrant for entrant in taking_part if entrant.is_open],
        deadline=contest.database.setting("deadline"),
        now=time.time(),
    )


@blueprint.post("/run")
def run() -> Response:
    had_shown_secrets = services.finals.secrets_are_out()
    services.finals.start(_typed_name())
    if had_shown_secrets:
        flash(_("This final has new secret rule sets and starts."), "good")
    return redirect(url_for(".show"))


@blueprint.post("/stop")
def stop() -> Response:
    services.finals.stop()
    return redirect(url_for(".show"))


@blueprint.post("/resume")
def resume() -> Response:
    number = request.args.get("final", 0, type=int)
    services.finals.resume(number)
    return redirect(url_for(".show", final=number))


@blueprint.post("/name")
def rename() -> Response:
    final = graded_final()
    services.finals.kept.change(final.number, name=_typed_name())
    return redirect(url_for(".show", final=final.number))


@blueprint.post("/reveal")
def reveal() -> Response:
    final, is_revealed = finished_final(), request.form["revealed"] == "yes"
    services.finals.kept.change(final.number, is_revealed=is_revealed, was_shown=final.was_shown or is_revealed)
    return redirect(url_for(".show", final=final.number))


@blueprint.get("/again")
def pick_entries() -> str:
    final = graded_final()
    return render_template("contest/regrade.html", final=final, choices=choices_for(contest, final), exclude=EXCLUDE)


@blueprint.post("/again")
def grade_again() -> Response:
    picks = {field: pick for field, pick in request.form.items() if field.startswith("pupil-") and pick}
    services.finals.grade_again(graded_final(), picks, _typed_name())
    return redirect(url_for(".show"))


@blueprint.get("/projector")
def projector() -> str:
    return render_template("contest/projector.html", final=finished_final(), shown_name=_shown_name)


@blueprint.get("/game")
def game() -> str:
    """This page may be on the projector before the places are, so it lists the bots by name and shows no rank."""
    final = finished_final()
    if not final.rule_sets:
        raise NotFound(_("No matches were played: every rule set has 'games: 0'."))
    names = {row.bot: _shown_name(row) for row in sorted(final.table.rows, key=_shown_name)}
    by_name = list(names)
    rules_name = request.args.get("rules", "")
    if rules_name not in final.rule_sets:
        rules_name = final.rule_sets[0]
    number = request.args.get("number", 0, type=int)
    folder = services.finals.kept.store_of(final)
    _note_as_shown(final)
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
    path = services.finals.kept.store_of(finished_final()) / "report.html"
    if not path.is_file():
        raise NotFound(missing(path).text)
    return Response(path.read_bytes(), mimetype="text/html", headers={"Content-Security-Policy": _REPORT_POLICY})


@blueprint.get("/grades.<any(csv, xlsx):kind>")
def grades(kind: str) -> Response:
    final = graded_final()
    content = in_a_child(partial(grades_file, services.finals.kept.store_of(final), kind))
    return download(content, download_name(final, f"grades.{kind}"))


@blueprint.get("/feedback.zip")
def feedback() -> Response:
    final = finished_final()
    content = in_a_child(partial(feedback_archive, services.finals.kept.store_of(final)))
    _note_as_shown(final)
    return download(content, download_name(final, "feedback.zip"))


def graded_final() -> Final:
    """The final that the request's `final` numbers, or else the one that is shown."""
    finals = services.finals
    final = finals.kept.get(request.args.get("final", 0, type=int)) if "final" in request.args else finals.shown
    if not final or not finals.kept.has_grades(final):
        raise NotFound(_("The final has not been run yet."))
    return final


def finished_final() -> Final:
    final = graded_final()
    if not final.finished:
        raise NotFound(_("The matches of this final have not ended."))
    return final


def download_name(final: Final, name: str) -> str:
    """Name a download after its final, as in `final-2-Week-1-grades.csv`."""
    return "-".join(["final", str(final.number), *re.findall(r"\w+", final.name), name])


def _typed_name() -> str:
    return one_line(request.form.get("name", ""))[:_LONGEST_NAME]


def _note_as_shown(final: Final) -> None:
    """Record that pupils may know the rule sets, which a game on the projector or the feedback gives away."""
    with suppress(ArenaError):  # a full disk must not keep them from the teacher
        services.finals.kept.change(final.number, was_shown=True)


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
    seen = [row.bot for row in final.table.rows if (row.rank or math.inf) >= best_seen]
    return list(dict.fromkeys(seen + by_name))


def _shown_name(row: Placing) -> str:
    return row.title if request.args.get("names") else row.alias
