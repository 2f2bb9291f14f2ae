"""Plays a strategy card, which is data and so needs no process."""

import numpy as np

from arena.errors import ArenaError
from arena.game.board import Board, Ints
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
            self._strategy = self._card.under(board.rules)
        except ArenaError as error:
            raise FaultError(Fault(Ending.CRASH, problem("unfit_card", reason=error.text))) from None
        super().begin(board, seed)

    def answer(self, positions: Ints, games: Ints, all_games: bool) -> Answers:
        table = ChoiceTable(self.board)
        choices = []
        for position in self.board.decode(positions):
            advice = self._strategy.advice(position)
            choices.append(table.number(Choice(advice.moves, advice.advised)))
        return Answers(np.array(choices, np.int64), table)
