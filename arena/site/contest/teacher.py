"""The teacher's view of the class, and the switches of the contest."""

from collections.abc import Sequence
from datetime import datetime, timedelta, timezone
from functools import partial
from typing import NamedTuple

from flask import flash, redirect, render_template, request, url_for
from werkzeug import Response
from werkzeug.exceptions import BadRequest, NotFound

from arena.contest.codes import TEACHER
from arena.contest.identities import Entrant
from arena.contest.ladder import VISIBILITIES
from arena.contest.marking import alike_uploads
from arena.contest.versions import LARGEST_UPLOAD_MB, Version
from arena.reports.feedback.content import Feedback
from arena.score.levels import class_levels
from arena.site.contest import version_pages
from arena.site.contest.access import contest, in_a_child, open_to, services, too_large
from arena.store.scores import PartScore
from arena.text.language import _

_STUCK_AFTER = 3  # versions in a row that did not beat the best before them
_YEARS = range(2000, 2200)

blueprint = open_to("teacher", "teacher", url_prefix="/teacher")


class Progress(NamedTuple):
    entrant: Entrant
    versions: int
    entry: Version | None
    latest: Version | None
    remark: str  # on the latest version of which something is known
    is_stuck: bool
    parts: Sequence[PartScore]  # of the entry, once it is marked


@blueprint.get("/")
def overview() -> str:
    entrants = contest.entrants.all()
    current = contest.versions.current()
    rows = [_progress(entrants[key], current.get(key)) for key in contest.class_list.members]
    return render_template(
        "contest/overview.html",
        rows=rows,
        handed_in=sum(row.entry is not None for row in rows),
        stuck=sum(row.is_stuck for row in rows),
        levels=class_levels((row.parts for row in rows if row.parts), contest.practice.rule_sets),
        entrants=entrants,
        off_the_list=[entrants[key] for key in current if not entrants[key].is_listed],
        leavers=contest.unexplained_leavers(),
        in_hand=contest.queue.in_hand(),
        waiting=contest.queue.waiting(),
        deadline=contest.database.setting("deadline"),
    )


@blueprint.post("/leavers")
def accept_leavers() -> Response:
    contest.database.set(leavers=[])
    return redirect(url_for(".overview"))


@blueprint.post("/deadline")
def set_deadline() -> Response:
    deadline = _typed_moment()
    contest.set_deadline(deadline)
    flash(_("There is no deadline now.") if deadline is None else _("The deadline is set."), "good")
    return redirect(url_for(".overview"))


@blueprint.post("/ladder")
def set_ladder() -> Response:
    visibility = request.form["visibility"]
    if visibility not in VISIBILITIES:
        raise BadRequest
    services.ladder.set_visibility(visibility)
    return redirect(url_for(".overview"))


@blueprint.get("/look-alikes")
def look_alikes() -> str:
    entries = {str(key): version for key, version in contest.entries().items()}
    uploads = {name: contest.versions.upload(version) for name, version in entries.items()}
    alike = in_a_child(partial(alike_uploads, uploads, contest.practice))
    groups = sorted({tuple(sorted([name, *others])) for name, others in alike.items() if others})
    return render_template("contest/look_alikes.html", groups=groups, entries=entries)


@blueprint.get("/entries/<int:key>")
def entrant(key: int) -> str:
    return version_pages.history_page("contest/entrant.html", _find_entrant(key).key)


@blueprint.get("/entries/<int:key>/versions/<int:number>")
def version(key: int, number: int) -> str:
    return version_pages.version_page(_find_entrant(key).key, number)


@blueprint.get("/entries/<int:key>/versions/<int:number>/file")
def version_file(key: int, number: int) -> Response:
    return version_pages.version_file(_find_entrant(key).key, number)


@blueprint.post("/entries/<int:key>/versions")
def hand_in(key: int) -> Response:
    upload = request.files.get("file")
    content = upload.read() if upload else b""
    if len(content) > LARGEST_UPLOAD_MB * 2**20:
        raise too_large()
    number = contest.hand_in(_find_entrant(key).key, TEACHER, (upload and upload.filename) or "", content)
    return redirect(url_for(".version", key=key, number=number))


@blueprint.post("/entries/<int:key>/extension")
def extend(key: int) -> Response:
    extension = _typed_moment()
    contest.change(_find_entrant(key).key, "extension", extension)
    flash(_("There is no extension now.") if extension is None else _("The extension is set."), "good")
    return redirect(url_for(".entrant", key=key))


@blueprint.post("/entries/<int:key>/exclusion")
def exclude(key: int) -> Response:
    contest.change(_find_entrant(key).key, "excluded", request.form["excluded"] == "yes")
    return redirect(url_for(".entrant", key=key))


def _find_entrant(key: int) -> Entrant:
    found = contest.entrants.all().get(key)
    if found is None:
        raise NotFound(_("There is no such entry. Find it on the overview."))
    return found


def _progress(entrant: Entrant, entry: Version | None) -> Progress:
    versions = contest.versions.of(entrant.key)
    parts = next(filter(None, map(version_pages.known_parts, versions)), ())
    feedback = Feedback(parts, contest.practice.rule_sets)
    problem = feedback.first_problem
    scores = [version.score or 0 for version in versions if version.is_marked]
    recent, earlier = scores[:_STUCK_AFTER], scores[_STUCK_AFTER:]
    makes_no_progress = bool(earlier) and max(recent) <= max(earlier) < 100
    is_stuck = problem is not None or makes_no_progress
    remark = _remark(feedback) if problem or scores else ""
    latest = versions[0] if versions else None
    if not (entry and entry.is_marked):
        parts = ()
    elif entry != latest:
        parts = version_pages.known_parts(entry)
    return Progress(entrant, len(versions), entry, latest, remark, is_stuck, parts)


def _remark(feedback: Feedback) -> str:
    """The teacher knows a level's hint, so its title is enough."""
    problem = feedback.first_problem
    if feedback.next_level is None:
        return str(problem) if problem else feedback.advice
    title = feedback.next_level.level.title
    return _("{title}: {problem}", title=title, problem=str(problem)) if problem else title


def _typed_moment() -> float | None:
    """The form's date and time, in the browser's time zone if it gave one, and else in the server's."""
    typed = request.form.get("moment", "").strip()
    if not typed or "clear" in request.form:
        return None
    try:
        moment = datetime.fromisoformat(typed)
    except ValueError:
        moment = None
    if moment is None or moment.year not in _YEARS:
        raise BadRequest(_("'{typed}' is not a date and time. Write it as 2030-05-31 15:30.", typed=typed))
    if moment.tzinfo is None and request.form.get("utc_offset"):
        moment = moment.replace(tzinfo=_typed_zone())
    return moment.timestamp()


def _typed_zone() -> timezone:
    try:
        return timezone(timedelta(minutes=int(request.form["utc_offset"])))
    except (ValueError, OverflowError):
        raise BadRequest from None
