"""The API for pupils who use their own editor. It goes by the code in the request's header, and never by a cookie."""

from typing import Any

from flask import Blueprint, g, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import BadRequest, Forbidden, HTTPException

from arena.contest.class_list import Pupil
from arena.contest.versions import Version
from arena.errors import ArenaError
from arena.reports.feedback.content import Feedback
from arena.site.contest.access import admit_by_code, contest, current_pupil, read_form, status_of
from arena.site.contest.everyone import visible_ladder
from arena.site.contest.pupil import hand_in
from arena.site.contest.version_pages import known_parts
from arena.text.language import _, retold

blueprint = Blueprint("api", __name__, url_prefix="/api")


@blueprint.before_request
def _check_code() -> None:
    scheme, _space, code = request.headers.get("Authorization", "").partition(" ")
    admit_by_code(code if scheme.lower() == "bearer" else "")


@blueprint.errorhandler(HTTPException)
def _http_error(error: HTTPException) -> ResponseReturnValue:
    headers = {name: value for name, value in error.get_headers() if name != "Content-Type"}
    if error.code == 401:
        headers["WWW-Authenticate"] = "Bearer"
    return {"error": error.description}, error.code or 500, headers


@blueprint.errorhandler(ArenaError)
def _refusal(error: ArenaError) -> ResponseReturnValue:
    return {"error": error.text}, status_of(error)


@blueprint.post("/entries")
def add_entry() -> ResponseReturnValue:
    pupil = _pupil()
    read_form()
    files = request.files.getlist("file")
    if len(files) != 1:
        raise BadRequest(_("Send one file or zip, as the multipart field 'file'."))
    return {"version": hand_in(pupil, files[0].filename or "", files[0].read())}, 201


@blueprint.get("/entries")
def entries() -> list[dict[str, Any]]:
    entrant = _pupil().entrant
    entry = contest.versions.current().get(entrant)
    return [
        {
            "version": version.number,
            "score": version.score,
            "problem": _problem(version),
            "marked": bool(version.is_marked),
            "is_entry": entry is not None and version.number == entry.number,
        }
        for version in reversed(contest.versions.of(entrant))
    ]


@blueprint.get("/ladder")
def ladder() -> list[dict[str, Any]]:
    table = visible_ladder()
    if table is None:
        raise Forbidden(_("The teacher has hidden the ladder for now."))
    return [{"alias": row.alias, "rank": row.rank, "score": row.score, "win_rate": row.win_rate} for row in table.rows]


def _pupil() -> Pupil:
    if g.role != "pupil":
        raise Forbidden(_("The teacher's code has no entries. Use a pupil's code."))
    return current_pupil()


def _problem(version: Version) -> str | None:
    if fault := contest.queue.fault_of(version):
        return retold(fault)
    problem = Feedback(known_parts(version), contest.practice.rule_sets).first_problem
    return str(problem) if problem else None
