"""A pupil plays against their own bot. The game is in the address, so the browser's Back takes a move back."""

from functools import partial
from typing import Any

from flask import redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import BadRequest

from arena.contest.sparring import Sparring, next_step
from arena.game.rules import RuleSet, Seat
from arena.site.contest.access import contest, current_pupil, in_a_child, open_to
from arena.site.contest.version_pages import find_version
from arena.text.language import _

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
    since = len(moves) - 1 if request.args.get("move") else request.args.get("since", type=int)
    sparring = Sparring(rule_set, start, seat, moves, wants_hint="hint" in request.args)
    job = partial(next_step, contest.versions.upload(version), _("Version {number}", number=number), config, sparring)
    step = in_a_child(job)
    if step.moves != moves:  # so that a reload does not ask the bot again
        played = ",".join(map(str, step.moves))
        game: dict[str, Any] = {"rules": rule_set.name, "start": start, "seat": seat, "moves": played, "since": since}
        return redirect(url_for(".play", number=number, **game, _anchor="game"))
    return render_template(
        "contest/play.html", version=version, rule_set=rule_set, start=start, seat=seat, since=since, step=step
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
