"""Plays a strategy card, which is data and so needs no process."""

import numpy as np

from arena.errors import ArenaError
from arena.game.boards.arrays import Ints
from arena.game.boards.board import Board
from arena.game.cards import Card
from arena.game.endings import Ending
from arena.players.answers import Answers, Choice, ChoiceTable, Fault, FaultError
from arena.players.player import Player
from arena.text.problems import problem


class CardPlayer(Player):
    pure = True
    claims_purity = True

    def __init__(self, card: Card) -> None:
        self._card = card

    def begin(self, board: Board, seed: int) -> None:
        try:
            self._strategy = self._card.as_entry(board.rules)
        except ArenaError as error:
            raise FaultError(Fault(Ending.CRASH, problem("unfit_card", reason=error.text))) from None
        super().begin(board, seed)

    def answer(self, positions: Ints, games: Ints, all_games: bool) -> Answers:
        rules, choices = self.board.rules, []
        for position in self.board.decode(positions):
            advice = self._strategy.advice(position)
            choices.append(Choice(rules.numbers_of(position, advice.moves), advice.advised))
        table = ChoiceTable(self.board)
        return Answers(np.array(list(map(table.number, choices)), np.int64), table)
