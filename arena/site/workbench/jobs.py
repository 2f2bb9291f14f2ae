"""What a child process does for a page."""

from collections.abc import Callable
from typing import Any, NamedTuple

from arena.game.notation import written
from arena.game.review import Review
from arena.reports.replays import Replay, replay_data
from arena.site.workbench.game_form import Setup, read_game
from arena.site.workbench.opponents import is_die_game
from arena.site.workbench.project import FieldError, Fields, Project
from arena.text.language import _, paragraph

Job = Callable[[Setup, Project, Fields], object]


class Summary(NamedTuple):
    """What every page needs to know of the game."""

    words: str
    start: str
    counts_up: bool
    is_die_game: bool
    remembers_own_last: bool
    remembers_seat: bool


class Answer(NamedTuple):
    summary: Summary | None = None  # None if the mistake is in the game
    result: Any = None
    mistake: FieldError | None = None


def answer(job: Job, project: Project, choices: Fields) -> Answer:
    """`choices` are the fields of the address that belong to one step alone."""
    summary = None
    try:
        setup = read_game(project.game)
        if "from" in choices:  # one game from another start, which leaves the project as it is
            setup = read_game(project.game | {"from": choices["from"]}, start_field="from")
        summary = _summary(setup)
        return Answer(summary, job(setup, project, choices))
    except FieldError as mistake:
        return Answer(summary, mistake=FieldError(str(mistake), mistake.field))


def _summary(setup: Setup) -> Summary:
    rules, one_pile = setup.rules, setup.rules.subtraction
    return Summary(
        words=paragraph([rules.describe(), rules.start_in_words(setup.start)]),
        start=written(setup.start),
        counts_up=rules.counts_up,
        is_die_game=is_die_game(rules),
        remembers_own_last=bool(one_pile and one_pile.forbid_own_repeat),
        remembers_seat=bool(rules.seat(rules.start(setup.start))),
    )


def nothing(setup: Setup, project: Project, choices: Fields) -> None:
    """The job of a page that needs only the summary."""


def opening_board(setup: Setup, project: Project, choices: Fields) -> dict[str, Any]:
    """This needs no solver, so it keeps up with typing."""
    unplayed = Review(setup.rules, setup.start, (), setup.rules.start(setup.start), winner=None)
    return replay_data([Replay(unplayed, (_("Player 1"), _("Player 2")), end="")])
