"""The teacher's page that fills a course site's gradebook from a final."""

import math
from functools import partial

from flask import render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import BadRequest, RequestEntityTooLarge

from arena.contest.results import gradebook
from arena.entries.roster.students import Student
from arena.errors import ArenaError
from arena.reports.grades.sheets import read_gradebook
from arena.site.contest.access import contest, in_a_child, open_to, services
from arena.site.contest.final import download_name, graded_final
from arena.site.contest.tables import TableFile, sent_table, too_large_for_a_table
from arena.text.language import _

blueprint = open_to("gradebook", "teacher", url_prefix="/teacher/final/gradebook")
blueprint.register_error_handler(RequestEntityTooLarge, too_large_for_a_table)


@blueprint.post("/columns")
def choose_column() -> ResponseReturnValue:
    sheet = _sent_sheet()
    try:
        read_gradebook(sheet.content, sheet.name).check_has_grade_columns()
        return _page(sheet)
    except ArenaError as error:
        return _page(None, refusal=error.text), 400


@blueprint.post("")
def fill() -> ResponseReturnValue:
    sheet, column = _sent_sheet(), request.form.get("column", "")
    book = read_gradebook(sheet.content, sheet.name)
    final = graded_final()
    folder = services.finals.kept.store_of(final)
    pupils = {pupil.id: contest.class_list.relabelled(pupil) for each in final.contestants for pupil in each.pupils}
    today = {old_id: Student(pupil.name, pupil.id) for old_id, pupil in pupils.items()}
    try:
        target = book.column(column)
        own_points = book.points(target)
        points = _typed_points(own_points)
        content, notices = in_a_child(partial(gradebook, folder, sheet.content, sheet.name, column, points, today))
    except ArenaError as error:
        return _page(sheet, refusal=error.text), 400
    filled = TableFile(download_name(final, "gradebook.csv"), content)
    return _page(sheet, filled=filled, notices=notices, column=book.title(target), points=points, own_points=own_points)


def _sent_sheet() -> TableFile:
    sheet = sent_table("sheet")
    if not sheet:
        raise BadRequest(_("Choose the gradebook that you downloaded from the course site."))
    return sheet


def _typed_points(own_points: float | None) -> float:
    """Return the points that were typed, or else those that the sheet states."""
    points = request.form.get("points", type=float) if request.form.get("points") else own_points
    if points is None or not 0 < points < math.inf:
        raise ArenaError(_("The points must be a number above 0."))
    return points


def _page(sheet: TableFile | None, **outcome: object) -> str:
    columns = read_gradebook(sheet.content, sheet.name).grade_columns() if sheet else []
    return render_template("contest/gradebook.html", final=graded_final(), sheet=sheet, columns=columns, **outcome)
