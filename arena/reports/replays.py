"""Games as data for the board's scripts, which know no rule of the game."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from arena.game.endings import Ending
from arena.game.model import SEATS, Game, Move, Position, Seat
from arena.game.notation import to_data
from arena.game.picture import Picture
from arena.game.review import Review, Turn, review
from arena.reports.scripts import script_words
from arena.reports.words.games import lost_from_the_start, missed_moves, outcome, window
from arena.store.records import PlayedGame
from arena.text.language import _, paragraph

STYLES = ("look.css", "board.css")  # in assets/shared, in the order in which a page needs them
SCRIPTS = ("elements.js", "board.js", "piles.js", "grid.js", "replay.js")

_MOST_MOVES_ON_SQUARES = 400  # such a game is not cut, since earlier moves give the squares their colours


class Replay(NamedTuple):
    game: Review
    players: Sequence[str]  # in the first seat and the second
    focus: int = 0  # a long game is cut down to the moves around the one with this number
    end: str | None = None  # said after the last move, in place of the outcome
    marks_blunders: bool = True
    offered: tuple[Move, ...] = ()  # on a live board, the legal moves to choose from
    gives_reason: bool = True  # for a loss with no blunder

    @staticmethod
    def of(game: PlayedGame, rules: Game, names: Mapping[str, str], learner: Seat | None = None) -> "Replay":
        """A game that the referee recorded, with its focus on the learner's first blunder."""
        reviewed = review(rules, game.start, game.moves, game.known)
        players = names[game.first], names[game.second]
        winner, loser = players if game.winner == "first" else reversed(players)
        focus = next((turn.number for turn in reviewed.blunders if turn.seat == learner), 0)
        end = None
        if game.ending == Ending.ADJUDICATED:
            end = _("The game reached the move limit, and the solver gave it to {winner}.", winner=winner)
        elif game.ending != Ending.NO_MOVE:
            end = _("{loser} forfeits, so {winner} wins.", loser=loser, winner=winner)
        return Replay(reviewed, players, focus, end)

    @property
    def last_words(self) -> str:
        ending = outcome(self.game, self.players) if self.end is None else self.end
        reason = lost_from_the_start(self.game) if self.gives_reason else ""
        return paragraph(filter(None, [ending, reason]))


def replay_data(replays: Iterable[Replay]) -> dict[str, Any]:
    """The data for `replay(data, index)` and `liveBoard(data)` in assets/shared/replay.js."""
    shared = _Shared()
    games = [shared.game(replay) for replay in replays]
    return {
        "games": games,
        "rules": [
            {"verb": rules.verb, "roll": rules.roll, "howToMove": rules.how_to_press()} for rules in shared.rules
        ],
        "pictures": [
            {"look": each.look, "notes": each.notes, "faces": each.faces and each.faces._asdict(), "rows": each.rows}
            for each in shared.pictures
        ],
        "texts": list(shared.texts),
        "words": script_words(f"shared/{name}" for name in SCRIPTS),
    }


class _Shared:
    """What the games of one page have in common. Each such thing is sent once, and the games give its number."""

    def __init__(self) -> None:
        self.rules: dict[Game, int] = {}
        self.pictures: dict[Picture, int] = {}  # without their piles and goal, so that many positions share one
        self.texts: dict[str, int] = {}
        # A report's games meet the same positions again and again, so each is drawn and worded only once.
        self._drawn: dict[tuple[int, Position], int] = {}
        self._blunders: dict[tuple[int, Position, tuple[Move, ...]], int] = {}

    def game(self, replay: Replay) -> dict[str, Any]:
        game, rules = replay.game, replay.game.rules
        rules_number, has_squares = _number(self.rules, rules), rules.has_picture
        is_whole = has_squares and len(game.turns) <= _MOST_MOVES_ON_SQUARES
        turns = game.turns if is_whole else window(game.turns, replay.focus)
        positions = [turns[0].before, *(turn.after for turn in turns)] if turns else [game.end]
        piles = list(map(rules.piles, positions))
        least = min(min(each, default=0) for each in piles)  # taken off the piles, which may have 15 digits
        marked = [(step, turn) for step, turn in enumerate(turns, 1) if turn.blunder and replay.marks_blunders]
        return {
            "rules": rules_number,
            "start": to_data(game.start),
            "goal": rules.picture(game.start, game.end).goal if rules.counts_up else None,
            "players": [_number(self.texts, player) for player in replay.players],
            "winner": SEATS.index(game.winner) if game.winner else None,
            "skipped": turns[0].number - 1 if turns else 0,
            "length": len(game.turns),
            "moves": [rules.move_name(turn.before, turn.move) if has_squares else to_data(turn.move) for turn in turns],
            "least": least,
            "piles": [[pile - least for pile in each] for each in piles],
            "pictures": [self._picture(game, rules_number, position) for position in positions],
            "offered": replay.offered,
            "offeredSquares": [
                {"name": rules.move_name(game.end, move), "changes": rules.changes(game.end, move)}
                for move in (replay.offered if has_squares else ())
            ],
            "blunders": {step: self._blunder(game, rules_number, turn) for step, turn in marked},
            "end": _number(self.texts, replay.last_words),
        }

    def _picture(self, game: Review, rules_number: int, position: Position) -> int:
        key = rules_number, position
        if key not in self._drawn:
            picture = game.rules.picture(game.start, position)
            self._drawn[key] = _number(self.pictures, picture._replace(piles=(), goal=None))
        return self._drawn[key]

    def _blunder(self, game: Review, rules_number: int, turn: Turn) -> int:
        key = rules_number, turn.before, turn.winning
        if key not in self._blunders:
            sentence = _("That is a blunder: {moves:or} would have won.", moves=missed_moves(game, turn))
            self._blunders[key] = _number(self.texts, sentence)
        return self._blunders[key]


def _number(numbers: dict[Any, int], item: Hashable) -> int:
    return numbers.setdefault(item, len(numbers))
