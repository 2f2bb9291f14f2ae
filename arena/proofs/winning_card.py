"""Writes the solver's table as a card that a person can use."""

from arena.errors import ArenaError
from arena.game.cards import MOST_CARD_ROWS, Card, Row
from arena.game.rules import Rules, RuleSet
from arena.game.solver import MOST_ROWS, solved
from arena.proofs.card_proof import prove


def winning_card(rule_set: RuleSet) -> Card:
    """Which moves win depends on the pile alone, so the card needs no `last`. Every row of it is needed."""
    rules, solution = rule_set.rules, solved(rule_set.rules)
    if solution.period is None:
        raise ArenaError(
            f"'{rule_set.name}' shows no period within the limit of {MOST_ROWS:,} piles, so no card can be proved."
        )
    period, regular_from = solution.period, max(solution.settled, rules.moves[-1])
    repeating = {pile % period: _cover(rules, pile) for pile in range(regular_from, regular_from + period)}
    rows = [Row(take, remainder=remainder) for remainder, take in sorted(repeating.items()) if take]
    misled = {pile: _misled(rules, pile, repeating[pile % period]) for pile in range(1, regular_from)}
    exact = {
        pile: Row(_cover(rules, pile) or solution.winning_moves(pile)[:1], pile=pile) for pile in misled if misled[pile]
    }
    if len(rows) + len(exact) > MOST_CARD_ROWS:
        raise ArenaError(f"A card for '{rule_set.name}' would be past the limit of {MOST_CARD_ROWS:,} rows.")

    def card(without: int | None = None) -> Card:
        return Card(period, (*(row for pile, row in exact.items() if pile != without), *rows))

    # A row that matters only after certain moves is needless if the card never lets the opponent get there.
    doubtful = [] if rules.roll else [pile for pile in reversed(exact) if None not in misled[pile]]
    while needless := next((pile for pile in doubtful if prove(card(without=pile), rules).complete), None):
        del exact[needless]
        doubtful.remove(needless)
    return card()


def _won_positions(rules: Rules, pile: int) -> dict[int | None, tuple[int, ...]]:
    """The winning moves after each last move that leaves some."""
    winning = {last: solved(rules).winning_moves(pile, last) for last in rules.allowed if last or not rules.roll}
    return {last: moves for last, moves in winning.items() if moves}


def _cover(rules: Rules, pile: int) -> tuple[int, ...]:
    """Few winning moves, of which one is legal wherever a move can go wrong."""
    won = _won_positions(rules, pile)
    uncovered = [moves for last, moves in won.items() if moves != rules.legal(pile, last)]
    take = []
    while uncovered:
        take.append(max(sorted(set().union(*uncovered)), key=lambda move: sum(move in moves for moves in uncovered)))
        uncovered = [moves for moves in uncovered if take[-1] not in moves]
    return tuple(take)


def _misled(rules: Rules, pile: int, take: tuple[int, ...]) -> list[int | None]:
    """The last moves after which this advice could throw the win away."""

    def played(legal: tuple[int, ...]) -> list[int]:
        return [move for move in take if move in legal][:1] or list(legal)

    won = _won_positions(rules, pile)
    return [last for last, winning in won.items() if not set(played(rules.legal(pile, last))).issubset(winning)]
