"""Tests a bot with memory, whose answers mean nothing outside a whole game."""

from collections.abc import Sequence

import numpy as np

from arena.entries.bot import Bot
from arena.game.board import Board, Flags, Ints, board_of
from arena.game.endings import Ending
from arena.game.review import review
from arena.game.rules import SEATS, RuleSet, Seat
from arena.game.solver import solved
from arena.players.answers import FAULT, Answers, Choice, ChoiceTable, Fault
from arena.players.memoised_player import MemoisedPlayer
from arena.players.player import Player
from arena.players.player_cache import PlayerCache
from arena.proofs.failures import Failure, known_failure
from arena.proofs.search import openings
from arena.store.records import Game, Record
from arena.tournament.referee import Referee
from arena.tournament.schedule import cut

_MOST_GAMES_PER_START = 500
_MOVE_BUDGET = 5_000_000


class _Punisher(Player):
    """Tries every move while it stands to lose, and never lets a slip go."""

    def begin(self, board: Board, seed: int) -> None:
        self._board = board

    def ask(self, positions: Ints, games: Ints) -> Answers:
        rules, menu = self._board.rules, ChoiceTable(self._board)
        asked = map(self._board.pile_and_last, positions.tolist())
        choices = [menu.number(Choice(solved(rules).winning_moves(*each) or rules.legal(*each))) for each in asked]
        return Answers(np.array(choices), menu)


class _Selective(Player):
    """Resigns at once the games in which the bot has the seat that it is not judged in."""

    def __init__(self, player: Player, unjudged: Flags) -> None:
        self._player, self._unjudged = player, unjudged

    def begin(self, board: Board, seed: int) -> None:
        self._player.begin(board, seed)

    def ask(self, positions: Ints, games: Ints) -> Answers:
        answers, resigned = self._player.ask(positions, games), np.flatnonzero(self._unjudged.take(games))
        answers.choices[resigned] = FAULT
        answers.faults = dict.fromkeys(resigned.tolist(), Fault(Ending.ILLEGAL, "resigned"))
        return answers


def spar(
    bot: Bot, rule_set: RuleSet, starts: Sequence[int], seat: Seat | None, player_cache: PlayerCache
) -> tuple[list[Failure], int]:
    """The shortest failure seen at each start, and the number of starts that were played out."""
    rules, board = rule_set.rules, board_of(rule_set.rules)
    repeats = max(1, min(_MOST_GAMES_PER_START, _MOVE_BUDGET // sum(rules.longest_game(start) + 1 for start in starts)))
    punisher, shortest, played = MemoisedPlayer(_Punisher(), 0), dict[int, Failure](), set[int]()
    for number, part in enumerate(cut(RuleSet(rule_set.name, rules, tuple(starts)), repeats, starts[-1])):
        referee = Referee(board, part, starts[-1] + 1, np.random.default_rng(number))
        player = player_cache.enter(bot, board, number)
        judged = [{opening.seat for opening in openings(rules, start, seat)} for start in part.starts]
        unjudged = np.repeat([own not in seats for own in SEATS for seats in judged], part.games)
        opponent = _Selective(punisher, unjudged)
        opponent.begin(board, number)
        referee.play([player, opponent])
        player.end()
        result, cut_off = referee.result(), referee.cut_off
        problems = {cause.kind: cause.message for cause in result.sides[0].causes}
        games = Record.unpack(result.record, rules).games(rules, part, ("bot", "opponent"))
        finished = [game for at, game in enumerate(games) if not (cut_off[at] or unjudged[at])]
        for game in sorted(finished, key=lambda game: len(game.moves)):
            played.add(game.start)
            known = shortest.get(game.start)
            if known is None and (failure := _failure(game, rule_set, seat, problems)):
                shortest[game.start] = failure
        if cut_off.any() and shortest:
            break
    return [shortest[start] for start in sorted(shortest)], len(played)


def _failure(game: Game, rule_set: RuleSet, seat: Seat | None, problems: dict[str, str]) -> Failure | None:
    rules, own = rule_set.rules, SEATS[game.first != "bot"]
    if game.winner == own:
        return None
    opening = next(each for each in openings(rules, game.start, seat) if each.roll == game.moves[: len(each.roll)])
    if opening.seat != own:
        return None
    problem = problems.get(game.ending.word, "")
    if solved(rules).wins(*opening.node[:2]) != opening.node[2]:
        return known_failure(game.start, own, "lost_start", opening.roll, game.moves, problem)
    if blunders := review(rules, game.start, game.moves).blunders:
        return known_failure(game.start, own, "blunder", game.moves[: blunders[0].number], game.moves, problem)
    return known_failure(game.start, own, game.ending.word, game.moves, game.moves, problem)
