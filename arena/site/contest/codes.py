"""The teacher's pages for the personal codes, and the slips that carry them."""

from flask import current_app, flash, redirect, render_template, request, url_for
from werkzeug import Response
from werkzeug.exceptions import NotFound

from arena.contest.codes import TEACHER
from arena.site.contest.access import contest, keep_signed_in, open_to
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
    person = _person()
    contest.enrolment.replace_code(person)
    keep_signed_in()
    flash(_("There is a new code, and the old one no longer works."), "good")
    return redirect(url_for(".show", pupil=None if person == TEACHER else person))


@blueprint.get("/slips")
def slips() -> str:
    person = _person()
    known = [request.url_root, *current_app.config.get("ADDRESSES", ())]
    reachable = list(dict.fromkeys(address for address in known if not is_own_machine(address)))
    address = request.args.get("address") or contest.database.setting("slips_address") or (reachable or known)[0]
    return render_template(
        "contest/slips.html",
        pupils=[pupil for pupil in contest.class_list.pupils.values() if person in (TEACHER, pupil.key)],
        address=address,
        reachable=reachable,
        is_local=is_own_machine(address),
    )


@blueprint.post("/slips")
def remember_address() -> Response:
    contest.database.set(slips_address=one_line(request.form.get("address", ""))[:_LONGEST_ADDRESS])
    return redirect(url_for(".slips", pupil=request.args.get("pupil")))


def _person() -> int:
    """The pupil whose key is in the address, or else the teacher."""
    if "pupil" not in request.args:
        return TEACHER
    key = request.args.get("pupil", type=int)
    if key is None or key not in contest.class_list.by_key:
        raise NotFound(_("This pupil is no longer on the class list."))
    return key


def _code_page(is_asking: bool) -> str:
    person = _person()
    pupil = contest.class_list.by_key.get(person)
    return render_template("contest/code.html", code=contest.codes.of(person), pupil=pupil, is_asking=is_asking)
