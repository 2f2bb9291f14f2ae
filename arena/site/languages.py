"""Each request is answered in the language that the visitor chose, or else in the browser's."""

import re
from contextlib import ExitStack
from datetime import timedelta
from urllib.parse import quote

from flask import Blueprint, current_app, g, redirect, request
from werkzeug import Response

from arena.text.language import speaking

_NAMES = {"en": "English", "zh-TW": "中文"}  # each in its own language
_COOKIE = "language"
_COOKIE_LIFE = timedelta(days=365)
_LOCAL_PATH = re.compile(r"/(?![/\\])[!-~]*")

blueprint = Blueprint("languages", __name__)


@blueprint.before_app_request
def _begin_speaking() -> None:
    g.speaking = ExitStack()
    g.speaking.enter_context(speaking(_wanted()))


@blueprint.teardown_app_request
def _end_speaking(error: BaseException | None) -> None:
    if "speaking" in g:
        g.pop("speaking").close()


@blueprint.after_app_request
def _vary_by_language(response: Response) -> Response:
    if response.mimetype == "text/html":
        response.vary.update(["Accept-Language", "Cookie"])
    return response


@blueprint.app_context_processor
def _offer_switch() -> dict[str, object]:
    own_address = quote(request.script_root, safe="/%") + quote(request.path)
    if request.query_string:
        own_address += "?" + quote(request.query_string, safe="%&=+,")
    if request.method == "POST" and "GET" not in current_app.url_map.bind("").allowed_methods(request.path):
        own_address = f"{request.script_root}/"  # a form's answer cannot be asked for again
    return {"language_names": _NAMES, "own_address": own_address}


@blueprint.get("/language/<any(en, 'zh-TW'):tag>")
def switch(tag: str) -> Response:
    back = request.args.get("back", "")
    response = redirect(back if _LOCAL_PATH.fullmatch(back) else f"{request.script_root}/")
    response.set_cookie(_COOKIE, tag, _COOKIE_LIFE, httponly=True, samesite="Lax", secure=request.is_secure)
    return response


def _wanted() -> str:
    chosen = request.cookies.get(_COOKIE, "")
    if chosen in _NAMES:
        return chosen
    by_first_part = {tag.partition("-")[0]: tag for tag in _NAMES}  # so zh-HK and zh-Hant get Chinese too
    for accepted in request.accept_languages.values():
        if tag := by_first_part.get(accepted.lower().partition("-")[0]):
            return tag
    return "en"
