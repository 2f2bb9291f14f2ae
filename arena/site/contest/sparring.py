"""A pupil plays against their own bot. The game is in the address, so the browser's Back takes a move back."""

import random
from functools import partial

from flask import redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import BadRequest

from arena.contest.marking import bot_move
from arena.game.rules import SEATS, RuleSet, Seat, seat_after
from arena.reports.replays import Replay, replay_data
from arena.reports.words.games import outcome
from arena.site.contest.access import contest, current_pupil, open_to, services
from arena.site.contest.template_helpers import reviewed
from arena.site.contest.version_pages import find_version
from arena.text.language import _
from arena.text.problems import Problem

_MOST_MOVES = 1_000
_ALWAYS_ALLOWED_START = 100

blueprint = open_to("playing", "pupil")


@blueprint.get("/versions/<int:number>/play")
def play(number: int) -> ResponseReturnValue:
    pupil = current_pupil()
    version = find_version(pupil.entrant, number)
    config = contest.practice
    rule_set = next((each for each in config.rule_sets if each.name == request.args.get("rules")), config.rule_sets[0])
    start = _start(rule_set)
    seat: Seat = "second" if request.args.get("seat") == "second" else "first"
    moves = _moves()
    game = reviewed(rule_set.rules, start, moves)
    since = request.args.get("since", type=int)
    if request.args.get("move"):
        since = len(moves) - 1

    fault = None
    if game.winner is None and (game.awaits_roll or seat_after(len(moves)) != seat):
        answer: int | Problem
        if game.awaits_roll:
            answer = random.choice(rule_set.rules.legal(game.end))
        else:
            job = partial(bot_move, contest.versions.upload(version), config, rule_set.rules, game.end)
            answer = services.on_demand.call(pupil.id, job)
        if isinstance(answer, int):
            played = ",".join(map(str, [*moves, answer]))
            return redirect(
                url_for(
                    ".play",
                    number=number,
                    rules=rule_set.name,
                    start=start,
                    seat=seat,
                    moves=played,
                    since=since,
                    _anchor="game",
                )
            )
        fault = answer

    players = [_("You") if each == seat else _("Version {number}", number=number) for each in SEATS]
    end = outcome(game, players, reader=seat) if game.winner else None
    return render_template(
        "contest/play.html",
        version=version,
        rule_set=rule_set,
        start=start,
        seat=seat,
        moves=moves,
        since=since,
        fault=fault,
        is_over=game.winner is not None or fault is not None,
        data=replay_data([Replay(game, players, focus=len(moves), end=end)]),
    )


def _start(rule_set: RuleSet) -> int:
    largest = max(rule_set.starts[-1], _ALWAYS_ALLOWED_START)
    start = request.args.get("start", type=int) if request.args.get("start") else rule_set.starts[0]
    if start is None or not 1 <= start <= largest:
        raise BadRequest(_("Choose a start from 1 to {largest:,}.", largest=largest))
    return start


def _moves() -> list[int]:
    typed = [word for word in (*request.args.get("moves", "").split(","), request.args.get("move")) if word]
    if len(typed) > _MOST_MOVES:
        raise BadRequest(_("A game here ends after {most:,} moves. Choose a smaller start.", most=_MOST_MOVES))
    try:
        return [int(word) for word in typed]
    except ValueError:
        raise BadRequest(_("A move is a whole number.")) from None
