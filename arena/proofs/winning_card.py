"""Writes the solver's table as a card that a person can use.

The card has rows by remainder, which are right at all large piles. Rows for single piles come before them, wherever a
game can reach a small pile at which they would mislead.
"""

from collections import Counter, defaultdict
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from arena.errors import ArenaError
from arena.game.cards import Card, Row, Strategy
from arena.game.cards.strategy import MOST_CARD_ROWS
from arena.game.model import OnePileGame, RuleSet
from arena.game.positions import OPENING, PilePosition
from arena.game.solving import Period, solved
from arena.proofs.card_proof import Walk, is_proved, ring_of
from arena.proofs.nodes import Node
from arena.proofs.patterns import key_number_card, lost_remainders, proved_pattern
from arena.text.language import _

_MOST_ROWS_TO_SHORTEN = 100  # each costs a proof


class _Case(NamedTuple):
    """Contexts with the same moves, which lead to the same positions."""

    context: int  # one of them
    weight: int  # how many they are
    following: frozenset[int]


# The cases that fall under each row's conditions.
_Split = dict[Row, list[_Case]]


def shortest_card(rule_set: RuleSet) -> Card:
    """The card with the fewest rows that can be proved, of those that leave lost starts or spell out the table."""
    rules = rule_set.one_pile
    pattern = proved_pattern(rules)
    if pattern and (card := key_number_card(rules, pattern)):
        return _without_needless_rows(card, rules)
    table = winning_card(rule_set)
    if not pattern or len(table.rows) > _MOST_ROWS_TO_SHORTEN:
        return table
    lost = lost_remainders(rules, Period(solved(rules).period or 1, pattern.since))
    place = sum(bool(row.pile) for row in table.rows)  # the rows for single piles stay in front
    mixed = replace(table, rows=(*table.rows[:place], Row(leave=tuple(lost)), *table.rows[place:]))
    if not (lost and is_proved(mixed, rules)):
        return table
    return min(table, _without_needless_rows(mixed, rules), key=lambda card: len(card.rows))


def _without_needless_rows(card: Card, rules: OnePileGame) -> Card:
    for place in reversed(range(len(card.rows))):
        shorter = replace(card, rows=card.rows[:place] + card.rows[place + 1 :])
        if is_proved(shorter, rules):
            card = shorter
    return card


def winning_card(rule_set: RuleSet) -> Card:
    rules = rule_set.one_pile
    solution = solved(rules)
    ring = ring_of(Card(1, ()).under(rules), Period(solution.period or 1, solution.settled))
    if ring is None or solution.period is None:
        raise ArenaError(
            _(
                "'{name}' shows no period within the limit of {most:,} piles, so no card can be proved.",
                name=rule_set.name,
                most=solution.most_rows,
            )
        )
    block, writer = ring.block, _RowWriter(rule_set)
    if rules.supply:
        for pile in range(1, block.start):
            writer.rows_for(pile)  # if this is to be refused, then before the long walk through every supply
    period = solution.period
    pile_of = {pile % period: pile for pile in range(block.stop, block.stop + period)}  # by remainder
    rows = [replace(row, remainder=(each,)) for each in range(period) for row in writer.rows_for(pile_of[each])]
    repeating = Card(period, tuple(rows))
    rows = _rows_for_small_piles(repeating.under(rules), block, writer) + rows
    if len(rows) > MOST_CARD_ROWS:
        raise ArenaError(
            _("A card for '{name}' would be past the limit of {most:,} rows.", name=rule_set.name, most=MOST_CARD_ROWS)
        )
    return Card(period, tuple(rows))


def _rows_for_small_piles(repeating: Strategy, block: range, writer: "_RowWriter") -> list[Row]:
    """Write the rows from large piles downwards, since a row decides which smaller piles can be reached."""
    rules = repeating.one_pile
    walk = Walk(repeating, block, floor=block.start)
    walk.through_starts(block[-1], None)
    walk.round_the_ring(None)
    reached: dict[int, set[Node]] = defaultdict(set)  # by pile
    rows: list[Row] = []
    for pile in reversed(range(1, block.start)):
        for node in walk.below_floor:
            reached[rules.left(node.position)].add(node)
        nodes = reached.pop(pile, set())
        walk = Walk(repeating, floor=pile)  # which goes one move on
        if not walk.wins_from(nodes):
            exact = [replace(row, pile=(pile,)) for row in writer.rows_for(pile)]
            rows = exact + rows
            walk = Walk(Card(1, tuple(exact)).under(rules), floor=pile)
            walk.wins_from(nodes)
    return rows


class _RowWriter:
    """Writes one pile's rows, with as few conditions as will do."""

    def __init__(self, rule_set: RuleSet) -> None:
        self._name = rule_set.name
        self._rules = rule_set.one_pile
        self._table = rule_set.one_pile.table
        self._splits = [self._split(keys) for keys in _keys_to_try(rule_set.one_pile)]

    def rows_for(self, pile: int) -> list[Row]:
        targets = self._targets(pile)
        for split in self._splits:
            takes = {row: self._take(pile, cases, targets) for row, cases in split.items()}
            if None not in takes.values():
                return [replace(row, take=take) for row, take in takes.items() if take]
        raise ArenaError(
            _(
                "No card was written for '{name}': its winning moves depend on the supply that is left, "
                "which a card cannot ask about. The bot 'perfect' plays it.",
                name=self._name,
            )
        )

    def _targets(self, pile: int) -> set[int]:
        """The contexts that a move from this pile can lead to, with the opponent lost."""
        solution, here = solved(self._rules), PilePosition(pile)
        row_after = {move: solution.row(self._table.pile_after(here, move)) for move in self._rules.moves}
        return {context for context, last in enumerate(self._table.lasts) if last and row_after[last][context]}

    def _take(self, pile: int, cases: list[_Case], targets: set[int]) -> tuple[int, ...] | None:
        """Find a short list of moves whose first legal one wins every case that can be won.

        None if there is no such list.
        """
        won = []
        for case in cases:
            if reached := targets & case.following:
                legal = self._rules.legal(PilePosition(pile, case.context))
                moves = (self._table.lasts[context] for context in reached)
                if winning := {move for move in moves if move and legal and move <= legal[-1]}:
                    won.append(_Won(legal, winning, case.weight))
        take: list[int] = []
        while at_risk := [each for each in won if len(each.winning) < len(each.legal)]:
            served: Counter[int] = Counter()
            for each in at_risk:
                served.update(dict.fromkeys(each.winning, each.weight))
            by_merit = sorted(served, key=lambda move: (-served[move], move))
            move = next((move for move in by_merit if _is_safe(move, won)), None)
            if move is None:
                return None
            take.append(move)
            won = [each for each in won if move not in each.winning]
        return tuple(take)

    def _split(self, keys: tuple[str, ...]) -> _Split:
        table = self._table
        alike: dict[tuple[Row, tuple[int, ...] | None], list[int]] = defaultdict(list)
        row_with = cache(Row)  # a supply has very many contexts, and few rows
        for position in self._rules.positions(0):
            context = position.context
            if context == OPENING and self._rules.roll:
                continue
            seat = table.seat(position)
            row = row_with(
                seat=(seat,) if seat and "seat" in keys else (),
                last=(table.lasts[context],) if "last" in keys else (),
                own_last=(table.own_last(position),) if "own_last" in keys else (),
            )
            # The opening stands apart, since it may have less room.
            alike[row, None if context == OPENING else table.following[context]].append(context)
        split: _Split = defaultdict(list)
        for (row, _following), contexts in alike.items():
            split[row].append(_Case(contexts[0], len(contexts), frozenset(table.following[contexts[0]])))
        return split


class _Won(NamedTuple):
    legal: tuple[int, ...]
    winning: set[int]
    weight: int


def _is_safe(move: int, cases: list[_Won]) -> bool:
    return all(move in case.winning or move not in case.legal for case in cases)


def _keys_to_try(rules: OnePileGame) -> list[tuple[str, ...]]:
    """With only the last move remembered, the pile alone decides whether a move wins."""
    if rules.table.remembers_only_last:
        return [()]
    keys: list[tuple[str, ...]] = [(), ("seat",), ("seat", "last")] if rules.seat_moves else [(), ("last",)]
    if rules.forbid_own_repeat:
        keys.append(("seat", "last", "own_last"))
    return keys
