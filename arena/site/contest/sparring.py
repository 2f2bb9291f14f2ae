"""A pupil plays against their own bot. The game is in the address, so the browser's Back takes a move back."""

from functools import partial
from typing import Any

from flask import redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import BadRequest

from arena.config.moves import parse_moves
from arena.config.numbers import parse_piles
from arena.config.starts import with_start
from arena.contest.sparring import Sparring, play_on, way_to
from arena.contest.versions import Version
from arena.errors import ArenaError
from arena.game.bands import band_of
from arena.game.model import Game, Move, RuleSet, Seat, seat_after
from arena.game.notation import as_piles, written, written_moves
from arena.score.levels import level_scores, next_level
from arena.site.contest.access import contest, current_pupil, in_a_child, open_to
from arena.site.contest.version_pages import find_version, known_parts
from arena.store.scores import SMALL
from arena.text.language import _

_MOST_MOVES = 1_000
_ALWAYS_ALLOWED_START = 100
_SMALL_PILE = 20

blueprint = open_to("playing", "pupil")


@blueprint.get("/versions/<int:number>/play")
def play(number: int) -> ResponseReturnValue:
    pupil = current_pupil()
    version = find_version(pupil.entrant, number)
    if pile := request.args.get("pile", type=int):
        return _from_a_position(version, pile)
    config = contest.practice
    chosen = _chosen_rule_set(version)
    rule_set = _from_its_start(chosen)
    start = written(rule_set.starts[0])
    seat: Seat = "second" if request.args.get("seat") == "second" else "first"
    moves = _moves(rule_set.rules)
    since = len(moves) - 1 if request.args.get("move") else request.args.get("since", type=int)
    sparring = Sparring(rule_set, seat, moves, wants_hint="hint" in request.args)
    job = partial(play_on, contest.versions.upload(version), _("Version {number}", number=number), config, sparring)
    step = in_a_child(job)
    if step.moves != moves:  # so that a reload does not ask the bot again
        played = written_moves(step.moves)
        game: dict[str, Any] = {"rules": rule_set.name, "start": start, "seat": seat, "moves": played, "since": since}
        return redirect(url_for(".play", number=number, **game, _anchor="game"))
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


def _from_a_position(version: Version, pile: int) -> ResponseReturnValue:
    """The game in which the bot is to move at this pile, so that the pupil sees what it does there."""
    rule_set = _chosen_rule_set(version)
    start, moves = in_a_child(partial(way_to, rule_set, pile, request.args.get("last", type=int)))
    game: dict[str, Any] = {"rules": rule_set.name, "start": start, "moves": ",".join(map(written, moves))}
    seat = seat_after(len(moves) + 1)
    return redirect(url_for(".play", number=version.number, **game, seat=seat, since=len(moves), _anchor="game"))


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
    if not typed or is_left_over:
        return with_start(rule_set, _playable_start(rule_set))
    all_piles = list(map(as_piles, rule_set.starts))
    most_piles = max(map(len, all_piles))
    largest = max(map(max, all_piles))
    if most_piles == 1:
        largest = max(largest, _ALWAYS_ALLOWED_START)
        refusal = _("Choose a start from 1 to {largest:,}.", largest=largest)
    else:
        refusal = _(
            "Choose a start such as {start}. The most piles allowed is {count}, and the largest is {largest:,}.",
            start=_playable_start(rule_set),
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


def _playable_start(rule_set: RuleSet) -> str:
    """The rule set's first start, with any pile made small that a person could never finish."""
    piles = as_piles(rule_set.starts[0])
    if rule_set.rules.has_picture:  # its piles stand for squares
        return written(piles)
    return written(tuple(pile if band_of(pile) == SMALL else _SMALL_PILE + pile % _SMALL_PILE for pile in piles))


def _moves(rules: Game) -> list[Move]:
    moves = [move for name in ("moves", "move") for move in parse_moves(rules, request.args.get(name, ""))]
    if len(moves) > _MOST_MOVES:
        raise BadRequest(_("A game here ends after {most:,} moves. Choose a smaller start.", most=_MOST_MOVES))
    return moves
