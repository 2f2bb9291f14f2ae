"""What a child process does for a page. Importing this loads all the steps."""

from collections.abc import Callable
from typing import Any, NamedTuple

from arena.game.positions import Position
from arena.game.review import Review
from arena.language import _, paragraph
from arena.reports.replays import Replay, replay_data
from arena.reports.rules_in_words import describe
from arena.site.workbench.checking import check, suggest_card, tree_picture
from arena.site.workbench.downloads import download, texts
from arena.site.workbench.game_form import Game, read_game
from arena.site.workbench.opponents import is_die_game
from arena.site.workbench.playing import play
from arena.site.workbench.project import Fields, Mistake, Project, blaming_controls
from arena.site.workbench.racing import race
from arena.site.workbench.solving import solve
from arena.site.workbench.typed_text import read_start


class Summary(NamedTuple):
    """What every page needs to know of the game."""

    words: str
    start: int
    counts_up: bool
    is_die_game: bool
    remembers_own_last: bool
    remembers_seat: bool


class Answer(NamedTuple):
    summary: Summary | None = None  # None if the mistake is in the game
    result: Any = None
    mistake: Mistake | None = None


def answer(job: str, project: Project, choices: Fields) -> Answer:
    """`choices` are the fields of the address that belong to one step alone."""
    summary = None
    try:
        game = read_game(project.game)
        if "from" in choices:  # one game from another start, which leaves the project as it is
            with blaming_controls("from"):
                game = Game(game.rules, read_start(choices["from"]))
        summary = _summary(game)
        return Answer(summary, _JOBS[job](game, project, choices))
    except Mistake as mistake:
        return Answer(summary, mistake=Mistake(str(mistake), mistake.field))


def _summary(game: Game) -> Summary:
    rules = game.rules
    if rules.counts_up:
        start = _("The goal is {start:,}.", start=game.start)
    else:
        start = _("The pile starts at {start:,}.", start=game.start)
    return Summary(
        words=paragraph([describe(rules), start]),
        start=game.start,
        counts_up=rules.counts_up,
        is_die_game=is_die_game(rules),
        remembers_own_last=rules.forbid_own_repeat,
        remembers_seat=bool(rules.seat_moves),
    )


def _opening_board(game: Game, project: Project, choices: Fields) -> dict[str, Any]:
    """This needs no solver, so it keeps up with typing."""
    unplayed = Review(game.rules, game.start, (), Position(game.start), winner=None)
    return replay_data([Replay(unplayed, (_("Player 1"), _("Player 2")), end="")])


_JOBS: dict[str, Callable[[Game, Project, Fields], object]] = {
    "summary": lambda game, project, choices: None,
    "opening": _opening_board,
    "play": play,
    "solve": solve,
    "check": check,
    "tree": tree_picture,
    "suggest": suggest_card,
    "race": race,
    "texts": texts,
    "download": download,
}
