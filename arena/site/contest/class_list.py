"""The teacher's pages for the class list and the codes."""

from urllib.parse import urlsplit

from flask import flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response
from werkzeug.exceptions import NotFound

from arena.contest.class_list import Pupil, read_class_list, roster_bytes
from arena.contest.codes import TEACHER, TEACHER_ID
from arena.errors import ArenaError
from arena.site.contest.access import contest, keep_signed_in, open_to
from arena.text.language import _, plural
from arena.text.wording import one_line

_OWN_MACHINE = ("localhost", "127.0.0.1", "::1")

blueprint = open_to("class_list", "teacher", url_prefix="/teacher/class")


@blueprint.get("/")
def show() -> str:
    return _page()


@blueprint.post("/")
def replace() -> ResponseReturnValue:
    pasted = request.form.get("pasted", "")
    try:
        if upload := request.files.get("file"):
            pupils = read_class_list(upload.read(), one_line(upload.filename or ""), contest.practice)
        else:
            pupils = read_class_list(pasted.encode(), _("The pasted list"), contest.practice)
        dropped = contest.set_class_list(pupils).removed
    except ArenaError as error:
        return _page(pasted=pasted, refusal=error.text), 400
    flash(plural("The class has {count} pupil.", "The class has {count} pupils.", count=len(pupils)), "good")
    if dropped:
        names = [pupil.name[:40] for pupil in dropped]
        flash(
            _(
                "No longer on the list: {names:and 5}. Their codes and versions return if you add them again.",
                names=names,
            ),
            "warn",
        )
    return redirect(url_for(".show"))


@blueprint.post("/add")
def add() -> ResponseReturnValue:
    pupil_id, name, team = (one_line(request.form.get(field, "")) for field in ("id", "name", "team"))
    pupil = Pupil(pupil_id, name, team)
    try:
        if not pupil.id or not pupil.name:
            raise ArenaError(_("A pupil needs an id and a name."))
        if pupil.id in contest.class_list.pupils:
            raise ArenaError(_("The id '{id}' is taken.", id=pupil.id))
        contest.set_class_list([*contest.class_list.pupils.values(), pupil])
    except ArenaError as error:
        return _page(added=pupil, refusal=error.text), 400
    flash(_("{name} is on the list.", name=pupil.name[:100]), "good")
    return redirect(url_for(".show"))


@blueprint.post("/new-code")
def replace_code() -> Response:
    person = request.form["id"]
    if person != TEACHER_ID and person not in contest.class_list.pupils:
        raise NotFound
    contest.replace_code(TEACHER if person == TEACHER_ID else contest.class_list.pupils[person].key)
    keep_signed_in()
    flash(_("There is a new code for {id}, and the old one no longer works.", id=person), "good")
    return redirect(url_for(".show"))


@blueprint.get("/slips")
def slips() -> str:
    address = request.args.get("address") or request.url_root
    wanted = request.args.get("id")
    return render_template(
        "contest/slips.html",
        pupils=[pupil for pupil in contest.class_list.pupils.values() if wanted in (None, pupil.id)],
        address=address,
        is_local="address" not in request.args and urlsplit(request.url_root).hostname in _OWN_MACHINE,
    )


def _page(pasted: str | None = None, added: Pupil | None = None, refusal: str = "") -> str:
    pupils = list(contest.class_list.pupils.values())
    if pasted is None:
        pasted = roster_bytes(pupils).decode("utf-8-sig") if pupils else ""
    return render_template("contest/class_list.html", pupils=pupils, pasted=pasted, added=added, refusal=refusal)
