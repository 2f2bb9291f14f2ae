"""The teacher's pages for the personal codes, and the slips that carry them."""

from flask import current_app, flash, redirect, render_template, request, url_for
from werkzeug import Response

from arena.contest.class_list import NO_KEY
from arena.contest.codes import TEACHER
from arena.site.contest.access import contest, keep_signed_in, open_to
from arena.site.contest.class_list import listed
from arena.site.server import is_own_machine
from arena.text.language import _
from arena.text.wording import one_line

_LONGEST_ADDRESS = 200

blueprint = open_to("codes", "teacher", url_prefix="/teacher/class")


@blueprint.get("/code")
@blueprint.get("/code/replace", endpoint="ask", defaults={"is_asking": True})
def show(is_asking: bool = False) -> str:
    person = _person()
    pupil = contest.class_list.by_key.get(person)
    return render_template("contest/code.html", code=contest.codes.of(person), pupil=pupil, is_asking=is_asking)


@blueprint.post("/new-code")
def replace() -> Response:
    person = _person()
    contest.replace_code(person)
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
    return listed(request.args.get("pupil", NO_KEY, type=int)).key if "pupil" in request.args else TEACHER
