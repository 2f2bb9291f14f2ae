"""A game move by move, so that it can be followed with counters."""

from collections.abc import Sequence

from arena.game.review import Review, Turn
from arena.game.rules import SEATS, Rules
from arena.game.solver import solved
from arena.language import listed
from arena.reports.tables import table
from arena.wording import spans

SHOWN_MOVES = 60


def standing(rules: Rules, start: int, pile: int) -> str:
    return f"the total is {start - pile:,} of {start:,}" if rules.counts_up else f"the pile holds {pile:,}"


def better_moves(turn: Turn) -> str:
    return f"{listed(spans(turn.winning), 'or')} would have won"


def window(turns: Sequence[Turn], focus: int) -> Sequence[Turn]:
    """A long game's moves around the one with this number."""
    begin = max(0, min(focus - SHOWN_MOVES // 4, len(turns) - SHOWN_MOVES))
    return turns[begin : begin + SHOWN_MOVES]


def moves_table(game: Review, names: Sequence[str], focus: int | None = None, markdown: bool = False) -> str:
    """With a `focus`, a long game is cut down to the moves around that one."""
    rules, shown = game.rules, game.turns if focus is None else window(game.turns, focus)
    restricted = any(allowed != rules.moves for allowed in rules.allowed.values())
    rows: list[Sequence[object]] = []
    for turn in shown:
        left = turn.pile - turn.move
        barred = [", ".join(spans(sorted({*rules.moves} - {*rules.allowed[turn.last]})))] * restricted
        remark = f"blunder: {better_moves(turn)}" if turn.blunder else "rolled" if turn.rolled else ""
        count = f"{game.start - left if rules.counts_up else left:,}"
        rows.append((turn.number, names[SEATS.index(turn.seat)], *barred, turn.move, count, remark))
    counts = ("Adds", "Total") if rules.counts_up else ("Takes", "Left")
    headers = ("Move", "Player", *["Barred"] * restricted, *counts, *["Note"] * any(row[-1] for row in rows))
    align = ("rl" + "l" * restricted + "rrl")[: len(headers)]
    text = table(headers, [row[: len(headers)] for row in rows], align, markdown) if rows else "No move is made."
    if len(shown) < len(game.turns):
        text += f"\n\nThese are moves {shown[0].number:,} to {shown[-1].number:,} of {len(game.turns):,}."
    return text


def outcome(game: Review, names: Sequence[str]) -> str:
    mover, other = names[len(game.turns) % 2], names[1 - len(game.turns) % 2]
    if game.winner:
        return f"No legal move is left for {mover}, so {names[SEATS.index(game.winner)]} wins."
    last = game.turns[-1] if game.turns else None
    pile = last.pile - last.move if last else game.start
    if last is None and game.rules.roll:
        return "The game is not over: the first move is still to be rolled."
    winning = solved(game.rules).winning_moves(pile, last.move if last else None)
    leader = f"{mover} can force a win with {listed(spans(winning), 'or')}" if winning else f"{other} can force a win"
    return f"The game is not over: {standing(game.rules, game.start, pile)}, and {leader}."


def review_in_words(game: Review, names: Sequence[str] = SEATS) -> str:
    numbers = [turn.number for turn in game.blunders]
    verdict = (
        f"Blunders, which gave away a won game: {'moves' if len(numbers) > 1 else 'move'} {listed(numbers, most=40)}."
    )
    return f"{moves_table(game, names)}\n\n{outcome(game, names)}\n{verdict if numbers else 'Nobody blundered.'}"
