"""The teacher's pages that set a contest up, and its backup."""

import tempfile
from datetime import date

from flask import render_template, send_file
from werkzeug import Response

from arena.contest.backup import write_backup
from arena.site.contest.access import contest, open_to

blueprint = open_to("setup", "teacher", url_prefix="/teacher/setup")


@blueprint.get("/")
def show() -> str:
    return render_template("contest/setup.html")


@blueprint.get("/backup.zip")
def backup() -> Response:
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    try:
        write_backup(contest, file)
    except BaseException:
        file.close()
        raise
    file.seek(0)
    return send_file(file, as_attachment=True, download_name=f"{contest.folder.root.name}-{date.today()}.zip")
