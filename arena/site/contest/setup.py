"""The teacher's pages that set a contest up, and its backup."""

import tempfile
import threading
from collections.abc import Callable
from datetime import date
from functools import partial, wraps

from flask import flash, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response
from werkzeug.exceptions import BadRequest

from arena.config.document import node_of
from arena.config.levels import read_points
from arena.contest import materials, setup
from arena.contest.backup import write_backup
from arena.contest.contest import Outdated
from arena.contest.folder import digest_of
from arena.contest.handout import follows_the_config
from arena.contest.marking import Mark, Upload
from arena.contest.new_folder import TEMPLATES
from arena.contest.setup import Configs, Offer
from arena.errors import ArenaError
from arena.score.levels import level_scores
from arena.site.contest.access import contest, in_a_child, open_to, services
from arena.site.contest.new_level import NewLevel, level_lines
from arena.site.workbench.game_form import ALL_PRESETS
from arena.text.language import LANGUAGES, _, language, speaking
from arena.text.wording import one_line

blueprint = open_to("setup", "teacher", url_prefix="/teacher/setup")

_saving = threading.Lock()


def _changes_configs(view: Callable[[Configs], ResponseReturnValue]) -> Callable[[], ResponseReturnValue]:
    """The view gets the configs that its form was made from. If it refuses, the page says why.

    A double click sends a form twice. The second waits for the first, and gets the same answer.
    """

    def form_and_files() -> str:
        fields = [field for field in request.form.items(multi=True) if field[0] != "csrf_token"]
        return digest_of((ascii(fields), Configs.read(contest.folder).digest))

    @wraps(view)
    def once() -> ResponseReturnValue:
        with _saving:
            if contest.database.setting("saved_form") == form_and_files():
                return _saved()
            try:
                answer = view(setup.unchanged_configs(contest, request.form.get("digest", "")))
            except Outdated as error:  # what was typed is for other levels, so it is not shown again
                return _page(error.text), 409
            except ArenaError as error:
                return _page(error.text, keeps_form=request.endpoint == "setup.set_levels"), 400
            if isinstance(answer, Response):  # and not a page that asks
                contest.database.set(saved_form=form_and_files())
            return answer

    return once


@blueprint.get("/")
def show() -> str:
    contest.follow_folder()
    return _page()


@blueprint.post("/template")
@_changes_configs
def use_template(old: Configs) -> ResponseReturnValue:
    template = request.form["template"]
    if template not in TEMPLATES:
        raise BadRequest
    with speaking(contest.practice.language or language()):
        new = Configs.of_template(template)
    return _save_or_ask(old, new, is_whole=True)


@blueprint.post("/levels")
@_changes_configs
def set_levels(old: Configs) -> ResponseReturnValue:
    rows = setup.offers(contest, old)
    wanted = [row for row in rows if row.level.level.name in request.form.getlist("level")]
    ticked = {row.level.level.name: _points_of(row) for row in wanted}
    added = _added_level(old, rows)
    if not ticked and not added:
        raise ArenaError(_("Tick at least one level."))
    new = setup.with_levels(old, contest.practice, rows, ticked, added)
    in_a_child(partial(new.check, contest.folder.root, list(added)))
    setup.keep_unticked(contest, old, rows, ticked)
    return _save_or_ask(old, new, is_whole=False)


@blueprint.post("/language")
@_changes_configs
def set_language(old: Configs) -> ResponseReturnValue:
    tag = request.form["language"]
    if tag not in LANGUAGES:
        raise BadRequest
    setup.save_configs(contest, old, old.in_language(tag))
    return _saved()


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


def _save_or_ask(old: Configs, new: Configs, is_whole: bool) -> ResponseReturnValue:
    """Ask first if saving would drop something that a person wrote or chose, or change a template that is in use."""
    differences = new.differences_from(old)
    loses_lines = not setup.are_untouched(contest, old) and any(line.startswith("-") for line in differences)
    loses_levels = is_whole and setup.has_own_levels(contest.practice)
    if (loses_lines or loses_levels or (is_whole and contest.entries())) and "confirmed" not in request.form:
        shown = differences if loses_lines else []
        return render_template("contest/setup_confirm.html", differences=shown, loses_levels=loses_levels)
    setup.save_configs(contest, old, new, is_template=is_whole)
    return _saved()


def _saved() -> Response:
    is_language = request.endpoint == "setup.set_language"
    flash(_("The language is saved.") if is_language else _("The levels are saved."), "good")
    return redirect(url_for(".show"))


def _points_of(row: Offer) -> float | None:
    level = row.level.level
    points = None if row.level.is_duel else _typed_points(f"points-{level.name}")
    if points is None and level.points:
        raise ArenaError(_("Give '{name}' its points.", name=level.title))
    return points


def _typed_points(field: str) -> float | None:
    typed = request.form.get(field, "").strip()
    return read_points(node_of(typed, "")) if typed else None


def _added_level(configs: Configs, rows: list[Offer]) -> dict[str, str]:
    fields = ("preset", "address", "title", "hint", "starts")
    preset, address, title, hint, starts = (one_line(request.form.get(field, "")) for field in fields)
    if not (preset or address):
        if title or hint or starts:
            raise ArenaError(_("For the new level, choose a ready-made game or paste an address."))
        return {}
    rule_sets = contest.practice.rule_sets
    has_matches = all(rule_set.has_matches for rule_set in rule_sets)
    level = NewLevel(preset, address, title, hint, starts, _typed_points("points"), has_matches)
    taken = {*configs.split(setup.FINAL).levels, *(row.level.level.name for row in rows)}
    return in_a_child(partial(level_lines, level, taken | {rule_set.name for rule_set in rule_sets}))


def _page(refusal: str = "", keeps_form: bool = False) -> str:
    configs = Configs.read(contest.folder)
    try:
        rows, obstacle = setup.offers(contest, configs), ""
    except ArenaError as error:
        rows, obstacle = [], error.text
    with speaking("en"):  # its comments are translated, and it need not be marked once in each language
        name, source = next(iter(materials.starters(contest.folder).items()))
    starter = services.trials.starter_mark(Upload(name, source.encode()))
    return render_template(
        "contest/setup.html",
        digest=configs.digest,
        templates=TEMPLATES,
        template=setup.template_of(contest.practice),
        template_levels=setup.template_levels,
        rows=rows,
        obstacle=contest.practice_file.fault or obstacle,
        presets=ALL_PRESETS,
        starter_name=name,
        starter=starter,
        starter_levels=level_scores(starter.parts, contest.practice.rule_sets) if isinstance(starter, Mark) else [],
        handout_follows=follows_the_config(materials.handout_text(contest.folder, contest.practice)),
        refusal=refusal,
        typed=request.form if keeps_form else None,
    )
