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
        game = board.rules.subtraction
        try:
            self._strategy = self._card.under(game) if game else None
        except ArenaError as error:
            raise FaultError(Fault(Ending.CRASH, problem("unfit_card", reason=error.text))) from None
        super().begin(board, seed)

    def answer(self, positions: Ints, games: Ints, all_games: bool) -> Answers:
        """A card speaks of one pile, so it has no advice for several."""
        if self._strategy:
            advice = map(self._strategy.advice, self.board.decode(positions))
            choices = [Choice(each.moves, each.advised) for each in advice]
        else:
            counts = self.board.count_legal(positions).tolist()
            choices = [Choice(tuple(range(1, count + 1)), advised=False) for count in counts]
        table = ChoiceTable(self.board)
        return Answers(np.array(list(map(table.number, choices)), np.int64), table)
