"""What a child process does for a page."""

from collections.abc import Callable
from typing import Any, NamedTuple

from arena.game.review import Review
from arena.reports.replays import Replay, replay_data
from arena.site.workbench.game_form import Setup, read_game
from arena.site.workbench.project import FieldError, Fields, Project
from arena.text.language import _, paragraph

Job = Callable[[Setup, Project, Fields], object]


class Answer(NamedTuple):
    setup: Setup | None = None  # None if the mistake is in the game
    description: str = ""
    result: Any = None
    mistake: FieldError | None = None


def answer(job: Job | None, project: Project, choices: Fields) -> Answer:
    """`choices` are the fields of the address that belong to one step alone. With no job, only the game is read."""
    described = Answer()
    try:
        setup = read_game(project.game)
        if "from" in choices:  # one game from another start, which leaves the project as it is
            setup = read_game(project.game | {"from": choices["from"]}, start_field="from")
        start = "" if setup.rules.has_picture else setup.rules.start_in_words(setup.start)
        described = Answer(setup, paragraph(filter(None, [setup.rules.describe(), start])))
        return described._replace(result=job and job(setup, project, choices))
    except FieldError as mistake:
        return described._replace(mistake=FieldError(str(mistake), mistake.field))


def opening_board(setup: Setup, project: Project, choices: Fields) -> dict[str, Any]:
    """The board at the start needs no solver, so it keeps up with typing."""
    unplayed = Review(setup.rules, setup.start, (), setup.rules.start(setup.start), winner=None)
    return replay_data([Replay(unplayed, (_("Player 1"), _("Player 2")), end="")])
