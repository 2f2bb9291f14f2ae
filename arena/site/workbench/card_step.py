"""Step 4: does a card win wherever it can?"""

import base64
from dataclasses import dataclass
from typing import Any

from arena.config.numbers import parse_starts
from arena.game.cards import Card
from arena.game.review import review
from arena.game.rules import Seat, other_seat
from arena.proofs.card_proof import prove
from arena.proofs.counterexamples import Counterexample
from arena.proofs.verification import LARGEST_DEFAULT_START, Verification, verify_card
from arena.proofs.winning_card import winning_card
from arena.reports.pictures.tree import card_tree
from arena.reports.replays import Replay, replay_data
from arena.reports.words.verdicts import meaning, slip_in_words
from arena.site.workbench.card_form import card_fields, card_yaml, read_typed_card
from arena.site.workbench.game_form import Setup
from arena.site.workbench.project import Fields, Project, blaming_controls
from arena.site.workbench.typed_text import with_commas
from arena.text.language import _


@dataclass(frozen=True)
class Loss:
    start: int
    challenger_seat: Seat
    slip: str
    row: int | None  # counted from 1
    board: dict[str, Any]
    step: int  # of the replay, just after the slip


@dataclass(frozen=True)
class Check:
    verdict: str
    meaning: str
    hint: str
    loss: Loss | None
    card_text: str


def check(game: Setup, project: Project, choices: Fields) -> Check:
    card = read_typed_card(project, game)
    with blaming_controls("starts"):
        starts = parse_starts(with_commas(project.card["starts"])) if "starts" in project.card else None
    found = verify_card(card, game.rule_set, starts or _telling_starts(game, card), name=_("your card"))
    loss = _loss(game, found, found.shortest) if found.shortest else None
    return Check(found.verdict, meaning(found), _hint(game, found), loss, card_yaml(card))


def tree_picture(game: Setup, project: Project, choices: Fields) -> str:
    """As an address that holds the picture itself."""
    svg = tree_svg(game, read_typed_card(project, game))
    return "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()


def tree_svg(game: Setup, card: Card) -> str:
    return card_tree(card, game.rule_set, game.start, name=_("My card"))


def suggest_card(game: Setup, project: Project, choices: Fields) -> Fields:
    return card_fields(winning_card(game.rule_set))


def _telling_starts(game: Setup, card: Card) -> tuple[int, ...] | None:
    """The page shows one loss, so where there is one it spares the verifier the search for all the others."""
    if card.goal:
        return None
    proof = prove(card.under(game.rules))
    if not proof.failed or proof.checked > LARGEST_DEFAULT_START:
        return None
    if game.rules.counts_up and proof.checked < game.start <= LARGEST_DEFAULT_START:
        return (proof.checked, game.start)  # the goal too, for the hint about totals
    return (proof.checked,)


def _hint(game: Setup, found: Verification) -> str:
    if found.totals_goal != game.start:
        return ""
    return _(
        "Are your numbers running totals? Then this card wins the race to {goal}. "
        "Choose 'the total' and 'reach the total' in its rows.",
        goal=found.totals_goal,
    )


def _loss(game: Setup, found: Verification, failure: Counterexample) -> Loss:
    names = [_("Your card"), _("Opponent")]
    if failure.seat == "second":
        names.reverse()
    board = replay_data([Replay(review(game.rules, failure.start, failure.game), names, focus=len(failure.line))])
    return Loss(
        start=failure.start,
        challenger_seat=other_seat(failure.seat),
        slip=slip_in_words(found, failure),
        row=None if failure.row is None else failure.row + 1,
        board=board,
        step=len(failure.line) - board["games"][0]["skipped"],
    )
