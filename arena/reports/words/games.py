"""A game move by move, so that it can be followed with counters.

`names` are those of the first seat and the second. `reader` is the seat of the person who is spoken to, if any.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from arena.game.model import SEATS, Move, Seat, Start, other_seat, seat_after
from arena.game.notation import as_piles, named_moves, written
from arena.game.review import Review, Turn
from arena.game.solving import solved
from arena.reports.pictures.squares import board_as_text
from arena.reports.tables.text import Block, Table, TableColumn, Verbatim, as_plain
from arena.text.language import N_, _, paragraph, plural
from arena.text.wording import spans

SHOWN_MOVES = 60
_SHOWN_WINNING = 4  # of the moves that a blunder missed

_VERBS = {"takes": N_("Takes"), "adds": N_("Adds"), "leaves": N_("Leaves")}


class Hint(NamedTuple):
    sentence: str
    moves: tuple[Move, ...]  # those that win


def hint(game: Review) -> Hint:
    """Advice for the person who is to move."""
    if not game.rules.solve:
        return Hint(_("There is no hint, since this game is not solved."), ())
    winning = solved(game.rules).winning_moves(game.end)
    if winning:
        return Hint(_("You can force a win by {moves}.", moves=game.rules.playing(game.end, winning)), winning)
    return Hint(_("No move wins against best play. Play on, and hope for a blunder!"), ())


def seat_names() -> tuple[str, str]:
    return _("first"), _("second")


def seat_name(seat: Seat) -> str:
    return seat_names()[SEATS.index(seat)]


def names_in_seats(seat: Seat, name: str, other_name: str) -> tuple[str, str]:
    """The `names` of a game in which `name` has this seat."""
    return (name, other_name) if seat == "first" else (other_name, name)


def figure(value: Start | Move) -> str:
    """A start or a move for a sentence or a table: `1,000`, or `3+4+5`."""
    return f"{value:,}" if isinstance(value, int) else written(value)


def last_moves(lasts: Sequence[int | None]) -> str:
    """The last move in each pile, with a dash for a pile that has had none."""
    return "/".join(str(last or "-") for last in lasts)


def missed_moves(game: Review, turn: Turn) -> list[str]:
    """The first few of the moves that would have won."""
    if game.rules.has_picture:
        return [game.rules.move_name(turn.before, move) for move in turn.winning[:_SHOWN_WINNING]]
    return named_moves(turn.winning)[:_SHOWN_WINNING]


def better_moves(game: Review, turn: Turn) -> str:
    return _("Playing {moves:or} would have won.", moves=missed_moves(game, turn))


def window(turns: Sequence[Turn], focus: int) -> Sequence[Turn]:
    """A long game's moves around the one with this number."""
    begin = max(0, min(focus - SHOWN_MOVES // 4, len(turns) - SHOWN_MOVES))
    return turns[begin : begin + SHOWN_MOVES]


def moves_blocks(game: Review, names: Sequence[str], focus: int | None = None) -> list[Block]:
    """With a `focus`, a long game is cut down to the moves around that one."""
    shown = game.turns if focus is None else window(game.turns, focus)
    if not shown:
        return [_("No move is made.")]
    blocks: list[Block] = [_moves_table(game, names, shown)]
    if rows := game.rules.drawn_rows(shown[0].before):
        blocks.insert(0, Verbatim(board_as_text(rows)))
    if len(shown) == len(game.turns):
        return blocks
    low, high = shown[0].number, shown[-1].number
    return [*blocks, _("These are moves {low:,} to {high:,} of {count:,}.", low=low, high=high, count=len(game.turns))]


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
    rules, seat = game.rules, seat_name(other_seat(game.winner))
    if rules.roll and game.turns:
        verdict = _("The {seat} player was lost as soon as the first move was rolled.", seat=seat)
    else:
        verdict = _("The {seat} player was lost from the start.", seat=seat)
    traps = [turn.after for turn in game.turns if turn.seat == game.winner]
    if not traps or game.rules.has_picture:
        return verdict
    if rules.counts_up:
        reason = _(
            "The other could always reach a total from which no move wins: here {totals:and 8}.",
            totals=[rules.total(game.start, trap) for trap in traps],
        )
    else:
        reason = _(
            "The other could always leave a position from which no move wins: here {positions:and 8}.",
            positions=[written(rules.left(trap)) for trap in traps],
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
    text = f"{as_plain(moves_blocks(game, names))}\n\n{outcome(game, names, reader)}"
    return f"{text}\n{blunders_in_words(game)}" if game.rules.solve else text


def _moves_table(game: Review, names: Sequence[str], shown: Sequence[Turn]) -> Table:
    rules = game.rules
    moves_title = _("Squares") if rules.has_picture else _(_VERBS[rules.verb])
    moves = [rules.move_name(turn.before, turn.move) for turn in shown]
    columns: list[TableColumn] = [
        (_("Move"), "r", [turn.number for turn in shown]),
        (_("Player"), "l", [names[SEATS.index(turn.seat)] for turn in shown]),
        (_("Barred"), "l", [_as_spans(rules.barred(turn.before)) for turn in shown]),
        (moves_title, "r" if rules.takes_amounts else "l", moves),
    ]
    if rules.verb == "adds":  # the last move may pass the goal
        totals = [rules.total(game.start, turn.before) + sum(as_piles(turn.move)) for turn in shown]
        columns.append((_("Total"), "r", list(map(figure, totals))))
    elif rules.verb == "takes":
        columns.append((_("Left"), "r", [figure(rules.left(turn.after)) for turn in shown]))
    else:
        columns.append((_("Each pile's last move"), "l", [last_moves(rules.lasts(turn.after)) for turn in shown]))
    return Table.of([*columns, (_("Note"), "l", [_note(game, turn) for turn in shown])])


@lru_cache(maxsize=1_024)  # the same moves are barred in row after row of every bot's feedback
def _as_spans(moves: tuple[int, ...]) -> str:
    return ", ".join(spans(moves))


def _note(game: Review, turn: Turn) -> str:
    if turn.blunder:
        return _("blunder: {moves:or} would have won", moves=missed_moves(game, turn))
    return _("rolled") if turn.rolled else ""


def _prospects(game: Review, mover: str, other: str) -> str:
    if game.awaits_roll:
        return _("The game is not over: the first move is still to be rolled.")
    rules = game.rules
    sentences = [_("The game is not over.")]
    if not game.rules.has_picture:
        sentences.append(rules.position_in_words(game.start, game.end))
    if rules.solve and (winning := solved(rules).winning_moves(game.end)):
        sentences.append(
            _("Now {name} can force a win by {moves}.", name=mover, moves=game.rules.playing(game.end, winning))
        )
    elif rules.solve:
        sentences.append(_("Now {name} can force a win.", name=other))
    return paragraph(sentences)
