"""The teacher's pages for the personal codes, and the slips that carry them."""

from flask import current_app, flash, redirect, render_template, request, url_for
from werkzeug import Response
from werkzeug.exceptions import Conflict, NotFound

from arena.contest.codes import TEACHER, TEACHER_ID
from arena.site.contest.access import contest, keep_signed_in, open_to
from arena.site.contest.class_list import Outdated, refuse_if_outdated
from arena.site.server import is_own_machine
from arena.text.language import _
from arena.text.wording import one_line

_LONGEST_ADDRESS = 200

blueprint = open_to("codes", "teacher", url_prefix="/teacher/class")


@blueprint.get("/code")
def show() -> str:
    return _code_page(is_asking=False)


@blueprint.get("/code/replace")
def ask() -> str:
    return _code_page(is_asking=True)


@blueprint.post("/new-code")
def replace() -> Response:
    person_id = request.form["id"]
    try:
        refuse_if_outdated()  # the id may be another pupil's by now
    except Outdated as error:
        raise Conflict(error.text) from None
    contest.enrolment.replace_code(_person(person_id))
    keep_signed_in()
    flash(_("There is a new code for {id}, and the old one no longer works.", id=person_id), "good")
    return redirect(url_for(".show", id=person_id))


@blueprint.get("/slips")
def slips() -> str:
    wanted = request.args.get("id")
    known = [request.url_root, *current_app.config.get("ADDRESSES", ())]
    reachable = list(dict.fromkeys(address for address in known if not is_own_machine(address)))
    address = request.args.get("address") or contest.database.setting("slips_address") or (reachable or known)[0]
    return render_template(
        "contest/slips.html",
        pupils=[pupil for pupil in contest.class_list.pupils.values() if wanted in (None, pupil.id)],
        address=address,
        reachable=reachable,
        is_local=is_own_machine(address),
    )


@blueprint.post("/slips")
def remember_address() -> Response:
    contest.database.set(slips_address=one_line(request.form.get("address", ""))[:_LONGEST_ADDRESS])
    return redirect(url_for(".slips", id=request.args.get("id")))


def _person(person_id: str) -> int:
    if person_id == TEACHER_ID:
        return TEACHER
    if person_id not in contest.class_list.pupils:
        raise NotFound(_("This pupil is no longer on the class list."))
    return contest.class_list.pupils[person_id].key


def _code_page(is_asking: bool) -> str:
    person_id = request.args.get("id", TEACHER_ID)
    return render_template(
        "contest/code.html",
        id=person_id,
        code=contest.codes.of(_person(person_id)),
        pupil=contest.class_list.pupils.get(person_id),
        is_asking=is_asking,
    )
