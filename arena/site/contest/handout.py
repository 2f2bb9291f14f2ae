"""The teacher's page that edits the handout."""

from flask import flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from arena.contest.contest import Outdated
from arena.contest.folder import digest_of, text_in
from arena.contest.handout import filled_in
from arena.contest.materials import HANDOUT, handout_text, rendered
from arena.contest.setup import save_handout
from arena.errors import ArenaError
from arena.site.contest.access import contest, open_to
from arena.text.language import _

LONGEST_HANDOUT = 100_000  # characters

blueprint = open_to("handout", "teacher", url_prefix="/teacher/setup/handout")


@blueprint.get("")
def edit() -> str:
    return _page(_saved_text(), _saved_digest())


@blueprint.post("")
def save() -> ResponseReturnValue:
    text, digest = request.form["text"].replace("\r\n", "\n"), request.form.get("digest", "")
    if not text.strip() or len(text) > LONGEST_HANDOUT:
        refusal = _("A handout must have from 1 to {most:,} characters.", most=LONGEST_HANDOUT)
        return _page(text, digest, refusal, shown=""), 400
    if "preview" in request.form:
        return _page(text, digest)
    try:
        save_handout(contest, text, digest)
    except Outdated:
        refusal = _(
            "The handout was changed elsewhere meanwhile, so nothing was saved. Beside your text is the handout "
            "as it is now. Save again to replace that."
        )
        return _page(text, _saved_digest(), refusal, shown=_saved_text()), 409
    except ArenaError as error:
        return _page(text, digest, error.text), 400
    flash(_("The handout is saved."), "good")
    return redirect(url_for(".edit"))


def _saved_text() -> str:
    return handout_text(contest.folder, contest.practice, url_for("workbench.home"))


def _saved_digest() -> str:
    return digest_of(text_in(contest.folder.root / HANDOUT))


def _page(text: str, digest: str, refusal: str = "", shown: str | None = None) -> str:
    markdown = filled_in(text if shown is None else shown, contest.practice, url_for("workbench.home"))
    preview = rendered(markdown, top_level=2)
    return render_template("contest/edit_handout.html", text=text, digest=digest, refusal=refusal, preview=preview)
