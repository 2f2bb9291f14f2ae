"""A game move by move, so that it can be followed with counters.

`names` are those of the first seat and the second. `reader` is the seat of the person who is spoken to, if any.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from arena.game.notation import spans_of, written
from arena.game.piles_rules import PilesRules
from arena.game.positions import Position
from arena.game.review import Review, Turn
from arena.game.rules import SEATS, AnyPosition, AnyRules, Move, Rules, Seat, Start, other_seat, seat_after
from arena.game.solving import solved
from arena.reports.tables.text import Block, Table, as_plain
from arena.reports.words.rules import named_moves
from arena.text.language import N_, _, paragraph, plural
from arena.text.wording import spans

SHOWN_MOVES = 60
SHOWN_WINNING = 4  # of the moves that a blunder missed

# By whether the game counts up, and whether the player to move is the one who can force a win.
_UNFINISHED = {
    (False, False): N_("The game is not over: the pile holds {pile:,}, and {name} can force a win."),
    (False, True): N_("The game is not over: the pile holds {pile:,}, and {name} can force a win with {moves:or}."),
    (True, False): N_("The game is not over: the total is {total:,} of {goal:,}, and {name} can force a win."),
    (True, True): N_(
        "The game is not over: the total is {total:,} of {goal:,}, and {name} can force a win with {moves:or}."
    ),
}
_UNFINISHED_PILES = {
    False: N_("The game is not over: the position is {piles}, and {name} can force a win."),
    True: N_("The game is not over: the position is {piles}, and {name} can force a win with {moves:or}."),
}


class _Column(NamedTuple):
    title: str
    align: str
    cells: Sequence[object]


class Hint(NamedTuple):
    sentence: str
    moves: tuple[Move, ...]  # those that win


def hint(game: Review) -> Hint:
    """For the person who is to move."""
    if not game.rules.solve:
        return Hint(_("There is no hint, since this game is not solved."), ())
    winning = solved(game.rules).winning_moves(game.end)
    if winning:
        return Hint(_("You can force a win with {moves:or}.", moves=named_moves(winning)), winning)
    return Hint(_("No move wins against best play. Play on, and hope for a blunder!"), ())


def seat_names() -> tuple[str, str]:
    return _("first"), _("second")


def figure(value: Start | Move) -> str:
    """For a sentence or a table: `1,000`, or `3+4+5`."""
    return f"{value:,}" if isinstance(value, int) else written(value)


def standing(rules: AnyRules, start: Start, left: Start) -> str:
    """A whole sentence. `left` is the pile, or the piles."""
    if rules.counts_up:
        return _("The total is {total:,} of {goal:,}.", total=start - left, goal=start)
    if isinstance(left, int):
        return _("The pile holds {pile:,}.", pile=left)
    return _("The position is {piles}.", piles=written(left))


def supply_in_words(rules: Rules, position: Position) -> str:
    """Empty if no move can run out."""
    supply = rules.table.supply(position) or {}
    counts = [_("{move} ({times} left)", move=move, times=times) for move, times in supply.items()]
    return _("The supply: {counts:and}.", counts=counts) if counts else ""


def memory_of_piles(rules: AnyRules, position: AnyPosition) -> list[str]:
    """Side by side, sentences on what each pile remembers, empty where that is nothing. Other games have no list."""
    if not (isinstance(rules, PilesRules) and rules.one_pile):
        return []
    return [_memory(rules.one_pile, rules.one_pile.table.decode(code)) for code in position]


def last_moves(lasts: Sequence[int | None]) -> str:
    """Those of several piles, with a dash for a pile that has had none."""
    return "/".join(str(last or "-") for last in lasts)


def better_moves(turn: Turn) -> str:
    """A whole sentence."""
    return _("Playing {moves:or} would have won.", moves=spans_of(turn.winning)[:SHOWN_WINNING])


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
    if game.rules.counts_up and game.rules.left(game.end) == 0:
        if game.winner == reader:
            return _("The goal is reached, so you win.")
        return _("The goal is reached, so {winner} wins.", winner=name_of[game.winner])
    if mover == reader == game.winner:
        return _("You have no legal move left, so you win.")
    if mover == reader:
        return _("You have no legal move left, so {winner} wins.", winner=name_of[game.winner])
    if game.winner == reader:
        return _("No legal move is left for {stuck}, so you win.", stuck=name_of[mover])
    return _("No legal move is left for {stuck}, so {winner} wins.", stuck=name_of[mover], winner=name_of[game.winner])


def lost_from_the_start(game: Review) -> str:
    """Why a game was lost although nobody blundered. Empty for any other game."""
    if game.winner is None or game.blunders or not game.rules.solve:
        return ""
    rules, seat = game.rules, seat_names()[SEATS.index(other_seat(game.winner))]
    if rules.roll and game.turns:
        verdict = _("The {seat} player was lost as soon as the first move was rolled.", seat=seat)
    else:
        verdict = _("The {seat} player was lost from the start.", seat=seat)
    traps = [rules.left(turn.after) for turn in game.turns if turn.seat == game.winner]
    if not traps:
        return verdict
    if rules.counts_up:
        reason = _(
            "The other could always reach a total from which no move wins: here {totals:and 8}.",
            totals=[game.start - pile for pile in traps],
        )
    else:
        reason = _(
            "The other could always leave a position from which no move wins: here {positions:and 8}.",
            positions=[written(left) for left in traps],
        )
    return paragraph([verdict, reason])


def blunders_in_words(game: Review) -> str:
    numbers = [turn.number for turn in game.blunders]
    if not numbers:
        return paragraph(filter(None, [_("Nobody blundered."), lost_from_the_start(game)]))
    return plural(
        "Blunders, which gave away a won game: move {numbers:and}.",
        "Blunders, which gave away a won game: moves {numbers:and 40}.",
        count=len(numbers),
        numbers=numbers,
    )


def review_in_words(game: Review, names: Sequence[str] | None = None, reader: Seat | None = None) -> str:
    names = names or seat_names()
    text = f"{moves_table(game, names)}\n\n{outcome(game, names, reader)}"
    return f"{text}\n{blunders_in_words(game)}" if game.rules.solve else text


def _memory(rules: Rules, position: Position) -> str:
    last, barred = rules.last(position), rules.barred(position)
    sentences = [
        _("Last move: {move}.", move=last) if last else "",
        _("Barred now: {moves:and}.", moves=named_moves(barred)) if barred else "",
        supply_in_words(rules, position),
    ]
    return paragraph(filter(None, sentences)) if position.pile else ""


def _columns(game: Review, names: Sequence[str], shown: Sequence[Turn]) -> list[_Column]:
    """Those that are not empty."""
    rules = game.rules
    columns = [
        _Column(_("Move"), "r", [turn.number for turn in shown]),
        _Column(_("Player"), "l", [names[SEATS.index(turn.seat)] for turn in shown]),
        *(_amounts(rules, game, shown) if isinstance(rules, Rules) else _piles(rules, shown)),
        _Column(_("Note"), "l", [_note(turn) for turn in shown]),
    ]
    return [column for column in columns if any(column.cells)]


def _amounts(rules: Rules, game: Review, shown: Sequence[Turn]) -> Iterator[_Column]:
    yield _Column(_("Barred"), "l", [_barred(rules, turn) for turn in shown])
    moves = [turn.move for turn in shown]
    if rules.counts_up:
        totals = list(accumulate((turn.move for turn in game.turns), initial=0))  # the last may pass the goal
        yield _Column(_("Adds"), "r", moves)
        yield _Column(_("Total"), "r", [f"{totals[turn.number]:,}" for turn in shown])
    else:
        yield _Column(_("Takes"), "r", moves)
        yield _Column(_("Left"), "r", [f"{turn.after.pile:,}" for turn in shown])


def _piles(rules: AnyRules, shown: Sequence[Turn]) -> Iterator[_Column]:
    yield _Column(_("Leaves"), "l", [written(turn.move) for turn in shown])
    yield _Column(_("Each pile's last move"), "l", [last_moves(rules.last(turn.after) or ()) for turn in shown])


def _barred(rules: Rules, turn: Turn) -> str:
    own_moves = set(rules.moves_of(turn.seat))
    return ", ".join(spans(move for move in rules.barred(turn.before) if move in own_moves))


def _note(turn: Turn) -> str:
    if turn.blunder:
        return _("blunder: {moves:or} would have won", moves=spans_of(turn.winning)[:SHOWN_WINNING])
    return _("rolled") if turn.rolled else ""


def _prospects(game: Review, mover: str, other: str) -> str:
    if game.awaits_roll:
        return _("The game is not over: the first move is still to be rolled.")
    rules, left = game.rules, game.rules.left(game.end)
    if not rules.solve:
        return paragraph([_("The game is not over."), standing(rules, game.start, left)])
    winning = solved(rules).winning_moves(game.end)
    words = {"name": mover if winning else other, "moves": spans_of(winning)}
    if isinstance(left, int):
        template = _UNFINISHED[rules.counts_up, bool(winning)]
        return _(template, pile=left, total=game.start - left, goal=game.start, **words)
    return _(_UNFINISHED_PILES[bool(winning)], piles=written(left), **words)
