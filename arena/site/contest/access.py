"""Who is asking, and whether they may. Every other page is in a blueprint that `open_to` made."""

import hmac
from collections.abc import Callable
from typing import Literal, TypeVar, cast

from flask import Blueprint, current_app, g, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError, generate_csrf, validate_csrf
from werkzeug import Response
from werkzeug.exceptions import BadRequest, Forbidden, RequestEntityTooLarge, TooManyRequests, Unauthorized
from werkzeug.local import LocalProxy

from arena.background.budget import Busy
from arena.contest.class_list import Pupil
from arena.contest.codes import TEACHER
from arena.contest.contest import Closed, Contest, Outdated
from arena.contest.database import NotSaved, not_saved
from arena.contest.services import Services
from arena.contest.versions import LARGEST_UPLOAD_MB
from arena.errors import ArenaError
from arena.text.language import _

Result = TypeVar("Result")
Role = Literal["pupil", "teacher"]

_LARGEST_REQUEST = 100_000  # unless it may hold an upload
_LARGEST_FORM = LARGEST_UPLOAD_MB * 2**20 + _LARGEST_REQUEST
_STATUSES = {Closed: 403, Outdated: 409, NotSaved: 507}
_SIGN_IN_TOKEN = "sign_in_token"  # the other forms' token ends with the session, but a sign-in page may lie open

services = cast(Services, LocalProxy(lambda: current_app.extensions["contest"]))
contest = cast(Contest, LocalProxy(lambda: services.contest))
blueprint = Blueprint("access", __name__)


def open_to(name: str, *roles: Role, url_prefix: str | None = None) -> Blueprint:
    guarded = Blueprint(name, __name__, url_prefix=url_prefix)

    @guarded.before_request
    def check() -> Response | None:
        if g.role is None and request.method != "POST":
            return redirect(url_for("access.home"))
        if g.role is None:
            raise Unauthorized(_("You are signed out. Sign in, and try again."))
        if g.role not in roles:
            raise Forbidden
        if request.method == "POST":
            read_form()
            _check_token()
        return None

    @guarded.errorhandler(ArenaError)
    def refuse(error: ArenaError) -> ResponseReturnValue:
        return render_template("error.html", message=str(error)), status_of(error)

    return guarded


def status_of(error: ArenaError) -> int:
    return _STATUSES.get(type(error), 400)


def current_pupil() -> Pupil:
    return cast(Pupil, g.pupil)


def in_a_child(job: Callable[[], Result]) -> Result:
    """Do a page's work in a child process, since the server's threads only draw pages."""
    try:
        return services.for_a_page(g.person, job)
    except Busy:
        raise TooManyRequests(_("The server is busy. Reload this page in a few seconds."), retry_after=2) from None


def admit(person: int | None) -> None:
    g.person = person
    g.pupil = contest.class_list.by_key.get(person) if person else None
    g.role = None
    if person == TEACHER:
        g.role = "teacher"
    elif g.pupil:
        g.role = "pupil"


def admit_by_code(typed: str) -> None:
    """A right code is never refused, so one pupil's guessing cannot lock out a class that shares an address."""
    admit(contest.codes.owner(typed))
    if g.role:
        return
    if seconds := services.wrong_codes.count(request.remote_addr or ""):
        raise TooManyRequests(
            _("Too many wrong codes came from here. Check yours letter by letter, or ask your teacher."),
            retry_after=seconds,
        )
    raise Unauthorized(_("That code is not right. Check it letter by letter."))


def keep_signed_in() -> None:
    session.update(person=g.person, proof=_proof(g.person))


def read_form() -> None:
    request.max_content_length = _LARGEST_FORM
    request.max_form_memory_size = _LARGEST_FORM
    try:
        request.files  # noqa: B018
    except RequestEntityTooLarge:
        raise too_large() from None
    except OSError as error:  # a large upload passes through a temporary file
        raise not_saved(error.strerror) from None


def too_large() -> RequestEntityTooLarge:
    return RequestEntityTooLarge(
        _("This is past the limit of {size} MB. Hand in your bot's own files only.", size=LARGEST_UPLOAD_MB)
    )


@blueprint.before_app_request
def _recognise() -> None:
    request.max_content_length = _LARGEST_REQUEST
    admit(None)
    if _is_static():
        return
    session_id, began = session.get("session", ("", 0))
    if services.sessions.is_open(session_id, began):
        admit(session["person"])
    if g.role and not hmac.compare_digest(session["proof"], _proof(g.person)):
        admit(None)
    g.session_id = session_id if g.role else ""


@blueprint.after_app_request
def _keep_out_of_caches(response: Response) -> Response:
    """Tell browsers to keep no copy of a page, since classroom computers are shared."""
    if not _is_static():
        response.headers["Cache-Control"] = "no-store"
    return response


@blueprint.get("/")
def home() -> ResponseReturnValue:
    if "key" in request.args and request.method == "GET":  # a HEAD only looks at the link
        return _follow_link(request.args["key"])
    if g.role:
        return redirect(url_for("teacher.overview" if g.role == "teacher" else "pupil.write"))
    return _sign_in_page()


@blueprint.post("/sign-in")
def sign_in() -> ResponseReturnValue:
    signed_in_before = g.person if g.role else None
    try:
        _check_sign_in_token()
        admit_by_code(request.form.get("code", ""))
    except (BadRequest, Unauthorized, TooManyRequests) as error:
        admit(None)
        return _sign_in_page(error.description), error.code or 401, error.get_headers()
    if g.person != signed_in_before:  # otherwise their other tabs go on working
        _begin_session()
    return redirect(url_for(".home"))


@blueprint.post("/sign-out")
def sign_out() -> Response:
    if g.role:
        _check_token()
    _end_session()
    return redirect(url_for(".home"))


def _sign_in_page(refusal: str | None = None) -> str:
    return render_template("contest/sign_in.html", token=generate_csrf(token_key=_SIGN_IN_TOKEN), refusal=refusal)


def _follow_link(key: str) -> ResponseReturnValue:
    is_new = services.sign_in_link.use(key)
    if is_new and g.role != "teacher":
        admit(TEACHER)
        _begin_session()
    if g.role != "teacher":
        refusal = _("This link has been used, or is from an earlier start. Type your code, or start Arena again.")
        return _sign_in_page(refusal), 401
    return redirect(url_for("teacher.overview" if contest.class_list.pupils else "setup.show"))


def _begin_session() -> None:
    _end_session()
    session["session"] = services.sessions.begin()
    keep_signed_in()


def _end_session() -> None:
    if "session" in session:
        session_id, _began = session["session"]
        services.sessions.end(session_id)
    for key in set(session) - {_SIGN_IN_TOKEN}:
        del session[key]


def _is_static() -> bool:
    return (request.endpoint or "").rpartition(".")[2] == "static"


def _proof(person: int) -> str:
    """The proof ties a session to the code, so a replaced code signs everybody out who used it."""
    return hmac.new(current_app.config["SECRET_KEY"].encode(), contest.codes.of(person).encode(), "sha256").hexdigest()


def _check_sign_in_token() -> None:
    try:
        validate_csrf(request.form.get("csrf_token"), token_key=_SIGN_IN_TOKEN)
    except ValueError:
        _check_token(_("This page was out of date. Press Sign in again. The site needs cookies."))


def _check_token(refusal: str = "") -> None:
    try:
        current_app.extensions["csrf"].protect()
    except CSRFError:
        raise BadRequest(refusal or _("This form is out of date. Go back, reload the page, and try again.")) from None
