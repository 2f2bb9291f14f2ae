"""`arena.start` and `arena.review`: a single game."""

import random
from collections.abc import Iterable, Sequence
from functools import lru_cache

from arena.config.lookup import Source, find_rule_set
from arena.config.moves import parse_game
from arena.config.numbers import as_python
from arena.config.starts import with_start
from arena.game import review as reviewing
from arena.game.model import Game
from arena.game.notation import written
from arena.game.solving.reach import check_solvable
from arena.players.host.state import Rules, State, States
from arena.reports.words.games import review_in_words

Typed = int | str | Sequence[int]  # a pile or a move, or several piles as `3+4+5` or (3, 4, 5)


class Reviewed:
    def __init__(self, game: reviewing.Review) -> None:
        self._game = game
        self.winner = game.winner
        self.blunders = [turn.number for turn in game.blunders]

    def to_dict(self) -> dict[str, object]:
        """Give what `arena review --json` prints."""
        return {"winner": self.winner, "blunders": self.blunders}

    def __repr__(self) -> str:
        return review_in_words(self._game)

    def _repr_html_(self) -> str:
        from arena.reports.notebook import review_html

        return review_html(self._game)


def start(rules: Source, start: Typed) -> State:
    """Give the state before the first move, as a bot would see it.

    Args:
        rules: A preset such as "dice", a game's file, a YAML file, CONFIG:NAME, or a dict of rules.
        start: A pile, or several piles as "3+4+5" or (3, 4, 5).
    """
    rule_set = with_start(find_rule_set(rules), _as_text(start))
    found = rule_set.rules
    from_any_start = found.changed(starts=()) if found.starts else found
    return _as_bots_see(from_any_start).start(rule_set.starts[0])


def review(rules: Source, start: Typed, moves: str | Iterable[Typed]) -> Reviewed:
    """Give the `winner` of one game, and the numbers of the moves that were `blunders`.

    Args:
        rules: A preset such as "dice", a game's file, a YAML file, CONFIG:NAME, or a dict of rules.
        start: A pile, or several piles as "3+4+5" or (3, 4, 5).
        moves: The amounts taken or, with several piles, the piles that each move left. Text is split at spaces.
            On a board, a move may be its squares, such as "b1-b2".
    """
    rule_set = with_start(find_rule_set(rules), _as_text(start))
    check_solvable(rule_set)
    is_listed = isinstance(moves, Iterable) and not isinstance(moves, str)
    typed = " ".join(map(_as_text, moves)) if is_listed else str(moves)
    return Reviewed(reviewing.review(rule_set.rules, rule_set.starts[0], parse_game(rule_set.rules, typed)))


@lru_cache(maxsize=16)
def _as_bots_see(rules: Game) -> Rules:
    """The result is cached, so that a learner's games share their states."""
    return States(rules.table, random.Random()).rules


def _as_text(value: object) -> str:
    """A value is turned into text, so that it passes the same checks as on the command line."""
    value = as_python(value)
    return written(tuple(value)) if isinstance(value, tuple | list) else str(value)
