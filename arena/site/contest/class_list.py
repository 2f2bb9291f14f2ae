"""The teacher's pages for the class list. Each form names the list that it was made from, by its `digest`."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from flask import flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response
from werkzeug.exceptions import BadRequest, NotFound, RequestEntityTooLarge

from arena.contest.class_list import NO_KEY, ClassList, Pupil, pupils_of, roster_bytes
from arena.contest.contest import Outdated
from arena.contest.identities import Rulings
from arena.entries.roster.class_list import Roster, understand_roster
from arena.entries.roster.columns import Role, name_students
from arena.entries.roster.sheets import is_workbook
from arena.errors import ArenaError
from arena.site.contest.access import contest, in_a_child, open_to, status_of
from arena.site.contest.tables import TableFile, sent_table, to_carry, too_large_for_a_table
from arena.text.language import _, plural
from arena.text.wording import one_line

blueprint = open_to("class_list", "teacher", url_prefix="/teacher/class")
blueprint.register_error_handler(RequestEntityTooLarge, too_large_for_a_table)


def refuse_if_outdated() -> None:
    digest = contest.class_list.digest
    if request.form.get("digest", digest) != digest:
        raise Outdated(
            _("The class list has changed since that page was opened, so nothing was saved. Check, and try again.")
        )


@blueprint.get("/")
def show() -> str:
    return _page()


@blueprint.post("/preview")
def preview() -> ResponseReturnValue:
    """Show a list before it is saved. Save takes only the list that was `shown`, so a changed menu is seen first."""
    table = sent_table("file") or to_carry(_("The pasted list"), request.form.get("pasted", "").encode())
    try:
        roster = _understood(table)
    except ArenaError as error:
        return _page(pasted=request.form.get("pasted"), refusal=error.text), 400
    if not any(column.title or column.examples for column in roster.columns):
        return _page(refusal=_("This is empty. Paste the class, or choose the file that holds it.")), 400
    changes, shown, errors, status = None, "", roster.errors, 200
    try:
        if not errors:
            pupils = pupils_of(roster.students, contest.practice)
            changes = contest.changes_by(pupils, _rulings())
            shown = ClassList(changes.pupils).digest
        refuse_if_outdated()
        if changes and not changes.undecided and request.form.get("shown") == shown:
            return _save_list(changes.pupils)
    except ArenaError as error:
        errors, status = (error.text, *errors), status_of(error)
    if roster.errors and not name_students([column.role for column in roster.columns]):
        errors = (_("Use the menus to say which columns hold the ids and the names."),)
    context = {"table": table, "roster": roster, "changes": changes, "shown": shown, "errors": errors}
    pasted = None if request.files.get("file") else request.form.get("pasted")
    return render_template("contest/class_preview.html", **context, pasted=pasted), status


@blueprint.post("/add")
def add() -> ResponseReturnValue:
    pupil = _typed(Pupil("", ""))
    try:
        with contest.lock:
            contest.set_class_list(_list_with(pupil))
    except ArenaError as error:
        return _page(added=pupil, refusal=error.text), 400
    flash(_("{name} is on the list.", name=pupil.name[:100]), "good")
    return redirect(url_for(".show"))


@blueprint.get("/pupils/<int:key>")
def pupil(key: int) -> str:
    return _pupil_page(listed(key))


@blueprint.post("/pupils/<int:key>")
def edit(key: int) -> ResponseReturnValue:
    typed = _typed(listed(key))
    try:
        return _save_or_ask(_list_with(typed))
    except ArenaError as error:
        return _pupil_page(typed, error.text), status_of(error)


@blueprint.post("/pupils/<int:key>/team")
def rename_team(key: int) -> ResponseReturnValue:
    member, name = listed(key), one_line(request.form.get("team", ""))
    pupils = contest.class_list.pupils.values()
    try:
        return _save_or_ask([replace(each, team=name) if each.entrant == member.entrant else each for each in pupils])
    except ArenaError as error:
        return _pupil_page(member, error.text), status_of(error)


@blueprint.post("/pupils/<int:key>/removal")
def remove(key: int) -> ResponseReturnValue:
    leaver = listed(key)
    try:
        if len(contest.class_list.pupils) == 1:
            raise ArenaError(_("A class needs at least one pupil. Edit this one, or add another first."))
        return _save_or_ask([each for each in contest.class_list.pupils.values() if each != leaver])
    except ArenaError as error:
        return _page(refusal=error.text), status_of(error)


def _rulings() -> Rulings:
    """Each of these fields is named after a row's id and name, with a tab between them."""
    fields = (re.fullmatch("who-(.*)\t(.*)", field) for field in request.form)
    return {(field[1], field[2]): request.form.get(field[0], NO_KEY, type=int) for field in fields if field}


def _understood(table: TableFile) -> Roster:
    """Read the table as the menus over the columns say, once they have been shown."""
    try:
        roles = [Role(value) for value in request.form.getlist("role")]
    except ValueError:
        raise BadRequest from None
    has_header = "has_header" in request.form if roles else None
    job = partial(
        understand_roster, table.content, str(table.name), contest.practice.encoding, roles or None, has_header
    )
    return in_a_child(job) if is_workbook(table.content) else job()


def listed(key: int) -> Pupil:
    if key not in contest.class_list.by_key:
        raise NotFound(_("This pupil is no longer on the class list."))
    return contest.class_list.by_key[key]


def _typed(pupil: Pupil) -> Pupil:
    pupil_id, name, team = (one_line(request.form.get(field, "")) for field in ("id", "name", "team"))
    return replace(pupil, id=pupil_id, name=name, team=team)


def _list_with(pupil: Pupil) -> list[Pupil]:
    """The list with this pupil in their own place, or at the end if they are new."""
    if not pupil.id or not pupil.name:
        raise ArenaError(_("A pupil needs an id and a name."))
    if contest.class_list.pupils.get(pupil.id, pupil).key != pupil.key:
        raise ArenaError(_("The id '{id}' is taken.", id=pupil.id))
    return list((contest.class_list.by_key | {pupil.key: pupil}).values())


def _save_or_ask(pupils: Sequence[Pupil]) -> ResponseReturnValue:
    """A correction is saved at once. Whatever parts a pupil from their entry is shown first."""
    with contest.lock:
        refuse_if_outdated()
        changes = contest.changes_by(pupils)
        moves_a_pupil = any(before.entrant != after.entrant for before, after in changes.changed)
        if (changes.removed or moves_a_pupil) and "confirmed" not in request.form:
            return render_template("contest/class_confirm.html", changes=changes)
        return _save_list(pupils)


def _save_list(pupils: Sequence[Pupil]) -> Response:
    with contest.lock:
        refuse_if_outdated()
        changes = contest.set_class_list(pupils)
    flash(plural("The class has {count} pupil.", "The class has {count} pupils.", count=len(changes.pupils)), "good")
    if changes.removed:
        message = _(
            "No longer on the list: {names:and 5}. Their codes and versions return if you add them again.",
            names=[pupil.name[:40] for pupil in changes.removed],
        )
        flash(message, "warn")
    return redirect(url_for(".show"))


def _page(pasted: str | None = None, added: Pupil | None = None, refusal: str = "") -> str:
    pupils = list(contest.class_list.pupils.values())
    if pasted is None:
        pasted = roster_bytes(pupils).decode("utf-8-sig") if pupils else ""
    return render_template("contest/class_list.html", pupils=pupils, pasted=pasted, added=added, refusal=refusal)


def _pupil_page(typed: Pupil, refusal: str = "") -> str:
    return render_template("contest/class_pupil.html", pupil=listed(typed.key), typed=typed, refusal=refusal)
