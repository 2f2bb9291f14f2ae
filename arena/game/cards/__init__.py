"""Strategy cards: a hand strategy as rows of advice. `Card.under(game)` gives the `Strategy` that plays one."""

from arena.game.cards.strategy import MOVE_NAMES, RULE_NAMES, Card, ReadAsTotals, Row, Strategy

__all__ = ["MOVE_NAMES", "RULE_NAMES", "Card", "ReadAsTotals", "Row", "Strategy"]
