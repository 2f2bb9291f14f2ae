"""Step 2: a game so far, and the opponent's reply."""

from arena.game.model import SEATS, Seat
from arena.game.notation import written, written_moves
from arena.game.review import Review, review
from arena.game.sparring import Chooser, advance
from arena.proofs.nodes import roots
from arena.reports.replays import Replay, replay_data
from arena.reports.words.games import hint, lost_from_the_start, missed_moves, names_in_seats, outcome
from arena.site.workbench.card_form import read_strategy
from arena.site.workbench.game_form import Setup
from arena.site.workbench.opponents import OPPONENTS, card_chooser, chooser, offered
from arena.site.workbench.paper_games import read_moves
from arena.site.workbench.project import FieldError, Fields, Project, blaming_controls
from arena.site.workbench.winning_step import winning_card_of
from arena.text.language import N_, _

FRIEND = "friend"
OWN_CARD = "card"
WINNING_CARD = "winning"

_CARDS = {OWN_CARD: N_("Your card"), WINNING_CARD: N_("The winning card")}
_SEVERAL = "several"


class Play:
    """What the page shows of a game, once the opponent has made any reply that is due."""

    def __init__(self, setup: Setup, project: Project, choices: Fields) -> None:
        setup.check_solvable()
        rules, wanted = setup.rules, choices.get("against", "")
        self.opponents = offered(rules)
        self.against, opponent, self.why_not_the_card = _who_plays(wanted, setup, project)
        self.seat: Seat = "second" if choices.get("seat") == "second" else "first"
        self._visitors_seats = SEATS if self.against == FRIEND else (self.seat,)

        with blaming_controls("paper"):
            known = read_moves(choices.get("played", ""), rules)
            game = review(rules, setup.start, known + read_moves(choices.get("move", ""), rules))
        if "review" not in choices:
            game, _forfeit = advance(game, opponent, self._visitors_seats)  # Arena's own bots never forfeit
        self.played = written_moves(game.moves)
        self.since = len(known) if len(game.turns) > len(known) else None  # the moves after this many are new
        own_turns = [turn for turn in game.turns if turn.seat in self._visitors_seats and not turn.rolled]
        self.before_undo = written_moves(game.moves[: own_turns[-1].number - 1]) if own_turns else None

        # The choice `before` names the opponent whom this one replaces. From then on it only says that there was one.
        has_replied = any(turn.seat not in self._visitors_seats for turn in game.turns[: len(known)])
        self.before = _SEVERAL if has_replied and choices.get("before", wanted) not in ("", self.against) else ""
        names = self._names()

        self.is_reviewed = game.winner is not None or "review" in choices
        self.visitor_has_won = game.winner in self._visitors_seats
        self.heading = self._heading(game, names)
        self.board = replay_data([self._replay(game, names)])
        self.hint = hint(game) if "hint" in choices and not self.is_reviewed else None
        self.blunders = _blunders(game, names) if self.is_reviewed and rules.solve else None
        self.lost_start = lost_from_the_start(game)  # why the game was lost, if nobody blundered
        self.better_seat = None if self.visitor_has_won else _seat_that_was_bound_to_win(game)
        # The choices of step 3 that explain the hint, or else the start.
        self.why = {"cell": written(setup.start), "line": self.played if self.hint else ""} if rules.solve else {}
        opening = rules.start(setup.start)
        self.example_move = "".join(rules.move_name(opening, move) for move in rules.legal(opening)[-1:])

    def _names(self) -> tuple[str, str]:
        """A seat that several opponents have played in bears the name of none of them."""
        if self.against == FRIEND:
            return _("Player 1"), _("Player 2")
        opponent = _("Opponent") if self.before else _(_CARDS.get(self.against) or OPPONENTS[self.against].title)
        return names_in_seats(self.seat, _("You"), opponent)

    def _heading(self, game: Review, names: tuple[str, str]) -> str:
        if self.visitor_has_won and self.against != FRIEND:
            return _("You win!")
        if game.winner:
            return _("{player} wins!", player=names[SEATS.index(game.winner)])
        if self.is_reviewed:
            return _("The game so far")
        return _("{player} to move", player=names[len(game.turns) % 2]) if self.against == FRIEND else _("Your turn")

    def _replay(self, game: Review, names: tuple[str, str]) -> Replay:
        """During a game the board does not tell who can force a win, which would spoil it."""
        if self.is_reviewed:
            reader = None if self.against == FRIEND else self.seat
            return Replay(game, names, len(game.turns), outcome(game, names, reader), gives_reason=False)
        return Replay(game, names, len(game.turns), end="", marks_blunders=False, offered=game.rules.legal(game.end))


def _who_plays(wanted: str, setup: Setup, project: Project) -> tuple[str, Chooser, str]:
    """Returns the opponent's name and moves, and the mistake if the visitor's card was wanted and cannot play."""
    rules, why_not_the_card = setup.rules, ""
    if wanted == FRIEND:
        return FRIEND, rules.legal, ""  # never asked, as both seats are the visitor's
    if wanted == WINNING_CARD:
        if card := winning_card_of(rules):
            return WINNING_CARD, card_chooser(card.under(rules)), ""
        wanted = "perfect"
    if wanted == OWN_CARD and project.card_rows:
        try:
            return OWN_CARD, card_chooser(read_strategy(project, setup)), ""
        except FieldError as mistake:
            why_not_the_card = str(mistake)
    if wanted not in offered(rules):
        wanted = "noisy" if rules.solve else "random"
    return wanted, chooser(wanted, rules), why_not_the_card


def _seat_that_was_bound_to_win(game: Review) -> Seat | None:
    """The winner's seat, if it can force a win from the start, whatever the roll."""
    if (
        game.winner
        and game.rules.solve
        and all(root.seat == game.winner for root in roots(game.rules, game.start, None))
    ):
        return game.winner
    return None


def _blunders(game: Review, names: tuple[str, str]) -> list[str]:
    return [
        _(
            "Move {number}: {player} played {move}, but {moves:or} would have won.",
            number=turn.number,
            player=names[SEATS.index(turn.seat)],
            move=game.rules.move_name(turn.before, turn.move),
            moves=missed_moves(game, turn),
        )
        for turn in game.blunders
    ]
