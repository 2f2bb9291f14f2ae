"""Games as data for the board's scripts, which know no rule of the game and hold no words."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any, Generic, NamedTuple, TypeVar

from arena.game.endings import Ending
from arena.game.positions import Position
from arena.game.review import Review
from arena.game.rules import SEATS, Rules, Seat
from arena.reports.words.games import outcome, window
from arena.reports.words.rules import named_moves
from arena.store.records import Game
from arena.text.language import N_, _, translated

STYLES = ("look.css", "board.css")  # in assets/shared, in the order in which a page needs them
SCRIPTS = ("elements.js", "board.js", "replay.js")

_MOST_FACES = 50
_RING_SIZES = range(3, 9)

Item = TypeVar("Item", bound=Hashable)


class Replay(NamedTuple):
    game: Review
    players: Sequence[str]  # in the first seat and the second
    focus: int = 0  # a long game is cut down to the moves around the one with this number
    end: str | None = None  # said after the last move, in place of the outcome
    marks_blunders: bool = True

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
        return outcome(self.game, self.players) if self.end is None else self.end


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
    """For `replay(data, index)` and `liveBoard(data)` in assets/shared/replay.js."""
    rule_sets = _Numbered[Rules]()
    choices = _Numbered[_Choice]()
    texts = _Numbered[str]()

    @cache  # a report's games meet the same positions again and again
    def choice_number(rules: Rules, position: Position) -> int:
        return choices.number(_choice(rules, position))

    @cache
    def blunder_number(winning: tuple[int, ...]) -> int:
        return texts.number(_("That is a blunder: {moves:or} would have won.", moves=named_moves(winning)))

    games = [_game(replay, rule_sets, choice_number, blunder_number, texts) for replay in replays]
    return {
        "games": games,
        "rules": [_rules(rules) for rules in rule_sets.items],
        "choices": [choice._asdict() | {"supply": dict(choice.supply)} for choice in choices.items],
        "texts": list(texts.items),
        "words": _words(),
    }


def _game(
    replay: Replay,
    rule_sets: _Numbered[Rules],
    choice_number: Callable[[Rules, Position], int],
    blunder_number: Callable[[tuple[int, ...]], int],
    texts: _Numbered[str],
) -> dict[str, Any]:
    game = replay.game
    turns = window(game.turns, replay.focus)
    positions = [turns[0].before, *(turn.after for turn in turns)] if turns else [game.end]
    blunders = {
        step: blunder_number(turn.winning)
        for step, turn in enumerate(turns, 1)
        if turn.blunder and replay.marks_blunders
    }
    return {
        "rules": rule_sets.number(game.rules),
        "start": game.start,
        "players": [texts.number(player) for player in replay.players],
        "winner": SEATS.index(game.winner) if game.winner else None,
        "skipped": turns[0].number - 1 if turns else 0,
        "length": len(game.turns),
        "moves": [turn.move for turn in turns],
        "pile": positions[0].pile,
        "gone": [positions[0].pile - position.pile for position in positions],  # shorter than piles of 15 digits
        "choices": [choice_number(game.rules, position) for position in positions],
        "blunders": blunders,
        "end": texts.number(replay.last_words),
    }


def _choice(rules: Rules, position: Position) -> _Choice:
    legal = rules.legal(position)
    if len(rules.moves) > _MOST_FACES:
        return _Choice((), (), (), _("Allowed now: {moves:and}.", moves=named_moves(legal)) if legal else "")
    barred = rules.barred(position)
    supply = rules.table.supply(position) or {}
    note = _("Barred now: {moves:and}.", moves=named_moves(barred)) if barred else ""
    return _Choice(legal, barred, tuple(supply.items()), note)


def _rules(rules: Rules) -> dict[str, Any]:
    shape = _shape(rules)
    moves = () if shape == "none" else rules.moves
    return {"countsUp": rules.counts_up, "roll": rules.roll, "moves": moves, "shape": shape}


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
