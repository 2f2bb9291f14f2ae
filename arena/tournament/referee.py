"""Plays all the games of a block in lock step, asking each bot for a whole batch of moves at a time."""

import itertools
import time
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from arena.game.board import Board, Flags, Ints
from arena.game.endings import Ending
from arena.game.positions import Position
from arena.game.rules import Rules
from arena.players.answers import FAULT, Fault
from arena.players.player import Player
from arena.store.records import BlockResult, Forfeit, Record, SideTotals, Slice, move_type, pack_wins


class Referee:
    """Sides 0 and 1 are the two bots. Side 0 moves first in the first half of the games."""

    def __init__(self, board: Board, part: Slice, most_moves: int, rng: np.random.Generator) -> None:
        self._board, self._part, self._most_moves, self._rng = board, part, most_moves, rng
        starts = board.starts(part.starts).repeat(part.games)
        self._half, count = len(starts), 2 * len(starts)
        self._openers = np.arange(2, dtype=np.uint8).repeat(self._half)
        self._winners = np.zeros(count, np.uint8)  # sides
        self._endings = np.zeros(count, np.uint8)
        self._steps: list[NDArray[np.uint8 | np.uint16]] = []  # each game's move at each step, or 0
        self._move_type = move_type(board.rules)
        self.sides = SideTotals(count), SideTotals(count)
        self.cut_off = np.zeros(count, bool)  # forfeited for the bot's faults in other games

        board.tabulate_up_to(part.starts[-1])
        starts = np.concatenate([starts, starts])
        rolls = board.rolls(starts, rng)
        self._opening = board.after(starts, rolls)
        self._rolled = (rolls > 0).astype(np.uint8)
        self._steps.append(rolls.astype(self._move_type))
        self._first_asked = self._openers ^ self._rolled
        self._favoured = self._first_asked ^ ~board.won(self._opening)

    def play(self, players: Sequence[Player], checkpoint: Callable[[], None] = lambda: None) -> None:
        """Games in which side 1 is asked first join a step late, so each step asks just one bot about all games."""
        board = self._board
        games, positions, won = np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0, bool)
        for step in itertools.count():
            checkpoint()
            mover = step % 2
            if step < 2:
                joining = np.flatnonzero(self._first_asked == step)
                games = np.concatenate([games, joining])
                positions = np.concatenate([positions, self._opening[joining]])
                won = board.won(positions)
            over = self._finish(step, games, positions, won)
            if _count(over):
                going = (~over).nonzero()[0]
                games, positions, won = games.take(going), positions.take(going), won.take(going)
            if len(games):
                games, positions, won = self._move(players[mover], step, games, positions, won)
            if step and not len(games):
                return

    def walk_over(self, faults: Sequence[Fault | None]) -> None:
        """End every game unplayed, because a bot did not load. If neither did, the first seat forfeits."""
        self._steps.clear()
        for side, fault in enumerate(faults):
            if fault:
                games = np.flatnonzero(self._openers == side) if all(faults) else np.arange(2 * self._half)
                self._forfeit(side, games, fault, None)
                self.sides[side].chances += _count(self._favoured[games] == side)

    def result(self) -> BlockResult:
        for number, side in enumerate(self.sides):
            wins, favoured = self._winners == number, self._favoured == number
            side.wins, side.favoured, side.converted = map(_count, (wins, favoured, wins & favoured))
        seats = self._winners ^ self._openers
        first_wins = (seats == 0).reshape(-1, self._part.games).sum(axis=1)
        moves = np.array(self._steps, self._move_type).reshape(-1, len(seats))
        made = moves != 0
        record = Record(made.sum(axis=0), seats, self._endings, moves.T.ravel().compress(made.T.ravel()))
        return BlockResult(self.sides, pack_wins(first_wins), record.pack(self._board.rules))

    def _finish(self, step: int, games: Ints, positions: Ints, won: Flags) -> Flags:
        over = self._board.stuck(positions)
        if step + 1 >= self._most_moves:
            cut_short = ~over & (step - self._first_asked[games].astype(int) + self._rolled[games] >= self._most_moves)
            self._endings[games[cut_short]] = Ending.ADJUDICATED
            over |= cut_short
        if len(ended := over.nonzero()[0]):
            self._winners[games.take(ended)] = won.take(ended) == step % 2
        return over

    def _move(self, player: Player, step: int, games: Ints, positions: Ints, won: Flags) -> tuple[Ints, Ints, Flags]:
        mover, board = step % 2, self._board
        side, began = self.sides[mover], time.perf_counter()
        answers = player.ask(positions, games, self._half)
        side.seconds += time.perf_counter() - began
        choices = answers.choices
        side.chances += _count(won)
        if answers.faults:
            self._forfeit_each(mover, games, positions, answers.faults)
            going = choices != FAULT
            games, positions, won, choices = games[going], positions[going], won[going], choices[going]
            if not len(games):
                return games, positions, won
        moves = answers.table.pick(choices, self._rng)
        made = np.zeros(len(self._winners), self._move_type)
        made[games] = moves.astype(self._move_type)
        self._steps.append(made)
        positions = board.after(positions, moves)
        won_next = board.won(positions)
        side.kept += len(games) - _count(won_next)
        return games, positions, won_next

    def _forfeit_each(self, side: int, games: Ints, positions: Ints, faults: dict[int, Fault]) -> None:
        self.cut_off[games[[question for question, fault in faults.items() if fault.gave_up]]] = True
        by_kind: dict[Ending, list[int]] = {}
        for question in sorted(faults):
            by_kind.setdefault(faults[question].kind, []).append(question)
        for questions in by_kind.values():
            [position] = self._board.decode(positions[questions[:1]])
            fault = faults[questions[0]]
            self._forfeit(side, games[questions], fault, None if fault.gave_up else position)

    def _forfeit(self, side: int, games: Ints, fault: Fault, position: Position | None) -> None:
        self._winners[games], self._endings[games] = 1 - side, fault.kind
        add_forfeits(self.sides[side], len(games), fault, self._board.rules, position)


def add_forfeits(side: SideTotals, games: float, fault: Fault, rules: Rules, position: Position | None) -> None:
    cause = next((cause for cause in side.causes if cause.kind == fault.kind.word), None)
    if cause:
        cause.games += games
    elif games:
        where = () if position is None else (position.pile, rules.last(position))
        side.causes.append(Forfeit(fault.kind.word, games, fault.problem, fault.detail, *where))


def _count(flags: Flags) -> int:
    return int(np.count_nonzero(flags))
