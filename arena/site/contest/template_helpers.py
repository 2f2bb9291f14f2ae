"""What the contest's templates share."""

import threading
from datetime import UTC, datetime
from typing import Any

from flask import Blueprint
from markupsafe import Markup

from arena.game.endings import Ending
from arena.game.review import Review, review
from arena.game.rules import Rules
from arena.reports.replays import Replay, replay_data
from arena.reports.tables.rankings import sampling_in_words
from arena.reports.tables.text import percent, points
from arena.reports.words.rules import describe
from arena.reports.words.scores import advice, band_title, cause_in_words, falsely_pure
from arena.site.contest.access import contest, services
from arena.store.records import Game
from arena.text.language import _, retold
from arena.text.wording import printable

blueprint = Blueprint("showing", __name__)

_solver_lock = threading.Lock()  # solutions are cached, and grow as they are asked


@blueprint.app_context_processor
def _offer_contest() -> dict[str, object]:
    return {"contest": contest, "services": services}


for wording in (
    advice,
    band_title,
    cause_in_words,
    describe,
    falsely_pure,
    percent,
    points,
    printable,
    retold,
    sampling_in_words,
):
    blueprint.add_app_template_filter(wording)


@blueprint.app_template_filter()
def moment(seconds: float) -> Markup:
    """In the server's time zone, until the script puts it into the reader's."""
    time = datetime.fromtimestamp(seconds, UTC)
    return Markup('<time datetime="{}">{}</time>').format(
        time.isoformat(timespec="seconds"), f"{time.astimezone():%Y-%m-%d %H:%M %Z}"
    )


def reviewed(rules: Rules, start: int, moves: list[int]) -> Review:
    with _solver_lock:
        return review(rules, start, moves)


def stored_game_data(game: Game, record: Review, players: list[str], focus: int = 0) -> dict[str, Any]:
    first, second = players
    winner, loser = (first, second) if game.winner == "first" else (second, first)
    end = None
    if game.ending == Ending.ADJUDICATED:
        end = _("The game reached the move limit, and the solver gave it to {winner}.", winner=winner)
    elif game.ending != Ending.NO_MOVE:
        end = _("{loser} forfeits, so {winner} wins.", loser=loser, winner=winner)
    return replay_data([Replay(record, players, focus, end)])
