"""Bots whose answer depends on the position alone, and so is asked for only once."""

from dataclasses import dataclass, field

import numpy as np

from arena.game.board import TABLE_POSITIONS, Board, Ints
from arena.game.cards import Card
from arena.players.answers import FATAL_FAULTS, FAULT, UNASKED, Answers, Choice, ChoiceTable, Failed, Fault
from arena.players.player import Player

_KEPT_TABLES = 16


class CardPlayer(Player):
    """A card is data, not code, so it needs no process."""

    pure = True

    def __init__(self, card: Card) -> None:
        self._card = card

    def begin(self, board: Board, seed: int) -> None:
        self._board = board

    def ask(self, positions: Ints, games: Ints) -> Answers:
        menu, choices = ChoiceTable(self._board), []
        for position in positions.tolist():
            pile, last = self._board.pile_and_last(position)
            legal = self._board.rules.legal(pile, last)
            move = self._card.advice(pile, last, legal)
            choices.append(menu.number(Choice((move,)) if move else Choice(legal, advised=False)))
        return Answers(np.array(choices, np.int64), menu)


@dataclass
class _Table:
    menu: ChoiceTable
    choices: Ints = field(default_factory=lambda: np.zeros(0, np.int64))  # by position
    faults: dict[int, Fault] = field(default_factory=dict)  # by position
    output: str = ""


class MemoisedPlayer(Player):
    """Keeps a pure player's answers. A block's games are the same whichever answers were known before it."""

    pure = True

    def __init__(self, source: Player, source_seed: int) -> None:
        self._source, self._source_seed = source, source_seed
        self._tables: dict[Board, _Table] = {}
        self._source_board: Board | None = None

    def adopt(self, board: Board, output: str) -> None:
        """Note that the source has just been loaded for this board, and what it printed."""
        self._source_board = board
        self._tables[board] = _Table(ChoiceTable(board), output=output)

    def begin(self, board: Board, seed: int) -> None:
        self._board = board
        self._table = self._tables.pop(board) if board in self._tables else _Table(ChoiceTable(board))
        self._tables[board] = self._table
        while len(self._tables) > _KEPT_TABLES:
            del self._tables[next(iter(self._tables))]
        self._fatal_positions: dict[int, Fault] = {}
        self._source_asked = False

    def ask(self, positions: Ints, games: Ints) -> Answers:
        table, highest = self._table, int(positions.max())
        if len(table.choices) <= highest < TABLE_POSITIONS:
            table.choices = np.concatenate([table.choices, np.full(highest + 1 - len(table.choices), UNASKED)])
        if highest < len(table.choices):
            choices = table.choices.take(positions)
            if choices.min() > FAULT:
                return Answers(choices, table.menu)
        return self._ask_for_the_rest(positions)

    def end(self) -> str:
        if self._source_asked:
            self._table.output = max(self._table.output, self._source.end(), key=len)
        return self._table.output

    def close(self) -> None:
        self._source.close()

    def _ask_for_the_rest(self, positions: Ints) -> Answers:
        table = self._table
        distinct, which = np.unique(positions, return_inverse=True)
        small = np.searchsorted(distinct, len(table.choices))
        known = np.full(len(distinct), UNASKED)
        known[:small] = table.choices.take(distinct[:small])
        faults = {int(at): table.faults[int(distinct[at])] for at in np.flatnonzero(known == FAULT)}

        retired = self._count_fatal(distinct, faults)
        while not retired and len(unknown := np.flatnonzero(known == UNASKED)):
            fresh = self._ask_source(distinct[unknown])
            known[unknown] = table.menu.adopt(fresh.choices, fresh.menu)
            faults |= {int(unknown[question]): fault for question, fault in fresh.faults.items()}
            retired = self._count_fatal(distinct, faults) or (None if fresh.faults else fresh.retired)
        table.choices[distinct[:small]] = known[:small]
        table.faults |= {int(distinct[at]): fault for at, fault in faults.items() if at < small}

        choices = known.take(which)
        by_question = {int(question): faults[int(which[question])] for question in np.flatnonzero(choices == FAULT)}
        return Answers(choices, table.menu, by_question, retired)

    def _count_fatal(self, distinct: Ints, faults: dict[int, Fault]) -> Fault | None:
        self._fatal_positions |= {int(distinct[at]): fault for at, fault in faults.items() if fault.fatal}
        return self._fatal_positions[min(self._fatal_positions)] if len(self._fatal_positions) >= FATAL_FAULTS else None

    def _ask_source(self, positions: Ints) -> Answers:
        self._source_asked = True
        try:
            if self._source_board is not self._board or not self._source.is_loaded():
                self._source.end()
                self._source_board = None
                self._source.begin(self._board, self._source_seed)
                self._source_board = self._board
        except Failed as failure:
            return Answers(np.full(len(positions), UNASKED), self._table.menu, retired=failure.fault)
        self._source.seconds_left = self.seconds_left
        answers = self._source.ask(positions, positions)
        self.seconds_left = self._source.seconds_left
        return answers
