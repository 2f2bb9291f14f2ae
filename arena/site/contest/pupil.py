"""A pupil's own pages: the editor, handing in, and the versions."""

import re
import secrets
import time
from contextlib import suppress

from flask import flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response
from werkzeug.exceptions import BadRequest, TooManyRequests

from arena.contest import materials
from arena.contest.class_list import Pupil
from arena.contest.database import NotSaved
from arena.contest.drafts import LONGEST_DRAFT, MOST_DRAFTS, Draft
from arena.contest.marking import Upload
from arena.contest.services import MOST_UPLOADS
from arena.contest.sources import text_of
from arena.contest.versions import LARGEST_UPLOAD_MB, Version
from arena.entries.source.languages import language_of
from arena.errors import ArenaError
from arena.site.contest import version_pages
from arena.site.contest.access import contest, current_pupil, open_to, services, too_large
from arena.text.language import _

_DOUBLE_CLICK_SECONDS = 3
_SITTING = re.compile("[0-9a-z]{1,32}")

blueprint = open_to("pupil", "pupil")


@blueprint.get("/write")
def write() -> str:
    pupil = current_pupil()
    starters = materials.starters(contest.folder)
    name = _file_in_editor(starters)
    handed_in = contest.versions.of(pupil.entrant)
    own = next((each for each in handed_in if each.sender == pupil.key), None)
    return render_template(
        "contest/write.html",
        file_name=name,
        languages_of={each: language_of(each) for each in starters},
        starter=starters[name],
        draft=contest.drafts.latest(pupil.key, name),
        entrant=contest.entrants.get(pupil.entrant),
        latest=handed_in[0] if handed_in else None,
        result=version_pages.Result(own) if own else None,
        own_text=_as_text(own) if own else None,
        largest_mb=LARGEST_UPLOAD_MB,
    )


@blueprint.get("/drafts")
def drafts() -> str:
    name = _file_in_editor(materials.starters(contest.folder))
    by_source: dict[str, Draft] = {}
    for draft in contest.drafts.of(current_pupil().key, name):
        by_source.setdefault(draft.source, draft)
    shown = [draft for draft in by_source.values() if draft.source.strip()]
    return render_template("contest/drafts.html", file_name=name, drafts=shown, most=MOST_DRAFTS)


@blueprint.post("/draft")
def save_draft() -> ResponseReturnValue:
    name = request.form["file_name"]
    replaced = contest.drafts.latest(current_pupil().key, name)
    if not _keep_draft(name, request.form["source"]):
        raise BadRequest(_("This is too long for the editor. Upload it as a file."))
    if "open" in request.form:
        return redirect(url_for(".write", file=name))
    return "", 204, {"Replaced-Sitting": replaced.sitting if replaced else ""}


@blueprint.post("/submit")
def submit() -> Response:
    if upload := request.files.get("file"):
        _hand_in_once(upload.filename or "", upload.read())
    else:
        name = request.form.get("file_name", "")
        source = request.form.get("source", "").replace("\r\n", "\n")
        _hand_in_once(name, source.encode())
        with suppress(NotSaved):  # the version is saved, and that must not be denied
            _keep_draft(materials.starter_like(contest.folder, name) or "", source)
    return redirect(url_for(".write", _anchor="result"))


@blueprint.get("/versions")
def versions() -> str:
    return version_pages.history_page("contest/versions.html", current_pupil().entrant)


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
    text = text_of(upload.content, contest.practice.encoding)
    if not name or not text or not _keep_draft(name, text):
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


def _hand_in_once(file_name: str, content: bytes) -> None:
    """The second request of a double click makes no version."""
    pupil = current_pupil()
    this = (pupil.key, Upload(file_name, content).digest)
    with contest.lock:
        contest.check_open(pupil.entrant)
        for latest in contest.versions.of(pupil.entrant)[:1]:
            if (latest.sender, latest.digest) == this and time.time() - latest.received < _DOUBLE_CLICK_SECONDS:
                return
        hand_in(pupil, file_name, content)


def _file_in_editor(starters: dict[str, str]) -> str:
    wanted = (request.args.get("file"), *contest.drafts.file_names(current_pupil().key), *starters)
    return next(name for name in wanted if name in starters)


def _as_text(version: Version) -> str | None:
    """The upload's text, if the editor can open it."""
    if not materials.starter_like(contest.folder, version.file_name):
        return None
    with suppress(ArenaError):  # a damaged version says so on its own page
        return text_of(contest.versions.upload(version).content, contest.practice.encoding)
    return None


def _keep_draft(file_name: str, source: str) -> bool:
    """Each starter has its own drafts. What does not come from the editor is a sitting of its own."""
    if file_name not in materials.starters(contest.folder) or len(source) > LONGEST_DRAFT:
        return False
    sitting = request.form.get("sitting", "")
    if not _SITTING.fullmatch(sitting):
        sitting = secrets.token_hex(8)
    contest.drafts.save(current_pupil().key, file_name, source.replace("\r\n", "\n"), sitting)
    return True
