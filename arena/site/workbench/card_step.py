"""Step 4: does a card win wherever it can?"""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from arena.game.cards import Card
from arena.game.model import LARGEST_START, MOST_STARTS, SEATS, Move, OnePileGame, Seat, Start, other_seat
from arena.game.notation import written, written_moves
from arena.game.review import review
from arena.proofs.card_proof import prove
from arena.proofs.counterexamples import Counterexample
from arena.proofs.impossible_rows import impossible_rows
from arena.proofs.nodes import roots
from arena.proofs.totals_hint import rows_that_add_totals
from arena.proofs.verification import LARGEST_DEFAULT_START, Verification, verify_card
from arena.reports.pictures.tree import card_tree
from arena.reports.replays import Replay, replay_data
from arena.reports.words.cards import impossible_in_words
from arena.reports.words.games import seat_names
from arena.reports.words.verdicts import meaning, slip_in_words
from arena.site.workbench.card_form import card_yaml, read_typed_card
from arena.site.workbench.game_form import Setup
from arena.site.workbench.project import Fields, Project, blaming_controls
from arena.site.workbench.typed_text import numbers_node
from arena.text.language import _, paragraph

_LARGEST_OWN_START = 1_000  # a loss from a larger N is too long to follow, so a smaller one is shown


@dataclass(frozen=True)
class Loss:
    row: int | None  # counted from 1
    board: dict[str, Any]
    step: int  # of the replay, just after the slip


@dataclass(frozen=True)
class Check:
    heading: str
    reason: str
    loss: Loss | None
    impossible: dict[int, str]  # why, by the number of each row that can never happen
    hint: str
    as_totals: Fields  # the controls that would follow the hint
    challenge: Fields  # the choices of a game in which the card has the seat that it was checked in
    card_text: str


def check(setup: Setup, project: Project, choices: Fields) -> Check:
    rules, card = setup.one_pile, read_typed_card(project, setup)
    setup.check_solvable()
    starts = _typed_starts(project)
    found = _verify(setup, card, starts)
    failure = next((each for each in found.failures if each.start == setup.pile), found.shortest)
    if failure:
        heading, reason = _how_it_loses(setup, found, failure, has_typed_starts=bool(starts))
        challenge = _challenge(setup, failure.start, failure.seat, failure.line[:1] if rules.roll else [])
    else:
        start = setup.pile if not starts or setup.pile in starts else starts[-1]
        heading, reason = _success(rules, found, start)
        challenge = challenge_at(setup, start)
    hint, as_totals = _hint(setup, found, card) if failure else ("", {})
    return Check(
        heading,
        reason,
        _loss(rules, failure) if failure else None,
        {row.number: impossible_in_words(row) for row in impossible_rows(card.under(rules))},
        hint,
        as_totals,
        challenge,
        card_yaml(card),
    )


def tree_picture(setup: Setup, project: Project, choices: Fields) -> str:
    """As an address that holds the picture itself."""
    svg = tree_svg(setup, read_typed_card(project, setup))
    return "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()


def tree_svg(setup: Setup, card: Card) -> str:
    return card_tree(card, setup.rule_set, setup.pile, name=_("My card"))


def challenge_at(setup: Setup, start: int) -> Fields:
    """The visitor gets the seat that cannot win. Where the roll decides which that is, it is made for them."""
    root = roots(setup.one_pile, start, None)[0]
    return _challenge(setup, start, root.seat, list(root.moves))


def _challenge(setup: Setup, start: Start, cards_seat: Seat, roll: Sequence[Move]) -> Fields:
    other_start = "" if start == setup.start else written(start)
    return {"seat": other_seat(cards_seat), "from": other_start, "played": written_moves(roll)}


def _typed_starts(project: Project) -> tuple[int, ...] | None:
    if "starts" not in project.card:
        return None
    with blaming_controls("starts"):
        return tuple(sorted(numbers_node(project.card["starts"], "starts").numbers(1, LARGEST_START, MOST_STARTS)))


def _verify(setup: Setup, card: Card, starts: tuple[int, ...] | None) -> Verification:
    """The page shows one loss, so where there is one it spares the verifier the search for all the others."""
    verify_at = partial(verify_card, card, setup.rule_set, name=_("your card"))
    if starts or card.goal:
        return verify_at(starts)
    if setup.pile <= _LARGEST_OWN_START and (own := verify_at((setup.pile,))).failures:
        return own
    proof = prove(card.under(setup.one_pile))
    return verify_at((proof.checked,) if proof.failed and proof.checked <= LARGEST_DEFAULT_START else None)


def _how_it_loses(
    setup: Setup, found: Verification, failure: Counterexample, has_typed_starts: bool
) -> tuple[str, str]:
    """A heading, and the reason."""
    sentences = [_("Here is how it loses at N = {start:,}.", start=failure.start), slip_in_words(found, failure)]
    if failure.start != setup.pile and setup.pile <= _LARGEST_OWN_START and not has_typed_starts:
        return _("Your card wins at N = {start:,}, but not at every N", start=setup.pile), paragraph(sentences)
    return _("Your card can lose"), paragraph(sentences)


def _success(rules: OnePileGame, found: Verification, start: int) -> tuple[str, str]:
    """A heading, and what it means."""
    seat, *other_seats = {seat_names()[SEATS.index(root.seat)] for root in roots(rules, start, None)}
    if other_seats:
        at_start = _("At N = {start:,} it beats every opponent, in the seat that the roll favours.", start=start)
    elif rules.counts_up:
        at_start = _("It beats every opponent in the race to {start:,}, going {seat}.", start=start, seat=seat)
    else:
        at_start = _("It beats every opponent from a pile of {start:,}, going {seat}.", start=start, seat=seat)
    if found.verdict == "proved":
        return _("Proved for every N!"), paragraph([meaning(found), at_start])
    if found.checked == 1:
        return at_start, _("Arena tried every move that an opponent could make. Other N were not checked.")
    return _("It holds for every N that was checked"), meaning(found)


def _hint(setup: Setup, found: Verification, card: Card) -> tuple[str, Fields]:
    if rows := rows_that_add_totals(card, setup.one_pile):
        hint = _("Are your numbers running totals? 'Add' names a move. For totals, choose 'reach the total'.")
        return hint, {f"do{index + 1}": "reach" for index in rows}
    if found.totals_goal != setup.pile:
        return "", {}
    hint = _(
        "Are your numbers running totals? Then this card wins the race to {goal}. "
        "Choose 'the total' and 'reach the total' in its rows.",
        goal=found.totals_goal,
    )
    return hint, {}


def _loss(rules: OnePileGame, failure: Counterexample) -> Loss:
    names = [_("Your card"), _("Opponent")]
    if failure.seat == "second":
        names.reverse()
    board = replay_data([Replay(review(rules, failure.start, failure.game), names, focus=len(failure.line))])
    return Loss(
        row=None if failure.row is None else failure.row + 1,
        board=board,
        step=len(failure.line) - board["games"][0]["skipped"],
    )
