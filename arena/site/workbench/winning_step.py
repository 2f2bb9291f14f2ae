"""Step 4, on request: a winning card, beside the visitor's own."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from math import lcm

from arena.errors import ArenaError
from arena.game.cards import Card, Row
from arena.game.model import SEATS, Game, RuleSet
from arena.game.solving import solved
from arena.proofs.card_proof import Walk
from arena.proofs.who_wins import key_totals
from arena.proofs.winning_card import shortest_card
from arena.reports.words.games import seat_names
from arena.site.workbench.card_form import card_fields, read_strategy, shown_rows
from arena.site.workbench.card_step import challenge_at
from arena.site.workbench.game_form import Setup
from arena.site.workbench.project import MOST_ROWS, FieldError, Fields, Project
from arena.text.language import N_, _

_MOST_KEY_TOTALS = 30
# By a row's key: the title of its column, and another for a race.
_TITLES = {
    "remainder": (N_("If the remainder is"),),
    "pile": (N_("If the pile is"), N_("If the distance is")),
    "total": (N_("If the total is"),),
    "last": (N_("Last move"),),
    "own_last": (N_("My own last move"),),
    "seat": (N_("My seat"),),
}
# By a row's key: what it says to do, and the same for a race.
_ACTIONS = {
    "take": (N_("take {values}"), N_("add {values}")),
    "leave": (N_("leave the remainder {values}"), N_("make the remainder {values}")),
    "reach": (N_("reach the total {values}"),),
    "conditions": (N_("move so that {values}"),),
}
_DIVISIONS = (
    N_("Divide the pile by {period} to get the remainder."),
    N_("Divide the distance to the goal by {period} to get the remainder."),
)


class CardTable:
    """A card to read. An empty cell fits anything."""

    def __init__(self, card: Card, rules: Game) -> None:
        rows = shown_rows(card)
        keys = [key for key in _TITLES if any(getattr(row, key) for row in rows)]
        wording = -1 if rules.counts_up else 0

        def action(row: Row) -> str:
            key = "conditions" if row.conditions else next(key for key in _ACTIONS if getattr(row, key))
            return _(_ACTIONS[key][wording], values=_cell(getattr(row, key)))

        self.division = "" if card.period == 1 else _(_DIVISIONS[wording], period=str(card.period))
        self.titles = [*(_(_TITLES[key][wording]) for key in keys), _("Then")]
        self.rows = [[*(_cell(getattr(row, key)) for key in keys), action(row)] for row in rows]


class Winning:
    def __init__(self, setup: Setup, project: Project, choices: Fields) -> None:
        setup.require_solving()
        rules, card = setup.rules, winning_card_of(setup.rules)
        self.card = CardTable(card, rules) if card else None
        self.why_none = "" if card else why_no_card(rules)
        self.fields = card_fields(card) if card and len(card.rows) <= MOST_ROWS else {}  # if it fits the editor
        self.notes = [*_shortcut(setup), *_lost_remainders(card, setup)] if card else []
        self.challenge = challenge_at(setup, setup.start)
        self.own = None
        with suppress(FieldError):  # the visitor has no card, or it cannot be read
            self.own = CardTable(read_strategy(project, setup).card, rules)


@lru_cache(maxsize=8)
def winning_card_of(rules: Game) -> Card | None:
    try:
        return shortest_card(RuleSet("", rules))
    except ArenaError:
        return None


def why_no_card(rules: Game) -> str:
    if not rules.subtraction:
        return _("Arena writes winning cards only for games of one pile. Step 3 shows what the lost positions are.")
    if rules.subtraction.supply:
        return _(
            "Arena has no winning card for this game. The right move depends on which moves have been used up, "
            "and a card cannot ask about that."
        )
    return _("Arena has no winning card for this game, since its winning moves follow no pattern that is short enough.")


def _cell(values: tuple[object, ...]) -> str:
    words: dict[object, str] = {None: _("none"), **dict(zip(SEATS, seat_names(), strict=True))}
    return ", ".join(words.get(value, str(value)) for value in values)


def _shortcut(setup: Setup) -> Iterator[str]:
    """In many races it is enough to know the key totals."""
    rules, goal = setup.one_pile, setup.pile
    totals = tuple(islice(key_totals(rules, goal), _MOST_KEY_TOTALS + 1)) if rules.counts_up else ()
    if 0 < len(totals) <= _MOST_KEY_TOTALS and Walk(Card(1, (Row(reach=totals),), goal).under(rules)).wins(goal, None):
        yield _(
            "For the race to {goal:,}, one row is enough: reach the totals {totals:and 30}.", goal=goal, totals=totals
        )


def _lost_remainders(card: Card, setup: Setup) -> Iterator[str]:
    """Tells why a winning card says nothing at some positions."""
    solution, period = solved(setup.one_pile), card.under(setup.rules).period
    piles = range(1, solution.settled + lcm(period, solution.period or 1) + period)
    won = {pile % period for pile in piles if not all(solution.row(pile))}
    if lost := sorted(set(range(period)) - won):
        yield _(
            "Positions with the remainder {remainders:or 30} are lost whatever you play, so they need no row.",
            remainders=lost,
        )
    else:
        yield _("A position with no row is lost whatever you play, unless every move wins or the card never meets it.")
