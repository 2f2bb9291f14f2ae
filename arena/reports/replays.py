"""Games as data for the board's scripts, which know no rule of the game and hold no words."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any, Generic, NamedTuple, TypeVar

from arena.game import notation
from arena.game.bundled import family_of
from arena.game.endings import Ending
from arena.game.piles_rules import PilesRules
from arena.game.positions import Position
from arena.game.review import Review, Turn
from arena.game.rules import SEATS, AnyPosition, AnyRules, Move, Rules, Seat
from arena.reports.words.games import SHOWN_WINNING, lost_from_the_start, memory_of_piles, outcome, window
from arena.reports.words.rules import named_moves
from arena.store.records import Game
from arena.text.language import N_, _, paragraph, translated

STYLES = ("look.css", "board.css")  # in assets/shared, in the order in which a page needs them
SCRIPTS = ("elements.js", "board.js", "piles.js", "replay.js")

_MOST_FACES = 50
_RING_SIZES = range(3, 9)
# How a bundled game with several piles is drawn, and how its moves are chosen. Any other game is plain piles.
_PLAIN_PILES = ("piles", N_("Press a counter, or choose from the list."))
_PILES_AT_ONCE = ("piles", N_("Press a counter. To take from another pile too, press there next."))
_LOOKS = {
    "nim": ("piles", N_("Press a counter to take it, with all those after it.")),
    "wythoff": _PILES_AT_ONCE,
    "moore": _PILES_AT_ONCE,
    "chomp": ("chocolate", N_("Press the square where you bite.")),
    "kayles": ("pins", N_("Press a pin. To knock down two, press its neighbour next.")),
    "dawson": ("row", N_("Press a counter to take it, with its neighbours.")),
}

Item = TypeVar("Item", bound=Hashable)


class Replay(NamedTuple):
    game: Review
    players: Sequence[str]  # in the first seat and the second
    focus: int = 0  # a long game is cut down to the moves around the one with this number
    end: str | None = None  # said after the last move, in place of the outcome
    marks_blunders: bool = True
    offered: tuple[Move, ...] = ()  # on a live board of several piles, the moves to choose from
    gives_reason: bool = True  # for a loss with no blunder

    @staticmethod
    def of(game: Game, reviewed: Review, names: Mapping[str, str], learner: Seat | None = None) -> "Replay":
        """A game that the referee recorded, with its focus on the learner's first blunder."""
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


class _Choice(NamedTuple):
    """What a position offers its player."""

    legal: tuple[int, ...]
    barred: tuple[int, ...]
    supply: tuple[tuple[int, int], ...]
    note: str


class _Numbered(Generic[Item]):
    """Things that many games share. Each is sent once, and the games give its number."""

    def __init__(self) -> None:
        self.items: dict[Item, int] = {}

    def number(self, item: Item) -> int:
        return self.items.setdefault(item, len(self.items))


def replay_data(replays: Iterable[Replay]) -> dict[str, Any]:
    """For `replay(data, index)` and `liveBoard(data)` in assets/shared/replay.js. No game's file is run."""
    shared = _Shared()
    games = [shared.game(replay) for replay in replays]
    return {
        "games": games,
        "rules": [_rules(rules) for rules in shared.rules.items],
        "choices": [choice._asdict() | {"supply": dict(choice.supply)} for choice in shared.choices.items],
        "texts": list(shared.texts.items),
        "words": _words(),
    }


class _Shared:
    """What the games of one page have in common."""

    def __init__(self) -> None:
        self.rules = _Numbered[AnyRules]()
        self.choices = _Numbered[_Choice]()
        self.texts = _Numbered[str]()
        # A report's games meet the same positions again and again.
        self._choice = cache(self._number_choice)
        self._blunder = cache(self._number_blunder)

    def game(self, replay: Replay) -> dict[str, Any]:
        game, rules = replay.game, replay.game.rules
        turns = window(game.turns, replay.focus)
        positions = [turns[0].before, *(turn.after for turn in turns)] if turns else [game.end]
        marked = [(step, turn) for step, turn in enumerate(turns, 1) if turn.blunder and replay.marks_blunders]
        if isinstance(rules, Rules):
            board = self._one_pile(rules, turns, positions)
        else:
            board = self._piles(rules, positions) | {"offered": replay.offered}
        return board | {
            "rules": self.rules.number(rules),
            "start": notation.to_data(game.start),
            "players": [self.texts.number(player) for player in replay.players],
            "winner": SEATS.index(game.winner) if game.winner else None,
            "skipped": turns[0].number - 1 if turns else 0,
            "length": len(game.turns),
            "blunders": {step: self._blunder(turn.winning) for step, turn in marked},
            "end": self.texts.number(replay.last_words),
        }

    def _one_pile(self, rules: Rules, turns: Sequence[Turn], positions: list[Position]) -> dict[str, Any]:
        return {
            "moves": [turn.move for turn in turns],
            "pile": positions[0].pile,
            "gone": [positions[0].pile - position.pile for position in positions],  # shorter than piles of 15 digits
            "choices": [self._choice(rules, position) for position in positions],
        }

    def _piles(self, rules: AnyRules, positions: list[AnyPosition]) -> dict[str, Any]:
        return {
            "piles": [rules.left(position) for position in positions],
            "memory": [list(map(self.texts.number, memory_of_piles(rules, position))) for position in positions],
        }

    def _number_choice(self, rules: Rules, position: Position) -> int:
        return self.choices.number(_choice(rules, position))

    def _number_blunder(self, winning: tuple[Move, ...]) -> int:
        moves = named_moves(winning)[:SHOWN_WINNING]
        return self.texts.number(_("That is a blunder: {moves:or} would have won.", moves=moves))


def _choice(rules: Rules, position: Position) -> _Choice:
    legal = rules.legal(position)
    if len(rules.moves) > _MOST_FACES:
        return _Choice((), (), (), _("Allowed now: {moves:and}.", moves=named_moves(legal)) if legal else "")
    barred = rules.barred(position)
    supply = rules.table.supply(position) or {}
    note = _("Barred now: {moves:and}.", moves=named_moves(barred)) if barred else ""
    return _Choice(legal, barred, tuple(supply.items()), note)


def _rules(rules: AnyRules) -> dict[str, Any]:
    if isinstance(rules, PilesRules):
        look, how_to_move = _LOOKS.get(family_of(rules) or "", _PLAIN_PILES)
        return {"verb": "leaves", "look": look, "howToMove": translated(how_to_move)}
    assert isinstance(rules, Rules)
    shape = _shape(rules)
    moves = () if shape == "none" else rules.moves
    verb = "adds" if rules.counts_up else "takes"
    return {"verb": verb, "countsUp": rules.counts_up, "roll": rules.roll, "moves": moves, "shape": shape}


def _shape(rules: Rules) -> str:
    if len(rules.moves) > _MOST_FACES:
        return "none"
    if rules.forbid_opposite and rules.moves == (1, 2, 3, 4, 5, 6):
        return "die"
    if rules.forbid_repeat and len(rules.moves) in _RING_SIZES:
        return "ring"
    return "tiles"


def _words() -> dict[str, str]:
    """The scripts fill in the names in braces."""
    templates = {
        "pile": N_("Pile: {pile}"),
        "total": N_("Total: {total} of {goal}"),
        "more": N_("{count} more, not drawn"),
        "opening": N_("First to move: {first}. Second: {second}."),
        "skipped": N_("This is the game after move {number}."),
        "takes": N_("Move {number}: {player} took {move}."),
        "adds": N_("Move {number}: {player} added {move}."),
        "rolls": N_("Move {number}: {player} rolled {move}."),
        "leaves": N_("Move {number}: {player} left {move}."),
        "leave": N_("What do you leave?"),
        "goesOn": N_("The game goes on to move {number}."),
        "take": N_("Take {move}"),
        "add": N_("Add {move}"),
        "yourMove": N_("Your move"),
        "move": N_("Make the move"),
        "start": N_("Rewind"),
        "back": N_("Back"),
        "next": N_("Next"),
        "play": N_("Autoplay"),
        "pause": N_("Pause"),
        "toBlunder": N_("Next blunder"),
    }
    return {name: translated(template) for name, template in templates.items()}
