"""A table that the teacher uploads. It travels inside each page that asks about it, so the server keeps no copy."""

import base64
from typing import NamedTuple

from flask import render_template, request
from werkzeug.exceptions import BadRequest, RequestEntityTooLarge

from arena.text.language import _
from arena.text.wording import one_line

LARGEST_TABLE_MB = 3  # in base64 it must fit into a form


class TableFile(NamedTuple):
    name: str
    content: bytes

    @property
    def encoded(self) -> str:
        return base64.b64encode(self.content).decode()


def sent_table(field: str) -> TableFile | None:
    """The file that was chosen in this field, or else the one that the page carried."""
    if upload := request.files.get(field):
        return to_carry(one_line(upload.filename or ""), upload.read())
    if "carried" not in request.form:
        return None
    try:
        return to_carry(one_line(request.form["carried_name"]), base64.b64decode(request.form["carried"]))
    except ValueError:
        raise BadRequest from None


def to_carry(name: str, content: bytes) -> TableFile:
    if len(content) > LARGEST_TABLE_MB * 2**20:
        raise RequestEntityTooLarge
    return TableFile(name, content)


def too_large_for_a_table(_error: RequestEntityTooLarge) -> tuple[str, int]:
    message = _("This is past the limit of {size} MB for a table. Leave out what is not needed.", size=LARGEST_TABLE_MB)
    return render_template("error.html", message=message), 413
