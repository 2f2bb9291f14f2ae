"""Plays on in a pupil's game against their own bot. It solves and runs the bot, so it is a job for a child."""

from dataclasses import replace

from arena.api.sparring import opponent
from arena.config.tournament import Config
from arena.contest.marking import Upload, runnable
from arena.game.model import Move, Position, RuleSet, Seat
from arena.game.review import review
from arena.game.solving.reach import check_solvable
from arena.game.sparring import advance
from arena.players.player_cache import Unloadable
from arena.reports.feedback.positions import starts_leading_to
from arena.reports.replays import Replay, replay_data
from arena.reports.words.games import hint, names_in_seats, outcome
from arena.store.records import place_of
from arena.text.language import _
from arena.text.problems import Problem

_MOST_SEARCHED = 20_000  # positions


def way_to(rule_set: RuleSet, pile: int, last: int | None) -> tuple[int, list[Move]]:
    """A start and moves that come to this position of one pile. Failing that, a game that starts at the pile."""
    game = rule_set.one_pile
    seen: set[Position] = set()
    for start in starts_leading_to(rule_set, pile, last):
        ways: list[tuple[Position, list[Move]]] = [(each.position, [*each.moves]) for each in game.openings(start)]
        while ways and len(seen) < _MOST_SEARCHED:
            position, moves = ways.pop()
            if place_of(game, position) == (pile, last):
                return start, moves
            if position not in seen and game.left(position) > pile:
                seen.add(position)
                ways += [(game.after(position, move), [*moves, move]) for move in game.legal(position)]
    return pile, []


class GameSoFar:
    """What the page shows, once the roll and the bot's move are made, if these were due."""

    def __init__(
        self, upload: Upload, name: str, config: Config, rule_set: RuleSet, seat: Seat, moves: list[Move], hinted: bool
    ) -> None:
        """`name` is the bot's, `seat` is the pupil's, and the rule set has only the game's start."""
        rules, [start] = rule_set.rules, rule_set.starts
        config = replace(config, limits=rule_set.limits or config.limits)

        def ask_bot(position: Position) -> tuple[Move, ...] | Problem:
            """The bot is loaded only if it is asked."""
            try:
                with opponent(*runnable(upload, config), rules) as choose:
                    return choose(position)
            except Unloadable as unloadable:
                return unloadable.fault.problem

        check_solvable(rule_set)
        game, self.forfeit = advance(review(rules, start, moves), ask_bot, [seat])
        self.moves = game.moves
        self.is_over = game.winner is not None or self.forfeit is not None
        self.hint = hint(game) if hinted and not self.is_over else None
        players = names_in_seats(seat, _("You"), name)
        end = outcome(game, players, reader=seat) if game.winner else ""
        offered = () if self.is_over else rules.legal(game.end)
        replay = Replay(game, players, len(game.turns), end, marks_blunders=self.is_over, offered=offered)
        self.board = replay_data([replay])
