"""Explains in words why a card gives no advice."""

from arena.game.cards import Strategy
from arena.game.model import OnePileGame, Position
from arena.proofs.impossible_rows import ImpossibleRow
from arena.text.language import _, paragraph, plural

_MOST_ROWS_TOLD = 3


def impossible_in_words(row: ImpossibleRow) -> str:
    if not row.not_moves:
        return _(
            "Row {number} can never happen in this game: wherever it fits, its move is not legal.", number=row.number
        )
    return plural(
        "Row {number} can never happen in this game: {moves:and} is not one of its moves.",
        "Row {number} can never happen in this game: {moves:and} are not among its moves.",
        count=len(row.not_moves),
        number=row.number,
        moves=row.not_moves,
    )


def why_no_advice(strategy: Strategy, position: Position) -> str:
    """Say, for each row that matches the position, why it gives no move."""
    fitting = strategy.rows_that_fit(position)[:_MOST_ROWS_TOLD]
    if not fitting:
        return _("None of its rows fits this position.")
    return paragraph(_stopped(strategy, index, position) for index in fitting)


def _stopped(strategy: Strategy, index: int, position: Position) -> str:
    if conditions := strategy.card.rows[index].conditions:
        return _("Row {number}: no legal move leaves {conditions:or}.", number=index + 1, conditions=conditions)
    move, rules = strategy.wish_of_row(index, position), strategy.rules.subtraction
    if move is None:
        return _("Row {number} names no move that could be played here.", number=index + 1)
    if not rules:
        return _("Row {number} would take {move}, which no legal move does.", number=index + 1, move=move)
    card, pile = strategy.card, rules.left(position) - move
    words = {"number": index + 1, "move": move, "obstacle": _obstacle(rules, position, move)}
    if card.goal and card.rows[index].reach:
        return _("Row {number}: reaching {total:,} needs the move {move}, {obstacle}.", total=card.goal - pile, **words)
    if card.rows[index].leave:
        remainder = pile % strategy.period
        return _(
            "Row {number}: the remainder {remainder} needs the move {move}, {obstacle}.", remainder=remainder, **words
        )
    return _("Row {number} asks for the move {move}, {obstacle}.", **words)


def _obstacle(rules: OnePileGame, position: Position, move: int) -> str:
    if move not in rules.moves:
        return _("which this game does not have")
    if move in rules.barred(position) or move == rules.left(position):  # the whole pile, on the first move
        return _("which is barred now")
    return _("which would pass the goal") if rules.counts_up else _("which is more than the pile holds")
