"""A pupil's own pages: the editor, handing in, and the versions."""

from contextlib import suppress
from pathlib import PurePath

from flask import flash, redirect, render_template, request, url_for
from werkzeug import Response
from werkzeug.exceptions import BadRequest, TooManyRequests

from arena.contest import materials
from arena.contest.class_list import Pupil
from arena.contest.database import NotSaved
from arena.contest.drafts import LONGEST_DRAFT
from arena.contest.services import MOST_UPLOADS
from arena.contest.sources import sources_of
from arena.contest.versions import LARGEST_UPLOAD_MB, MOST_KEPT_MB, MOST_VERSIONS
from arena.site.contest import version_pages
from arena.site.contest.access import contest, current_pupil, open_to, services, too_large
from arena.text.language import _

blueprint = open_to("pupil", "pupil")


@blueprint.get("/write")
def write() -> str:
    pupil = current_pupil()
    starters = materials.starters(contest.folder)
    drafts = contest.drafts.of(pupil.key)
    name = next(name for name in (request.args.get("file"), *drafts, *starters) if name in starters)
    versions = contest.versions.of(pupil.entrant)
    return render_template(
        "contest/write.html",
        file_name=name,
        kinds={each: materials.KINDS[PurePath(each).suffix] for each in starters},
        starter=starters[name],
        source=drafts.get(name, starters[name]),
        entrant=contest.entrants.get(pupil.entrant),
        result=version_pages.result_of(versions[0]) if versions else None,
        largest_mb=LARGEST_UPLOAD_MB,
    )


@blueprint.post("/draft")
def save_draft() -> tuple[str, int]:
    if not _keep_draft(request.form["file_name"], request.form["source"]):
        raise BadRequest(_("This is too long for the editor. Upload it as a file."))
    return "", 204


@blueprint.post("/submit")
def submit() -> Response:
    if upload := request.files.get("file"):
        hand_in(current_pupil(), upload.filename or "", upload.read())
    else:
        name = request.form.get("file_name", "")
        source = request.form.get("source", "").replace("\r\n", "\n")
        hand_in(current_pupil(), name, source.encode())
        with suppress(NotSaved):  # the version is saved, and that must not be denied
            _keep_draft(name, source)
    return redirect(url_for(".write"))


@blueprint.get("/versions")
def versions() -> str:
    entrant = current_pupil().entrant
    return render_template(
        "contest/versions.html",
        entrant=contest.entrants.get(entrant),
        history=version_pages.history(entrant),
        entry=contest.versions.current().get(entrant),
        most_versions=MOST_VERSIONS,
        most_mb=MOST_KEPT_MB,
    )


@blueprint.get("/versions/<int:number>")
def version(number: int) -> str:
    return version_pages.version_page(current_pupil().entrant, number)


@blueprint.get("/versions/<int:number>/file")
def version_file(number: int) -> Response:
    return version_pages.version_file(current_pupil().entrant, number)


@blueprint.post("/versions/<int:number>/edit")
def edit(number: int) -> Response:
    upload = contest.versions.upload(version_pages.find_version(current_pupil().entrant, number))
    name = materials.starter_like(contest.folder, upload.file_name)
    lines = sources_of(upload, contest.practice.encoding)[0].lines if name else None
    if not name or not lines or not _keep_draft(name, "\n".join([*lines, ""])):
        raise BadRequest(_("The editor cannot open this version. Download it instead."))
    return redirect(url_for(".write", file=name))


@blueprint.post("/choose")
def choose() -> Response:
    number = request.form.get("version", type=int)
    contest.choose(current_pupil().entrant, number)
    if number is None:
        flash(_("Your latest version is always your entry."), "good")
    else:
        flash(_("Version {number} is your entry, until you choose another.", number=number), "good")
    return redirect(url_for(".versions"))


def hand_in(pupil: Pupil, file_name: str, content: bytes) -> int:
    if len(content) > LARGEST_UPLOAD_MB * 2**20:
        raise too_large()
    contest.check_open(pupil.entrant)
    if seconds := services.uploads.count(pupil.entrant):
        raise TooManyRequests(
            _(
                "That is past the limit of {most} versions in ten minutes. Seconds to wait: {seconds}.",
                most=MOST_UPLOADS,
                seconds=seconds,
            ),
            retry_after=seconds,
        )
    return contest.hand_in(pupil.entrant, pupil.key, file_name, content)


def _keep_draft(file_name: str, source: str) -> bool:
    """There is one draft for each starter."""
    if file_name not in materials.starters(contest.folder) or len(source) > LONGEST_DRAFT:
        return False
    contest.drafts.save(current_pupil().key, file_name, source.replace("\r\n", "\n"))
    return True
