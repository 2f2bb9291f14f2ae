"""A pupil plays against their own bot. The game is in the address, so the browser's Back takes a move back."""

from functools import partial
from typing import Any

from flask import redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import BadRequest

from arena.config.moves import parse_moves
from arena.config.numbers import parse_piles
from arena.config.starts import with_start
from arena.contest.sparring import GameSoFar, way_to
from arena.contest.versions import Version
from arena.errors import ArenaError
from arena.game.model import Game, Move, RuleSet, Seat, seat_after
from arena.game.notation import as_piles, written, written_moves
from arena.game.sparring import playable_start
from arena.score.levels import level_scores, next_level
from arena.site.contest.access import contest, current_pupil, in_a_child, open_to
from arena.site.contest.version_pages import find_version, known_parts
from arena.text.language import _

_MOST_MOVES = 1_000
_ALWAYS_ALLOWED_START = 100

blueprint = open_to("playing", "pupil")


@blueprint.get("/versions/<int:number>/play")
def play(number: int) -> ResponseReturnValue:
    pupil = current_pupil()
    version = find_version(pupil.entrant, number)
    chosen = _chosen_rule_set(version)

    def to_game(start: str, seat: Seat, moves: list[Move], since: int | None) -> ResponseReturnValue:
        game: dict[str, Any] = {"rules": chosen.name, "start": start, "seat": seat, "moves": written_moves(moves)}
        return redirect(url_for(".play", number=number, **game, since=since, _anchor="game"))

    if pile := request.args.get("pile", type=int):  # the bot is to move there, so that the pupil sees what it does
        from_pile, way = in_a_child(partial(way_to, chosen, pile, request.args.get("last", type=int)))
        return to_game(written(from_pile), seat_after(len(way) + 1), way, since=len(way))
    rule_set = _from_its_start(chosen)
    start = written(rule_set.starts[0])
    seat: Seat = "second" if request.args.get("seat") == "second" else "first"
    moves = _moves(rule_set.rules)
    since = len(moves) - 1 if request.args.get("move") else request.args.get("since", type=int)
    upload, name = contest.versions.upload(version), _("Version {number}", number=number)
    job = partial(GameSoFar, upload, name, contest.practice, rule_set, seat, moves, hinted="hint" in request.args)
    step = in_a_child(job)
    if step.moves != moves:  # so that a reload does not ask the bot again
        return to_game(start, seat, step.moves, since)
    return render_template(
        "contest/play.html",
        version=version,
        rule_set=rule_set,
        starts=chosen.starts,
        start=start,
        seat=seat,
        since=since,
        step=step,
    )


def _chosen_rule_set(version: Version) -> RuleSet:
    """Return the rule set that was asked for, or else the first of the version's next level."""
    rule_sets = contest.practice.rule_sets
    for rule_set in rule_sets:
        if rule_set.name == request.args.get("rules"):
            return rule_set
    level = next_level(level_scores(known_parts(version), rule_sets)) if version.is_marked else None
    return level.rule_sets[0] if level else rule_sets[0]


def _from_its_start(rule_set: RuleSet) -> RuleSet:
    """A start that was left in the form is not taken along to another rule set, which it may not fit."""
    typed = request.args.get("start", "").strip()
    is_left_over = typed == request.args.get("old_start") and rule_set.name != request.args.get("old_rules")
    usual = written(playable_start(rule_set))
    if not typed or is_left_over:
        return with_start(rule_set, usual)
    all_piles = list(map(as_piles, rule_set.starts))
    most_piles = max(map(len, all_piles))
    largest = max(map(max, all_piles))
    if most_piles == 1:
        largest = max(largest, _ALWAYS_ALLOWED_START)
        refusal = _("Choose a start from 1 to {largest:,}.", largest=largest)
    else:
        refusal = _(
            "Choose a start such as {start}. The most piles allowed is {count}, and the largest is {largest:,}.",
            start=usual,
            count=most_piles,
            largest=largest,
        )
    try:
        piles = parse_piles(typed)
    except ArenaError:
        raise BadRequest(refusal) from None
    if len(piles) > most_piles or not 1 <= max(piles) <= largest:
        raise BadRequest(refusal)
    return with_start(rule_set, written(piles))


def _moves(rules: Game) -> list[Move]:
    moves = [move for name in ("moves", "move") for move in parse_moves(rules, request.args.get(name, ""))]
    if len(moves) > _MOST_MOVES:
        raise BadRequest(_("A game here ends after {most:,} moves. Choose a smaller start.", most=_MOST_MOVES))
    return moves
