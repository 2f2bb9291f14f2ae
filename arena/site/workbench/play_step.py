"""Step 2: a game so far, and the opponent's reply."""

import secrets
from dataclasses import dataclass
from typing import Any

from arena.game.pattern import solved_up_to
from arena.game.review import Review, review
from arena.game.rules import SEATS
from arena.game.solver import solved
from arena.reports.replays import Replay, replay_data
from arena.reports.words.rules import named_moves
from arena.site.workbench.card_form import read_strategy
from arena.site.workbench.game_form import Setup
from arena.site.workbench.opponents import OPPONENTS, Chooser, chooser, offered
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
    hint: str
    starred: tuple[int, ...]
    blunders: list[str]


def play(game: Setup, project: Project, choices: Fields) -> Play:
    solved_up_to(game.rule_set, game.start)
    opponents = offered(game.rules)
    against = choices.get("against", "")
    if against not in (*opponents, FRIEND, OWN_CARD):
        against = _DEFAULT_OPPONENT
    own_seat = 1 if choices.get("seat") == SEATS[1] else 0
    visitors_seats = (0, 1) if against == FRIEND else (own_seat,)
    names = _names(against, own_seat)

    with blaming_controls("paper"):
        moves = read_paper_game(choices.get("paper", ""), game.rules) or read_moves(choices.get("played", ""))
        known = len(moves)
        moves += read_moves(choices.get("move", ""))
        so_far = review(game.rules, game.start, moves)
    if "review" not in choices:
        opponent = None if against == FRIEND else _opponent(against, game, project)
        so_far = _played_on(so_far, opponent, visitors_seats)

    moves = [turn.move for turn in so_far.turns]
    own_turns = [turn for turn in so_far.turns if SEATS.index(turn.seat) in visitors_seats and not turn.rolled]
    is_reviewed = so_far.winner is not None or "review" in choices
    wants_hint = "hint" in choices and not is_reviewed
    starred = solved(game.rules).winning_moves(so_far.end) if wants_hint else ()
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
        visitor_has_won=so_far.winner is not None and SEATS.index(so_far.winner) in visitors_seats,
        hint=_hint(starred) if wants_hint else "",
        starred=starred,
        blunders=_blunders(so_far, names) if is_reviewed else [],
    )


def _opponent(against: str, game: Setup, project: Project) -> Chooser:
    if against == OWN_CARD:
        strategy = read_strategy(project, game)
        return lambda position: strategy.advice(position).moves
    return chooser(against, game.rules)


def _played_on(game: Review, opponent: Chooser | None, visitors_seats: tuple[int, ...]) -> Review:
    """With the roll and the opponent's move, where these are due."""
    while game.winner is None:
        if game.awaits_roll:
            options = game.rules.legal(game.end)
        elif opponent and len(game.turns) % 2 not in visitors_seats:
            options = opponent(game.end)
        else:
            break
        game = review(game.rules, game.start, [*(turn.move for turn in game.turns), secrets.choice(options)])
    return game


def _names(against: str, own_seat: int) -> tuple[str, str]:
    if against == FRIEND:
        return _("Player 1"), _("Player 2")
    opponent = _("Your card") if against == OWN_CARD else _(OPPONENTS[against].title)
    return (opponent, _("You")) if own_seat else (_("You"), opponent)


def _heading(game: Review, names: tuple[str, str], visitors_seats: tuple[int, ...], is_reviewed: bool) -> str:
    is_alone = len(visitors_seats) == 1
    if game.winner:
        winner = SEATS.index(game.winner)
        if is_alone and winner in visitors_seats:
            return _("You win!")
        return _("{player} wins!", player=names[winner])
    if is_reviewed:
        return _("The game so far")
    return _("Your turn") if is_alone else _("{player} to move", player=names[len(game.turns) % 2])


def _end(game: Review, names: tuple[str, str], visitors_seats: tuple[int, ...], is_reviewed: bool) -> str | None:
    """None leaves it to the board, which tells who can force a win. During a game that would spoil it."""
    if not is_reviewed:
        return ""
    if game.winner is None:
        return None
    stuck = len(game.turns) % 2
    if visitors_seats == (stuck,):
        return _("You have no legal move left.")
    return _("{player} has no legal move left.", player=names[stuck])


def _hint(winning: tuple[int, ...]) -> str:
    if winning:
        return _("You can force a win with {moves:or}.", moves=named_moves(winning))
    return _("No move wins against best play. Play on, and hope for a blunder!")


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
