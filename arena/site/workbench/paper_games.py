"""The moves of a game, as people note them on paper."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from arena.config.moves import names_squares, parse_game, parse_moves
from arena.errors import ArenaError
from arena.game.model import Game, Move
from arena.game.notation import as_piles, written
from arena.game.review import review
from arena.site.workbench.game_form import Setup
from arena.site.workbench.project import FieldError, Fields, Project, blaming_controls
from arena.site.workbench.typed_text import unpunctuated, unreadable
from arena.text.language import _

MOST_PLAYED = 2_000


class Reading(NamedTuple):
    moves: Sequence[Move]
    sentence: str  # says how they were read
    other_way: str | None  # `moves` or `totals`, if they could be read so too


def read_moves(typed: str, rules: Game) -> list[Move]:
    try:
        moves = parse_moves(rules, typed)
    except ArenaError:
        raise unreadable(typed, "paper", rules.how_to_type_a_game()) from None
    if len(moves) > MOST_PLAYED:
        raise FieldError(_("The workbench follows a game for up to {most:,} moves.", most=MOST_PLAYED), "paper")
    return moves


def read_paper_game(setup: Setup, project: Project, choices: Fields) -> Reading:
    """In a race people also note the totals. Unless `read` says which, totals are told by a number that is no move."""
    rules, typed, way = setup.rules, unpunctuated(choices.get("paper", "")), choices.get("read", "")
    if names_squares(rules, typed):
        with blaming_controls("paper"):
            turns = review(rules, setup.start, parse_game(rules, typed)).turns
        names = [rules.move_name(turn.before, turn.move) for turn in turns]
        return Reading([turn.move for turn in turns], _("Read as moves: {moves:and 40}.", moves=names), None)
    moves = read_moves(rules.spaced_moves(typed), rules)
    if not moves:
        raise FieldError(_("Type the moves of your game in this box first."), "paper")
    as_moves = _("Read as moves: {moves:and 40}.", moves=list(map(written, moves)))
    if not rules.counts_up:
        return Reading(moves, as_moves, None)
    numbers = [as_piles(move)[0] for move in moves]
    steps = [total - before for before, total in pairwise([0, *numbers])]
    if len(steps) == 1 or min(steps) <= 0:
        return Reading(numbers, as_moves, None)
    if way == "totals" or (way != "moves" and max(numbers) > max(rules.amounts)):
        return Reading(steps, _("Read as running totals, so the moves were {moves:and 40}.", moves=steps), "moves")
    return Reading(numbers, as_moves, "totals")
