"""Step 2: a game so far, and the opponent's reply."""

from dataclasses import dataclass
from typing import Any

from arena.game.pattern import solved_up_to
from arena.game.review import Review, review
from arena.game.rules import SEATS, Seat, seat_after
from arena.game.sparring import Chooser, advance
from arena.reports.replays import Replay, replay_data
from arena.reports.words.games import Hint, hint
from arena.reports.words.rules import named_moves
from arena.site.workbench.card_form import read_strategy
from arena.site.workbench.game_form import Setup
from arena.site.workbench.opponents import OPPONENTS, chooser, offered
from arena.site.workbench.project import Fields, Project, blaming_controls
from arena.site.workbench.typed_text import read_moves, read_paper_game
from arena.text.language import _

FRIEND = "friend"
OWN_CARD = "card"

_DEFAULT_OPPONENT = "noisy"


@dataclass(frozen=True)
class Play:
    against: str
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
    blunders: list[str]


def play(game: Setup, project: Project, choices: Fields) -> Play:
    solved_up_to(game.rule_set, game.start)
    opponents = offered(game.rules)
    against = choices.get("against", "")
    if against not in (*opponents, FRIEND, OWN_CARD):
        against = _DEFAULT_OPPONENT
    own_seat = 1 if choices.get("seat") == SEATS[1] else 0
    visitors_seats = SEATS if against == FRIEND else (SEATS[own_seat],)
    names = _names(against, own_seat)

    with blaming_controls("paper"):
        moves = read_paper_game(choices.get("paper", ""), game.rules) or read_moves(choices.get("played", ""))
        known = len(moves)
        moves += read_moves(choices.get("move", ""))
        so_far = review(game.rules, game.start, moves)
    if "review" not in choices:
        so_far = advance(so_far, _opponent(against, game, project), visitors_seats).game

    moves = [turn.move for turn in so_far.turns]
    own_turns = [turn for turn in so_far.turns if turn.seat in visitors_seats and not turn.rolled]
    is_reviewed = so_far.winner is not None or "review" in choices
    end = _end(so_far, names, visitors_seats, is_reviewed)
    return Play(
        against=against,
        seat=SEATS[own_seat],
        opponents=opponents,
        played=_joined(moves),
        before_undo=_joined(moves[: own_turns[-1].number - 1]) if own_turns else None,
        board=replay_data([Replay(so_far, names, focus=len(moves), end=end, marks_blunders=is_reviewed)]),
        since=known if len(moves) > known else None,
        is_reviewed=is_reviewed,
        heading=_heading(so_far, names, visitors_seats, is_reviewed),
        visitor_has_won=so_far.winner in visitors_seats,
        hint=hint(so_far) if "hint" in choices and not is_reviewed else None,
        blunders=_blunders(so_far, names) if is_reviewed else [],
    )


def _opponent(against: str, game: Setup, project: Project) -> Chooser:
    if against == FRIEND:
        return game.rules.legal  # never asked, as both seats are the visitor's
    if against == OWN_CARD:
        strategy = read_strategy(project, game)
        return lambda position: strategy.advice(position).moves
    return chooser(against, game.rules)


def _names(against: str, own_seat: int) -> tuple[str, str]:
    if against == FRIEND:
        return _("Player 1"), _("Player 2")
    opponent = _("Your card") if against == OWN_CARD else _(OPPONENTS[against].title)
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


def _end(game: Review, names: tuple[str, str], visitors_seats: tuple[Seat, ...], is_reviewed: bool) -> str | None:
    """None leaves it to the board, which tells who can force a win. During a game that would spoil it."""
    if not is_reviewed:
        return ""
    if game.winner is None:
        return None
    stuck = seat_after(len(game.turns))
    if visitors_seats == (stuck,):
        return _("You have no legal move left.")
    return _("{player} has no legal move left.", player=names[SEATS.index(stuck)])


def _blunders(game: Review, names: tuple[str, str]) -> list[str]:
    return [
        _(
            "Move {number}: {player} played {move}, but {moves:or} would have won.",
            number=turn.number,
            player=names[SEATS.index(turn.seat)],
            move=turn.move,
            moves=named_moves(turn.winning),
        )
        for turn in game.blunders
    ]


def _joined(moves: list[int]) -> str:
    return ",".join(map(str, moves))
