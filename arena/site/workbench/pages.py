"""What the steps' pages share: asking a child process, refusing, and the frame with its addresses."""

from collections.abc import Callable
from functools import partial
from typing import Any, NoReturn, cast

from flask import abort, current_app, make_response, render_template, request, url_for
from markupsafe import Markup, escape

from arena.background.budget import Busy, OverBudget
from arena.errors import ArenaError
from arena.site.workbench import jobs
from arena.site.workbench.project import FieldError, Fields, Project, is_card_control
from arena.text.language import N_, _, translated

STEPS = {
    "make": N_("Make a game"),
    "play": N_("Play it"),
    "solve": N_("See who wins"),
    "write": N_("Write a strategy"),
    "race": N_("Race it"),
    "keep": N_("Take it away"),
}

_STEPS_WITH_EDITORS = ("make", "write")
_TOO_BIG = 422


def ask(
    step: str,
    job: jobs.Job | None,
    project: Project,
    choices: Fields,
    shown_here: Callable[[str], bool] = lambda field: False,
) -> jobs.Answer:
    """Ends the request with a refusal, unless there is a result, or a mistake in a control that is `shown_here`."""

    def refuse(status: int, heading: str, message: str, remedy: str, remedy_address: str) -> NoReturn:
        words = {"heading": heading, "message": message, "remedy": remedy, "remedy_address": remedy_address}
        if status == _TOO_BIG and project.has_piles and "unsolved" not in project.game:
            words["unsolved_address"] = address(project, "play", unsolved="on")
        page, _status = step_page(step, project, jobs.Answer(), choices, template="refused", **words)
        abort(make_response(page, status))

    try:
        answer = _in_a_child(job, project, choices)
    except Busy as busy:
        refuse(503, _("The server is busy"), str(busy), _("Try again"), request.script_root + request.full_path)
    except ArenaError as error:
        if step not in _STEPS_WITH_EDITORS:
            heading = _("That is too big for the workbench")
            refuse(_TOO_BIG, heading, str(error), _("Change the game"), address(project, "make"))
        # The editor stays, so that what is too big can be changed.
        game = jobs.Answer() if job in (None, jobs.opening_board) else ask(step, None, project, {})
        return game._replace(mistake=FieldError(str(error), field=""))
    mistake = answer.mistake
    if mistake and not shown_here(mistake.field):
        if is_card_control(mistake.field):
            remedy_address = address(project, "write", show="check")
            refuse(400, _("The card needs mending"), str(mistake), _("Change the card"), remedy_address)
        refuse(400, _("The game needs mending"), str(mistake), _("Change the game"), address(project, "make"))
    return answer


def _in_a_child(job: jobs.Job | None, project: Project, choices: Fields) -> jobs.Answer:
    children = current_app.extensions["children"]
    rules = tuple((name, value) for name, value in project.game.items() if name != "start")
    has_left = request.environ.get("waitress.client_disconnected")
    try:
        answer = children.call(partial(jobs.answer, job, project, choices), topic=rules, is_abandoned=has_left)
    except OverBudget as error:
        raise ArenaError(_("{reason} Try fewer moves or a smaller N.", reason=str(error))) from None
    return cast(jobs.Answer, answer)


def step_page(
    step: str, project: Project, answer: jobs.Answer, choices: Fields | None = None, template: str = "", **context: Any
) -> tuple[str, int]:
    """`choices` are kept in the page's address, beside the project."""
    choices = choices or {}
    context.setdefault("typed", project.fields | choices)
    page = render_template(
        f"workbench/{template or step}.html",
        STEPS=STEPS,
        step=step,
        project=project,
        address=partial(address, project),
        new_game=partial(address, project.playing({}), "play"),
        own_address=address(project, step, **choices),
        with_controls=_with_controls,
        **answer._asdict(),
        **context,
    )
    return page, 400 if answer.mistake else 200


def address(project: Project, step: str, /, **choices: object) -> str:
    suffix = current_app.config.get("STEP_SUFFIX", "")
    return f"{url_for('workbench.home')}{step}{suffix}?{project.query(**choices)}"


def _with_controls(template: str, **controls: Markup) -> Markup:
    """A sentence with controls in the place of its {names}, so that each language can order them its own way.

    Each line of the template is a clause, which stays together on a narrow screen.
    """
    clauses = [escape(line).format(**controls) for line in translated(template).splitlines()]
    if len(clauses) == 1:
        return clauses[0]
    return Markup(" ").join(Markup('<span class="clause">{}</span>').format(clause) for clause in clauses)
