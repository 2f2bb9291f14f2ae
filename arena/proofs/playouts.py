"""Tests a bot with memory, whose answers mean nothing outside a whole game."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from arena.entries.bot import Bot
from arena.game.bands import in_order
from arena.game.boards.arrays import Flags, Ints
from arena.game.boards.board import Board, board_of
from arena.game.endings import Ending
from arena.game.model import SEATS, Game, RuleSet, Seat, Start
from arena.game.review import review
from arena.game.solving import solved
from arena.players.answers import FAULT, Answers, Choice, ChoiceTable, Fault
from arena.players.player import Player
from arena.players.player_cache import PlayerCache
from arena.proofs.counterexamples import Counterexample, Counterexamples
from arena.proofs.nodes import Root, is_lost, roots
from arena.store import records
from arena.store.records import Record, Slice
from arena.text.problems import Problem, problem
from arena.tournament.referee import Referee
from arena.tournament.schedule import cut

_MOST_GAMES_PER_START = 500
_MOVE_BUDGET = 5_000_000
_PAIR = ("bot", "opponent")


class _Playout(NamedTuple):
    game: records.PlayedGame
    root: Root
    cut_off: bool  # forfeited because the bot had given up, after its faults in other games
    cause: Problem | None  # of a forfeit


class _Opponent(Player):
    """An opponent that tries every move while it stands to lose, and punishes every slip."""

    def __init__(self, board: Board) -> None:
        self._table = ChoiceTable(board)
        self._numbers: dict[int, int] = {}  # of the choice, by position
        self.resigns: Flags = np.zeros(0, bool)  # by game: those in which the bot's seat is not judged

    def answer(self, positions: Ints, games: Ints, all_games: bool) -> Answers:
        distinct, which = np.unique(positions, return_inverse=True)
        choices = np.array([self._choice(code) for code in distinct.tolist()], np.int64).take(which)
        resigned = np.flatnonzero(self.resigns.take(games))
        choices[resigned] = FAULT
        resignation = Fault(Ending.ILLEGAL, problem("verbatim", text=""))
        return Answers(choices, self._table, dict.fromkeys(resigned.tolist(), resignation))

    def _choice(self, code: int) -> int:
        if code not in self._numbers:
            rules = self.board.rules
            [position] = self.board.decode(np.array([code]))
            moves = solved(rules).winning_moves(position) or rules.legal(position)
            self._numbers[code] = self._table.number(Choice(rules.numbers_of(position, moves)))
        return self._numbers[code]


def play_out(
    bot: Bot, rule_set: RuleSet, starts: Sequence[Start], seat: Seat | None, player_cache: PlayerCache
) -> Counterexamples:
    """The shortest failure seen at each start. If there is none, every start was played to its end."""
    rules = rule_set.rules
    opponent = _Opponent(board_of(rules))
    unplayed = set(starts)
    shortest: dict[Start, Counterexample] = {}
    for number, part in enumerate(_slices(rule_set, unplayed)):
        playouts = _play(bot, opponent, rules, part, seat, number, player_cache)
        finished = [playout for playout in playouts if not playout.cut_off]
        gave_up = len(finished) < len(playouts)
        _note_failures(rules, finished, shortest)
        if gave_up and not shortest:
            _note_failures(rules, playouts, shortest)
        unplayed.difference_update(shortest, (playout.game.start for playout in finished))
        if gave_up:
            break
    return Counterexamples([shortest[start] for start in sorted(shortest, key=in_order)], len(starts) - len(unplayed))


def _slices(rule_set: RuleSet, unplayed: set[Start]) -> Iterator[Slice]:
    """A start comes again if no roll has yet put the bot in a seat that is judged."""
    while starts := tuple(sorted(unplayed, key=in_order)):
        moves = sum(_longest_game(rule_set.rules, [start]) + 1 for start in starts)
        repeats = max(1, min(_MOST_GAMES_PER_START, _MOVE_BUDGET // moves))
        yield from cut(RuleSet(rule_set.name, rule_set.rules, starts), repeats, _longest_game(rule_set.rules, starts))


def _longest_game(rules: Game, starts: Sequence[Start]) -> int:
    return max(solved(rules).longest_game(rules.start(start)) for start in starts)


def _play(
    bot: Bot, opponent: _Opponent, rules: Game, part: Slice, seat: Seat | None, seed: int, player_cache: PlayerCache
) -> list[_Playout]:
    """The games of one block in which the bot is judged."""
    board = board_of(rules)
    roots_of = {start: roots(rules, start, seat) for start in part.starts}
    is_judged = [
        any(root.seat == own_seat for root in roots_of[start])
        for own_seat, start in itertools.product(SEATS, part.starts)
    ]
    opponent.resigns = ~np.repeat(is_judged, part.games)

    referee = Referee(board, part, _longest_game(rules, part.starts) + 1, np.random.default_rng(seed))
    player = player_cache.enter(bot, board, seed)
    opponent.begin(board, seed)
    referee.play([player, opponent])
    player.end()
    result = referee.result()

    causes = {forfeit.kind: forfeit.problem for forfeit in result.sides[0].causes}
    playouts = []
    for number, game in enumerate(Record.unpack(result.record, rules).games(rules, part, _PAIR)):
        root = next(root for root in roots_of[game.start] if list(root.moves) == game.moves[: len(root.moves)])
        if root.seat == ("first" if game.first == _PAIR[0] else "second"):
            playouts.append(_Playout(game, root, bool(referee.cut_off[number]), causes.get(game.ending.word)))
    return playouts


def _note_failures(rules: Game, playouts: list[_Playout], shortest: dict[Start, Counterexample]) -> None:
    lost = [playout for playout in playouts if playout.game.winner != playout.root.seat]
    for playout in sorted(lost, key=lambda playout: len(playout.game.moves)):
        if playout.game.start not in shortest:
            shortest[playout.game.start] = _failure(rules, playout)


def _failure(rules: Game, playout: _Playout) -> Counterexample:
    game, root = playout.game, playout.root
    if is_lost(solved(rules), root.node):
        fault, slip = "lost_start", len(root.moves)
    elif blunders := review(rules, game.start, game.moves).blunders:
        fault, slip = "blunder", blunders[0].number
    else:
        fault, slip = game.ending.word, len(game.moves)
    line, played_on = game.moves[:slip], game.moves[slip:]
    return Counterexample(game.start, root.seat, fault, len(game.moves), line, played_on, playout.cause)
