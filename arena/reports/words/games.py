"""A game move by move, so that it can be followed with counters.

`names` are those of the first seat and the second. `reader` is the seat of the person who is spoken to, if any.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from arena.game.review import Review, Turn
from arena.game.rules import SEATS, Rules, Seat, other_seat, seat_after
from arena.game.solver import solved
from arena.reports.tables.text import Block, Table, as_plain
from arena.reports.words.rules import named_moves
from arena.text.language import N_, _, plural
from arena.text.wording import spans

SHOWN_MOVES = 60

# By whether the game counts up, and whether the player to move is the one who can force a win.
_UNFINISHED = {
    (False, False): N_("The game is not over: the pile holds {pile:,}, and {name} can force a win."),
    (False, True): N_("The game is not over: the pile holds {pile:,}, and {name} can force a win with {moves:or}."),
    (True, False): N_("The game is not over: the total is {total:,} of {goal:,}, and {name} can force a win."),
    (True, True): N_(
        "The game is not over: the total is {total:,} of {goal:,}, and {name} can force a win with {moves:or}."
    ),
}


class _Column(NamedTuple):
    title: str
    align: str
    cells: Sequence[object]


class Hint(NamedTuple):
    sentence: str
    moves: tuple[int, ...]  # those that win


def hint(game: Review) -> Hint:
    """For the person who is to move."""
    winning = solved(game.rules).winning_moves(game.end)
    if winning:
        return Hint(_("You can force a win with {moves:or}.", moves=named_moves(winning)), winning)
    return Hint(_("No move wins against best play. Play on, and hope for a blunder!"), ())


def seat_names() -> tuple[str, str]:
    return _("first"), _("second")


def standing(rules: Rules, start: int, pile: int) -> str:
    """A whole sentence."""
    if rules.counts_up:
        return _("The total is {total:,} of {goal:,}.", total=start - pile, goal=start)
    return _("The pile holds {pile:,}.", pile=pile)


def better_moves(turn: Turn) -> str:
    """A whole sentence."""
    return _("Playing {moves:or} would have won.", moves=spans(turn.winning))


def window(turns: Sequence[Turn], focus: int) -> Sequence[Turn]:
    """A long game's moves around the one with this number."""
    begin = max(0, min(focus - SHOWN_MOVES // 4, len(turns) - SHOWN_MOVES))
    return turns[begin : begin + SHOWN_MOVES]


def moves_table(game: Review, names: Sequence[str], focus: int | None = None) -> str:
    return as_plain(moves_blocks(game, names, focus))


def moves_blocks(game: Review, names: Sequence[str], focus: int | None) -> list[Block]:
    """With a `focus`, a long game is cut down to the moves around that one."""
    shown = game.turns if focus is None else window(game.turns, focus)
    if not shown:
        return [_("No move is made.")]
    titles, aligns, cells = zip(*_columns(game, names, shown), strict=True)
    table = Table(titles, zip(*cells, strict=True), "".join(aligns))
    if len(shown) == len(game.turns):
        return [table]
    low, high = shown[0].number, shown[-1].number
    return [table, _("These are moves {low:,} to {high:,} of {count:,}.", low=low, high=high, count=len(game.turns))]


def outcome(game: Review, names: Sequence[str], reader: Seat | None = None) -> str:
    name_of = dict(zip(SEATS, names, strict=True))
    mover = seat_after(len(game.turns))
    if game.winner is None:
        return _prospects(game, name_of[mover], name_of[other_seat(mover)])
    if mover == reader == game.winner:
        return _("You have no legal move left, so you win.")
    if mover == reader:
        return _("You have no legal move left, so {winner} wins.", winner=name_of[game.winner])
    if game.winner == reader:
        return _("No legal move is left for {stuck}, so you win.", stuck=name_of[mover])
    return _("No legal move is left for {stuck}, so {winner} wins.", stuck=name_of[mover], winner=name_of[game.winner])


def blunders_in_words(game: Review) -> str:
    numbers = [turn.number for turn in game.blunders]
    if not numbers:
        return _("Nobody blundered.")
    return plural(
        "Blunders, which gave away a won game: move {numbers:and}.",
        "Blunders, which gave away a won game: moves {numbers:and 40}.",
        count=len(numbers),
        numbers=numbers,
    )


def review_in_words(game: Review, names: Sequence[str] | None = None, reader: Seat | None = None) -> str:
    names = names or seat_names()
    return f"{moves_table(game, names)}\n\n{outcome(game, names, reader)}\n{blunders_in_words(game)}"


def _columns(game: Review, names: Sequence[str], shown: Sequence[Turn]) -> list[_Column]:
    rules = game.rules
    columns = [
        _Column(_("Move"), "r", [turn.number for turn in shown]),
        _Column(_("Player"), "l", [names[SEATS.index(turn.seat)] for turn in shown]),
    ]
    barred = [_barred(rules, turn) for turn in shown]
    if any(barred):
        columns.append(_Column(_("Barred"), "l", barred))
    moves = [turn.move for turn in shown]
    if rules.counts_up:
        totals = list(accumulate((turn.move for turn in game.turns), initial=0))  # the last may pass the goal
        columns.append(_Column(_("Adds"), "r", moves))
        columns.append(_Column(_("Total"), "r", [f"{totals[turn.number]:,}" for turn in shown]))
    else:
        columns.append(_Column(_("Takes"), "r", moves))
        columns.append(_Column(_("Left"), "r", [f"{turn.after.pile:,}" for turn in shown]))
    notes = [_note(turn) for turn in shown]
    if any(notes):
        columns.append(_Column(_("Note"), "l", notes))
    return columns


def _barred(rules: Rules, turn: Turn) -> str:
    own_moves = set(rules.moves_of(turn.seat))
    return ", ".join(spans(move for move in rules.barred(turn.before) if move in own_moves))


def _note(turn: Turn) -> str:
    if turn.blunder:
        return _("blunder: {moves:or} would have won", moves=spans(turn.winning))
    return _("rolled") if turn.rolled else ""


def _prospects(game: Review, mover: str, other: str) -> str:
    if game.awaits_roll:
        return _("The game is not over: the first move is still to be rolled.")
    winning = solved(game.rules).winning_moves(game.end)
    return _(
        _UNFINISHED[game.rules.counts_up, bool(winning)],
        pile=game.end.pile,
        total=game.start - game.end.pile,
        goal=game.start,
        name=mover if winning else other,
        moves=spans(winning),
    )
