"""Plays all the games of one or more blocks in lock step, asking each bot for a whole batch of moves at a time."""

import itertools
from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from arena.errors import ArenaError
from arena.game.boards.arrays import Flags, Ints, distinct_in_order
from arena.game.boards.board import Board
from arena.game.endings import Ending
from arena.game.limits import most_moves_in_a_game
from arena.game.model import Game, Position
from arena.players.answers import FAULT, Answers, ChoiceTable, Fault
from arena.store.records import BlockResult, Forfeit, SideTotals, Slice, pack_outcomes, pack_wins, place_of
from arena.store.stored_moves import Notes, stored_as
from arena.text.language import _

# A block with more games is played alone, since messages to the bots then cost little beside the moves.
SMALL_BLOCK_GAMES = 2_000


class Side(Protocol):
    """A `Player` for one block, or a `JointSide` for several."""

    def ask(self, positions: Ints, games: Ints, games_a_seat: int) -> Answers: ...


class _Going(NamedTuple):
    """Games that are going on, block by block. Those of one block keep their order, on which a bot's draws depend."""

    games: Ints
    positions: Ints
    won: Flags  # for the player to move, as is the next
    stuck: Flags


class _Stretch(NamedTuple):
    """Steps in a row at which the same games moved."""

    first_step: int
    games: Ints
    notes: list[Notes]  # of their moves, by step


class Referee:
    """Sides 0 and 1 are a block's two bots. Side 0 moves first in the first half of its games.

    There is a block for each of `rngs`, all of one slice, and games are numbered through them. A block's games are the
    same whichever others are played beside it.
    """

    def __init__(self, board: Board, slice_: Slice, most_moves: int, *rngs: np.random.Generator) -> None:
        self._board = board
        self._slice = slice_
        self._most_moves = most_moves_in_a_game(most_moves, board.rules.solve)
        self._rngs = rngs
        self._stored_as = stored_as(board.rules)
        count = slice_.size * len(rngs)
        self._openers = np.tile(np.arange(2, dtype=np.uint8).repeat(slice_.size // 2), len(rngs))
        self._winners = np.zeros(count, np.uint8)  # sides
        self._endings = np.zeros(count, np.uint8)
        self._last_steps = np.zeros(count, np.int64)  # at which each game was over
        self.cut_off = np.zeros(count, bool)  # forfeited for the bot's faults in other games
        self._sides = [(SideTotals(slice_.size), SideTotals(slice_.size)) for _rng in rngs]
        self._chances = np.zeros((2, len(rngs)), np.int64)  # by side and block, as is the next
        self._kept = np.zeros((2, len(rngs)), np.int64)
        self._stretches: list[_Stretch] = []

        board.prepare(slice_.starts)
        starts = np.tile(board.starts(slice_.starts).repeat(slice_.games), 2)
        rolls = np.concatenate([board.rolls(starts, rng) for rng in rngs])
        self._opening = board.after(np.tile(starts, len(rngs)), rolls)
        self._rolls = rolls
        was_rolled = rolls > 0
        self._first_asked = np.where(was_rolled, 1 - self._openers, self._openers)  # a roll is the opener's move
        mover_wins, _stuck = board.won_and_stuck(self._opening)
        self._favoured = np.where(mover_wins, self._first_asked, 1 - self._first_asked)
        # At each step, a game has had that many moves and these more: one for a roll, less one if it joined at step 1.
        self._moves_ahead = was_rolled.astype(np.int64) - self._first_asked

    def play(self, sides: Sequence[Side], checkpoint: Callable[[], None] = lambda: None) -> None:
        """Games in which side 1 is asked first join late, so that a step asks only one side."""
        going = self._joined(np.zeros(0, np.int64), self._opening[:0], side=0)
        for step in itertools.count():
            checkpoint()
            if step == 1:
                going = self._joined(going.games, going.positions, side=1)
            games, positions = self._without_finished(going, step)
            if len(games):
                going = self._move(*self._grouped(games, positions), step, sides[step % 2])
            elif step == 0:
                going = self._judged(games, positions)
            else:
                break

    def walk_over(self, side: int, fault: Fault) -> BlockResult:
        """End a single block's games unplayed, because this side cannot play."""
        self._rolls.fill(0)
        self._moves_ahead.fill(0)
        self._forfeit(side, np.arange(self._slice.size), fault, None)
        self._chances[side] += np.count_nonzero(self._favoured == side)
        return self.result()

    def result(self) -> BlockResult:
        [only] = self.results()
        return only

    def results(self) -> list[BlockResult]:
        self._add_up_totals()
        blocks = len(self._rngs)
        seats = (self._winners != self._openers).astype(np.uint8).reshape(blocks, -1)  # of the winners
        first_wins = (seats == 0).reshape(blocks, -1, self._slice.games).sum(axis=2)
        lengths = self._last_steps + self._moves_ahead
        notes = np.split(self._notes_by_game(lengths), lengths.reshape(blocks, -1).sum(axis=1).cumsum()[:-1])
        outcomes = map(pack_outcomes, lengths.reshape(blocks, -1), seats, self._endings.reshape(blocks, -1))
        moves = (self._stored_as.pack(self._board, of_block, self._slice.starts) for of_block in notes)
        return [
            BlockResult(sides, pack_wins(wins), packed_outcomes + packed_moves)
            for sides, wins, packed_outcomes, packed_moves in zip(self._sides, first_wins, outcomes, moves, strict=True)
        ]

    def _judged(self, games: Ints, positions: Ints) -> _Going:
        return _Going(games, positions, *self._board.won_and_stuck(positions))

    def _joined(self, games: Ints, positions: Ints, side: int) -> _Going:
        """Add the games in which this side is asked first."""
        joining = np.flatnonzero(self._first_asked == side)
        games = np.concatenate([games, joining])
        positions = np.concatenate([positions, self._opening[joining]])
        if len(self._rngs) > 1:
            order = np.argsort(games // self._slice.size, kind="stable")
            games, positions = games[order], positions[order]
        return self._judged(games, positions)

    def _without_finished(self, going: _Going, step: int) -> tuple[Ints, Ints]:
        """The games and positions in which a move is due."""
        games, positions, won, over = going
        mover = step % 2
        if step + 1 >= self._most_moves:
            cut_short = ~over & (step + self._moves_ahead[games] >= self._most_moves)
            if cut_short.any() and not self._board.rules.solve:
                self._check_for_a_circle(games[cut_short][0])  # otherwise the player to move loses
            self._endings[games[cut_short]] = Ending.ADJUDICATED
            over = over | cut_short
        self._chances[mover] += self._count_by_block(won & ~over, games)
        ended = over.nonzero()[0]
        if not len(ended):
            return games, positions
        ended_games = games.take(ended)
        self._winners[ended_games] = won.take(ended) if mover == 1 else ~won.take(ended)
        self._last_steps[ended_games] = step
        rest = (~over).nonzero()[0]
        return games.take(rest), positions.take(rest)

    def _check_for_a_circle(self, game: int) -> None:
        """In a game that is not solved, the note on each move is the position that it leaves."""
        notes = [of_step[each.games == game] for each in self._stretches for of_step in each.notes]
        positions = np.concatenate(notes)
        if len(np.unique(positions)) < len(positions):
            raise goes_in_a_circle(self._slice.rules_name)

    def _grouped(self, games: Ints, positions: Ints) -> tuple[Ints, Ints]:
        """Games in the same position side by side, in the order in which the positions first come.

        A host's states of several piles are too many for the processor's caches, so it then answers faster.
        For one pile the order must stay, since a seed gives the same games in every release.
        """
        if self._board.rules.takes_amounts or self._slice.size <= SMALL_BLOCK_GAMES:
            return games, positions
        assert len(self._rngs) == 1
        _distinct, groups = distinct_in_order(positions)
        order = groups.astype(np.uint16).argsort(kind="stable")  # NumPy sorts 16-bit keys in linear time
        return games.take(order), positions.take(order)

    def _move(self, games: Ints, positions: Ints, step: int, asked: Side) -> _Going:
        side = step % 2
        answers = asked.ask(positions, games, self._slice.size // 2)
        choices = answers.choices
        if answers.faults:
            self._forfeit_each(side, games, positions, answers.faults)
            answered = choices != FAULT
            self._last_steps[games[~answered]] = step
            games, positions, choices = games[answered], positions[answered], choices[answered]
        moves = self._picked(answers.table, choices, games)
        if not self._stretches or self._stretches[-1].games is not games:
            self._stretches.append(_Stretch(step, games, []))
        going = self._judged(games, self._board.after(positions, moves))
        self._stretches[-1].notes.append(self._stored_as.noted(self._board, moves, going.positions))
        self._kept[side] += self._count_by_block(~going.won, games)
        return going

    def _picked(self, table: ChoiceTable, choices: Ints, games: Ints) -> Ints:
        """A block that has any choice of several moves draws for all its games, from its own generator."""
        if not table.needs_chance(choices):
            return choices
        if len(self._rngs) == 1:
            return table.pick(choices, self._rngs[0].random(len(choices)))
        draws = np.zeros(len(choices))
        bounds = np.searchsorted(games // self._slice.size, range(len(self._rngs) + 1)).tolist()
        for rng, (begin, end) in zip(self._rngs, itertools.pairwise(bounds), strict=True):
            if table.needs_chance(choices[begin:end]):
                rng.random(out=draws[begin:end])
        return table.pick(choices, draws)

    def _notes_by_game(self, lengths: Ints) -> Notes:
        begins = lengths.cumsum() - lengths
        rolled = self._rolls.nonzero()[0]
        of_rolls = self._stored_as.noted(self._board, self._rolls[rolled], self._opening[rolled])
        notes = np.empty(lengths.sum(), of_rolls.dtype)
        notes[begins[rolled]] = of_rolls
        at_step_0 = begins + self._moves_ahead
        for stretch in self._stretches:
            places = at_step_0.take(stretch.games)
            places += stretch.first_step
            for later, of_step in enumerate(stretch.notes):
                notes[later:][places] = of_step
        return notes

    def _count_by_block(self, flags: Flags, games: Ints) -> "int | Ints":
        if len(self._rngs) == 1:
            return int(np.count_nonzero(flags))
        return np.bincount(games.compress(flags) // self._slice.size, minlength=len(self._rngs))

    def _forfeit_each(self, side: int, games: Ints, positions: Ints, faults: dict[int, Fault]) -> None:
        self.cut_off[games[[question for question, fault in faults.items() if fault.gave_up]]] = True
        blocks = (games // self._slice.size).tolist()
        by_block_and_kind: dict[tuple[int, Ending], list[int]] = {}
        for question in sorted(faults):
            by_block_and_kind.setdefault((blocks[question], faults[question].kind), []).append(question)
        for questions in by_block_and_kind.values():
            fault = faults[questions[0]]
            [position] = self._board.decode(positions[questions[:1]])
            self._forfeit(side, games[questions], fault, None if fault.gave_up else position)

    def _forfeit(self, side: int, games: Ints, fault: Fault, position: Position | None) -> None:
        """End these games, which all belong to one block."""
        self._winners[games] = 1 - side
        self._endings[games] = fault.kind
        totals = self._sides[games[0] // self._slice.size][side]
        add_forfeits(totals, len(games), fault, self._board.rules, position)

    def _add_up_totals(self) -> None:
        def by_block(flags: NDArray[np.bool_]) -> list[int]:
            return [int(np.count_nonzero(row)) for row in flags.reshape(len(self._rngs), -1)]

        for side in (0, 1):
            won, favoured = self._winners == side, self._favoured == side
            wins, favoured_games, converted = by_block(won), by_block(favoured), by_block(won & favoured)
            for block, sides in enumerate(self._sides):
                totals = sides[side]
                totals.wins = wins[block]
                if not self._board.rules.solve:
                    continue
                totals.favoured = favoured_games[block]
                totals.converted = converted[block]
                totals.chances = int(self._chances[side, block])
                totals.kept = int(self._kept[side, block])


def goes_in_a_circle(rules_name: str) -> ArenaError:
    return ArenaError(
        _("A game of '{name}' has gone round in a circle. Change its moves, so that every game ends.", name=rules_name)
    )


def add_forfeits(side: SideTotals, games: float, fault: Fault, rules: Game, position: Position | None) -> None:
    cause = next((cause for cause in side.causes if cause.kind == fault.kind.word), None)
    if cause:
        cause.games += games
    elif games:
        where = () if position is None else place_of(rules, position)
        side.causes.append(Forfeit(fault.kind.word, games, fault.problem, fault.detail, *where))
