"""Step 2: a game so far, and the opponent's reply."""

from dataclasses import dataclass
from typing import Any

from arena.game.model import SEATS, Seat, other_seat
from arena.game.notation import written, written_moves
from arena.game.review import Review, best_play_winner, review
from arena.game.sparring import Chooser, advance
from arena.reports.pictures.squares import move_name
from arena.reports.replays import Replay, replay_data
from arena.reports.words.games import Hint, hint, lost_from_the_start, missed_moves, outcome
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


@dataclass(frozen=True)
class Play:
    against: str
    why_not_the_card: str  # if the visitor's own was asked for, and cannot play
    seat: str
    opponents: list[str]
    played: str
    before_undo: str | None  # what was played before the visitor's last move
    board: dict[str, Any]
    since: int | None  # the moves after this many are new
    is_reviewed: bool
    heading: str
    visitor_has_won: bool
    hint: Hint | None
    blunders: list[str] | None  # None if the game is not solved
    lost_start: str  # why the game was lost, if nobody blundered
    better_seat: Seat | None  # for a visitor who lost in the seat that cannot force a win
    why: Fields  # the choices of step 3 that explain the hint, or else the start
    first_move: str  # any, as an example


def play(setup: Setup, project: Project, choices: Fields) -> Play:
    setup.check_solvable()
    rules = setup.rules
    against, opponent, why_not_the_card = _who_plays(choices.get("against", ""), setup, project)
    own_seat = 1 if choices.get("seat") == SEATS[1] else 0
    visitors_seats = SEATS if against == FRIEND else (SEATS[own_seat],)
    names = _names(against, own_seat)

    with blaming_controls("paper"):
        moves = read_moves(choices.get("played", ""), rules)
        known = len(moves)
        so_far = review(rules, setup.start, moves + read_moves(choices.get("move", ""), rules))
    if "review" not in choices:
        so_far = advance(so_far, opponent, visitors_seats).game

    moves = [turn.move for turn in so_far.turns]
    own_turns = [turn for turn in so_far.turns if turn.seat in visitors_seats and not turn.rolled]
    is_reviewed = so_far.winner is not None or "review" in choices
    wants_hint = "hint" in choices and not is_reviewed
    opening = rules.start(setup.start)
    return Play(
        against=against,
        why_not_the_card=why_not_the_card,
        seat=SEATS[own_seat],
        opponents=offered(rules),
        played=written_moves(moves),
        before_undo=written_moves(moves[: own_turns[-1].number - 1]) if own_turns else None,
        board=_board(so_far, names, visitors_seats, is_reviewed),
        since=known if len(moves) > known else None,
        is_reviewed=is_reviewed,
        heading=_heading(so_far, names, visitors_seats, is_reviewed),
        visitor_has_won=so_far.winner in visitors_seats,
        hint=hint(so_far) if wants_hint else None,
        blunders=_blunders(so_far, names) if is_reviewed and rules.solve else None,
        lost_start=lost_from_the_start(so_far),
        better_seat=_better_seat(so_far, visitors_seats),
        why={"cell": written(setup.start), "line": written_moves(moves) if wants_hint else ""} if rules.solve else {},
        first_move="".join(move_name(so_far, opening, move) for move in rules.legal(opening)[-1:]),
    )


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


def _names(against: str, own_seat: int) -> tuple[str, str]:
    if against == FRIEND:
        return _("Player 1"), _("Player 2")
    opponent = _(_CARDS.get(against) or OPPONENTS[against].title)
    return (opponent, _("You")) if own_seat else (_("You"), opponent)


def _heading(game: Review, names: tuple[str, str], visitors_seats: tuple[Seat, ...], is_reviewed: bool) -> str:
    is_alone = len(visitors_seats) == 1
    if game.winner:
        if is_alone and game.winner in visitors_seats:
            return _("You win!")
        return _("{player} wins!", player=names[SEATS.index(game.winner)])
    if is_reviewed:
        return _("The game so far")
    return _("Your turn") if is_alone else _("{player} to move", player=names[len(game.turns) % 2])


def _board(game: Review, names: tuple[str, str], visitors_seats: tuple[Seat, ...], is_reviewed: bool) -> dict[str, Any]:
    """During a game the board does not tell who can force a win, which would spoil it."""
    if is_reviewed:
        reader = visitors_seats[0] if len(visitors_seats) == 1 else None
        replay = Replay(game, names, len(game.turns), outcome(game, names, reader), gives_reason=False)
    else:
        replay = Replay(game, names, len(game.turns), end="", marks_blunders=False, offered=game.rules.legal(game.end))
    return replay_data([replay])


def _better_seat(game: Review, visitors_seats: tuple[Seat, ...]) -> Seat | None:
    rules = game.rules
    if game.winner is None or game.winner in visitors_seats or not rules.solve:
        return None
    winners = {best_play_winner(rules, opening.position, opening.mover) for opening in rules.openings(game.start)}
    return game.winner if other_seat(game.winner) not in winners else None


def _blunders(game: Review, names: tuple[str, str]) -> list[str]:
    return [
        _(
            "Move {number}: {player} played {move}, but {moves:or} would have won.",
            number=turn.number,
            player=names[SEATS.index(turn.seat)],
            move=move_name(game, turn.before, turn.move),
            moves=missed_moves(game, turn),
        )
        for turn in game.blunders
    ]
