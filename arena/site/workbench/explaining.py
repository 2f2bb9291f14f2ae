"""Why a position is won or lost: each move, and where it leads."""

from collections.abc import Callable
from typing import NamedTuple

from arena.game.model import Game, Move, Position
from arena.game.solving import solved
from arena.site.workbench.game_form import Setup
from arena.site.workbench.project import Fields
from arena.text.language import _, paragraph

_MOST_MOVES_LISTED = 12


class Option(NamedTuple):
    move: str
    wins: bool
    outcome: str
    choices: Fields  # of the page that explains the position after this move


class Reason:
    def __init__(self, setup: Setup, position: Position, choices_after: Callable[[Move], Fields]) -> None:
        rules, solution = setup.rules, solved(setup.rules)
        legal, winning = rules.legal(position), set(solution.winning_moves(position))
        self.memory = _memory(rules, position)
        self.wins = solution.wins(position)
        self.verdict = _verdict(rules, position)
        self.move_count = len(legal)
        self.options: list[Option] = []
        least_first = legal if rules.takes_amounts else reversed(legal)
        for move in sorted(least_first, key=lambda move: move not in winning)[:_MOST_MOVES_LISTED]:
            outcome = _outcome(setup, rules.after(position, move))
            self.options.append(Option(rules.move_name(position, move), move in winning, outcome, choices_after(move)))


def _verdict(rules: Game, position: Position) -> str:
    solution = solved(rules)
    if winning := solution.winning_moves(position):
        return _("You win by {playing}, and your opponent cannot escape.", playing=rules.playing(position, winning))
    if rules.legal(position):
        return _("You lose against best play: after every move, your opponent can force a win.")
    if solution.wins(position):
        return _("You cannot move, and in this game that wins.")
    return _("You cannot move, so you lose.")


def _outcome(setup: Setup, after: Position) -> str:
    """What becomes of the player who has moved to this position."""
    rules, solution = setup.rules, solved(setup.rules)
    sentences = [_("You lose.") if solution.wins(after) else _("You win.")]
    if rules.takes_amounts:
        sentences.insert(0, rules.position_in_words(setup.start, after))
    elif solution.grundy:
        sentences.insert(0, _("Value {value}.", value=solution.grundy.of(after)))
    return paragraph(sentences)


def _memory(rules: Game, position: Position) -> list[str]:
    sentences: list[str] = []
    if seat := rules.seat(position):
        sentences.append(_("Say you are the first player.") if seat == "first" else _("Say you are the second player."))
    if own_last := rules.own_last(position):
        sentences.append(_("Say your own last move was {move}.", move=own_last))
    notes = rules.memory_in_words(position)
    for number, note in enumerate(notes, 1):
        if note:
            sentences.append(note if len(notes) == 1 else _("Pile {number}. {memory}", number=number, memory=note))
    return sentences
