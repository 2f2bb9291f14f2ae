"""Step 4, on request: a winning card, beside the visitor's own."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from arena.errors import ArenaError
from arena.game.cards import Card, Row
from arena.game.model import SEATS, OnePileGame, RuleSet
from arena.proofs.card_proof import Walk
from arena.proofs.who_wins import key_totals
from arena.proofs.winning_card import winning_card
from arena.reports.words.games import seat_names
from arena.site.workbench.card_form import card_fields, read_typed_card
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
    "take": (N_("Then take"), N_("Then add")),
    "leave": (N_("Leave the remainder"), N_("Make the remainder")),
    "reach": (N_("Reach the total"),),
}


@dataclass(frozen=True)
class CardTable:
    """A card to read. An empty cell fits anything."""

    division: str  # where its remainders come from, if it has any
    titles: list[str]
    rows: list[list[str]]


@dataclass(frozen=True)
class Winning:
    own: CardTable | None  # None if there is none, or it cannot be read
    card: CardTable | None  # None if no card can be written
    why_none: str
    fields: Fields  # for the editor, if the card fits it
    shortcut: str
    challenge: Fields


def winning(setup: Setup, project: Project, choices: Fields) -> Winning:
    rules = setup.one_pile
    setup.check_solvable()
    card = winning_card_of(rules)
    try:
        own = card_table(read_typed_card(project, setup), rules)
    except FieldError:
        own = None
    return Winning(
        own,
        card=card_table(card, rules) if card else None,
        why_none="" if card else why_no_card(rules),
        fields=card_fields(card) if card and len(card.rows) <= MOST_ROWS else {},
        shortcut=_shortcut(rules, setup.pile),
        challenge=challenge_at(setup, setup.pile),
    )


@lru_cache(maxsize=8)
def winning_card_of(rules: OnePileGame) -> Card | None:
    try:
        return winning_card(RuleSet("", rules))
    except ArenaError:
        return None


def why_no_card(rules: OnePileGame) -> str:
    if rules.supply:
        return _(
            "Arena has no winning card for this game. The right move depends on which moves have been used up, "
            "and a card cannot ask about that."
        )
    return _("Arena has no winning card for this game, since its winning moves follow no pattern that is short enough.")


def card_table(card: Card, rules: OnePileGame) -> CardTable:
    rows = card.rows or (Row(take=(1,)),)  # where no move can go wrong, a winning card has no rows
    keys = [key for key in _TITLES if any(getattr(row, key) for row in rows)]
    if card.period == 1:
        division = ""
    elif rules.counts_up:
        division = _("Divide the distance to the goal by {period} to get the remainder.", period=str(card.period))
    else:
        division = _("Divide the pile by {period} to get the remainder.", period=str(card.period))
    titles = [_(_TITLES[key][-1 if rules.counts_up else 0]) for key in keys]
    return CardTable(division, titles, [[_cell(getattr(row, key)) for key in keys] for row in rows])


def _cell(values: tuple[object, ...]) -> str:
    words: dict[object, str] = {None: _("none"), **dict(zip(SEATS, seat_names(), strict=True))}
    return ", ".join(words.get(value, str(value)) for value in values)


def _shortcut(rules: OnePileGame, goal: int) -> str:
    """In many races it is enough to know the key totals."""
    totals = tuple(islice(key_totals(rules, goal), _MOST_KEY_TOTALS + 1)) if rules.counts_up else ()
    if not 0 < len(totals) <= _MOST_KEY_TOTALS:
        return ""
    if not Walk(Card(1, (Row(reach=totals),), goal).under(rules)).wins(goal, None):
        return ""
    return _("For the race to {goal:,}, one row is enough: reach the totals {totals:and 30}.", goal=goal, totals=totals)
