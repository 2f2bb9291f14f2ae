"""Step 4: does a card win wherever it can?"""

import base64
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from math import prod

from arena.config.starts import with_starts
from arena.errors import ArenaError
from arena.game.cards import Card
from arena.game.model import Move, RuleSet, Seat, Start, other_seat
from arena.game.notation import as_piles, written_moves
from arena.game.review import review
from arena.proofs.card_proof import prove
from arena.proofs.counterexamples import Counterexample
from arena.proofs.impossible_rows import impossible_rows
from arena.proofs.nodes import roots
from arena.proofs.totals_hint import rows_that_add_totals
from arena.proofs.verification import LARGEST_DEFAULT_START, Verification, verify_card
from arena.reports.pictures.tree import card_tree
from arena.reports.replays import Replay, replay_data
from arena.reports.tables.text import Block
from arena.reports.words.cards import impossible_in_words
from arena.reports.words.games import names_in_seats, seat_name
from arena.reports.words.proofs import proof_blocks
from arena.reports.words.verdicts import meaning, slip_in_words
from arena.site.workbench.card_form import card_yaml, read_strategy
from arena.site.workbench.game_form import Setup, typed_start
from arena.site.workbench.project import Fields, Project, blaming_controls
from arena.site.workbench.typed_text import items_of
from arena.text.language import _, paragraph

_LARGEST_OWN_START = 1_000  # a loss from a larger N is too long to follow, so a smaller one is shown
_MOST_SMALLER_STARTS = 2_000  # of several piles, which are checked besides the visitor's own
_LARGEST_SMALL_PILE = 12
_AS_TOTALS = {"remainder": "total_remainder", "pile": "total", "leave": "reach_remainder"}  # choices in a row's menus


class Loss:
    def __init__(self, found: Verification, failure: Counterexample) -> None:
        names = names_in_seats(failure.seat, _("Your card"), _("Opponent"))
        game = review(found.rule_set.rules, failure.start, failure.game)
        self.row = None if failure.row is None else failure.row + 1  # counted from 1
        self.board = replay_data([Replay(game, names, focus=len(failure.line))])
        self.step = len(failure.line) - self.board["games"][0]["skipped"]  # of the replay, just after the slip


class Check:
    def __init__(self, setup: Setup, project: Project, choices: Fields) -> None:
        strategy = read_strategy(project, setup)
        found = _verify(setup, project, strategy.card)
        failure = next((each for each in found.failures if each.start == setup.start), found.shortest)
        self.is_proved = found.verdict == "proved"
        self.loss = Loss(found, failure) if failure else None
        if failure:
            self.heading, self.reason = _how_it_loses(setup, found, failure, has_typed_starts="starts" in project.card)
            self.challenge = _challenge(
                setup, failure.start, failure.seat, failure.line[:1] if setup.rules.roll else []
            )
        else:
            start = setup.start if not found.starts or setup.start in found.starts else found.starts[-1]
            self.heading, self.reason = _success(setup, found, start)
            self.challenge = challenge_at(setup, start)
        may_mean_totals = setup.rules.counts_up and failure and failure.start == setup.start
        self.hint, self.as_totals = _totals_hint(setup, project, strategy.card) if may_mean_totals else ("", {})
        # Why, by the number of each row that can never happen.
        self.impossible = {row.number: impossible_in_words(row) for row in impossible_rows(strategy)}
        self.card_text = card_yaml(strategy.card)


def proof(setup: Setup, project: Project, choices: Fields) -> list[Block]:
    return proof_blocks(_verify(setup, project, read_strategy(project, setup).card))


def tree_svg(setup: Setup, project: Project, choices: Fields) -> bytes:
    card = read_strategy(project, setup).card
    setup.require_solving()
    return card_tree(card, setup.rule_set, setup.start, name=_("My card")).encode()


def tree_picture(setup: Setup, project: Project, choices: Fields) -> str:
    """The tree, as an address that holds the picture itself."""
    return "data:image/svg+xml;base64," + base64.b64encode(tree_svg(setup, project, choices)).decode()


def challenge_at(setup: Setup, start: Start) -> Fields:
    """The visitor gets the seat that cannot win. Where the roll decides which that is, it is made for them."""
    root = roots(setup.rules, start, None)[0]
    return _challenge(setup, start, root.seat, root.moves)


def _challenge(setup: Setup, start: Start, cards_seat: Seat, roll: Sequence[Move]) -> Fields:
    """The choices of step 2 for a game in which the card has this seat."""
    other_start = "" if start == setup.start else typed_start(setup.rules, start)
    return {"seat": other_seat(cards_seat), "from": other_start, "played": written_moves(roll)}


def _verify(setup: Setup, project: Project, card: Card) -> Verification:
    """The page shows one loss, so where there is one it spares the verifier the search for all the others."""
    setup.require_solving()
    if "starts" in project.card:
        with blaming_controls("starts"):
            rule_set = with_starts(setup.rule_set, items_of(project.card["starts"]))
        return _verify_at_each_goal(setup, project, rule_set.starts) if card.goal else _verify_at(card, rule_set)
    if setup.rules.subtraction and not card.goal:
        if setup.pile <= _LARGEST_OWN_START and (own := _verify_at(card, setup.rule_set)).failures:
            return own
        ring = prove(card.under(setup.rules))
        starts = (ring.checked,) if ring.failed and ring.checked <= LARGEST_DEFAULT_START else None
        return verify_card(card, setup.rule_set, starts, name=_("your card"))
    if card.goal or setup.rules.has_picture:
        return _verify_at(card, setup.rule_set)
    return _verify_piles(setup, card)


def _verify_piles(setup: Setup, card: Card) -> Verification:
    """Checks the visitor's start and, if they are few, the smaller ones. Small starts stand in for one out of reach."""
    piles = as_piles(setup.start)
    has_few_smaller = prod(pile + 1 for pile in piles) <= _MOST_SMALLER_STARTS
    with suppress(ArenaError):
        own = _verify_at(card, setup.rule_set)
        if own.failures or not has_few_smaller:
            return own
    largest = max(piles) if has_few_smaller else min(int(_MOST_SMALLER_STARTS ** (1 / len(piles))), _LARGEST_SMALL_PILE)
    smaller = "+".join(f"{min(pile, 1)}..{min(pile, largest)}" for pile in piles)
    return _verify_at(card, with_starts(setup.rule_set, smaller))


def _verify_at(card: Card, rule_set: RuleSet) -> Verification:
    return verify_card(card, rule_set, rule_set.starts, name=_("your card"))


def _verify_at_each_goal(setup: Setup, project: Project, goals: tuple[Start, ...]) -> Verification:
    """Totals count from 0 in every race, so a card that names them is another card for each goal."""
    for goal in goals:
        at_goal = setup._replace(start=goal)
        found = _verify_at(read_strategy(project, at_goal).card, at_goal.rule_set)
        if found.failures:
            return found
    return replace(found, checked=len(goals), starts=goals)


def _how_it_loses(
    setup: Setup, found: Verification, failure: Counterexample, has_typed_starts: bool
) -> tuple[str, str]:
    """Returns the heading of a loss, and the reason for it."""
    sentences = [_("Here is how it loses at {start}.", start=setup.named(failure.start)), slip_in_words(found, failure)]
    was_checked = setup.pile <= _LARGEST_OWN_START if setup.rules.subtraction else setup.start in (found.starts or ())
    if failure.start != setup.start and was_checked and not has_typed_starts:
        heading = _("Your card wins at {start}, but not from every start", start=setup.named(setup.start))
        return heading, paragraph(sentences)
    return _("Your card can lose"), paragraph(sentences)


def _success(setup: Setup, found: Verification, start: Start) -> tuple[str, str]:
    """Returns the heading of a card that holds, and what that means."""
    seat, *other_seats = {seat_name(root.seat) for root in roots(found.rule_set.rules, start, None)}
    if other_seats:
        at_start = _("At N = {start:,} it beats every opponent, in the seat that the roll favours.", start=start)
    elif setup.rules.counts_up:
        at_start = _("It beats every opponent in the race to {start:,}, going {seat}.", start=start, seat=seat)
    else:
        at_start = _("It beats every opponent at {start}, going {seat}.", start=setup.named(start), seat=seat)
    if found.verdict == "proved":
        return _("Proved for every N!"), paragraph([meaning(found), at_start])
    if found.checked == 1:
        return at_start, _("Arena tried every move that an opponent could make. Other starts were not checked.")
    return _("It holds for every start that was checked"), paragraph([meaning(found), at_start])


def _totals_hint(setup: Setup, project: Project, card: Card) -> tuple[str, Fields]:
    """Tries a race's card with its numbers as totals. Returns a hint, and the controls that make the change."""
    as_reaching = {f"do{index + 1}": "reach" for index in rows_that_add_totals(card, setup.one_pile)}
    as_totals = dict(as_reaching)
    for number, row in enumerate(project.card_rows, 1):
        for menu, choice in (("when", row.get("when", "remainder")), ("do", row.get("do", "take"))):
            if choice in _AS_TOTALS:
                as_totals[f"{menu}{number}"] = _AS_TOTALS[choice]
    for controls in filter(None, (as_reaching, as_totals)):
        with suppress(ArenaError):
            changed = read_strategy(replace(project, card=project.card | controls), setup).card
            if not _verify_at(changed, setup.rule_set).failures:
                hint = _("Are your numbers running totals? Then this card wins the race to {goal:,}.", goal=setup.pile)
                return hint, controls
            if controls is as_reaching:
                return _(
                    "Are your numbers running totals? 'Add' names a move. As totals, they can still lose."
                ), controls
    return "", {}
