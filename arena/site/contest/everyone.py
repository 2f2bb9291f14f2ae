"""Pages for all who are signed in."""

from flask import Response, g, render_template, request, url_for
from werkzeug.exceptions import NotFound

from arena.config.game_files import game_files_of
from arena.contest import materials, packs
from arena.contest.final_folder import Final
from arena.contest.runs import Table
from arena.site.contest.access import contest, open_to, services
from arena.site.contest.version_pages import download
from arena.text.language import _

blueprint = open_to("everyone", "pupil", "teacher")


@blueprint.get("/handout")
def handout() -> str:
    folder = contest.folder
    return render_template(
        "contest/handout.html",
        handout=materials.rendered(materials.handout_text(folder, contest.practice, url_for("workbench.home"))),
        starters=materials.starters(folder),
        has_game_files=bool(game_files_of(contest.practice.rule_sets)),
    )


@blueprint.get("/starters/<name>")
def starter(name: str) -> Response:
    starters = materials.starters(contest.folder)
    if name not in starters:
        raise NotFound
    return download(starters[name].encode(), name)


@blueprint.get("/practice.yaml")
def practice_config() -> Response:
    return download(contest.folder.practice.read_bytes(), contest.folder.practice.name)


@blueprint.get("/practice.zip")
def practice_pack() -> Response:
    return download(packs.practice_pack(contest.folder, contest.practice), "practice.zip")


@blueprint.get("/ladder")
def ladder() -> str:
    return render_template("contest/ladder.html", table=visible_ladder())


@blueprint.get("/final")
def final_standings() -> str:
    final = revealed_final()
    own = final.placing_of(g.pupil.key) if g.pupil else None
    text = services.finals.kept.note_for(final, own.bot) if own else None
    note = materials.rendered(text, top_level=2) if text else None
    return render_template("contest/final_standings.html", final=final, own=own, note=note)


def revealed_final() -> Final:
    """The final that the request's `final` numbers, or else the latest that is revealed."""
    number = request.args.get("final", type=int)
    for final in reversed(services.finals.kept.revealed()):
        if number in (None, final.number):
            return final
    raise NotFound(_("The final's results have not been revealed."))


def visible_ladder() -> Table | None:
    return services.ladder.table() if g.role == "teacher" else services.ladder.table_for_pupils()
