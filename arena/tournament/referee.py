"""Plays all the games of one or more blocks in lock step, asking each bot for a whole batch of moves at a time."""

import itertools
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.game.board import Board, Flags, Ints
from arena.game.endings import Ending
from arena.game.positions import Position
from arena.game.rules import Rules
from arena.players.answers import FAULT, ChoiceTable, Fault
from arena.players.player import Player
from arena.store.records import BlockResult, Forfeit, Record, SideTotals, Slice, move_type, pack_wins


class _Going(NamedTuple):
    """The games that are going on. Those of one block always keep their order, on which a bot's draws depend."""

    games: Ints
    positions: Ints
    won: Flags  # for the player to move

    def take(self, places: Ints) -> "_Going":
        return _Going(self.games.take(places), self.positions.take(places), self.won.take(places))


class Referee:
    """Sides 0 and 1 are a block's two bots. Side 0 moves first in the first half of its games.

    There is a block for each of `rngs`, all of one slice, and games are numbered through them. A block's games are the
    same whichever others are played beside it.
    """

    def __init__(self, board: Board, part: Slice, most_moves: int, *rngs: np.random.Generator) -> None:
        self._board = board
        self._part = part
        self._most_moves = most_moves
        self._rngs = rngs
        self._move_type = move_type(board.rules)
        count = part.size * len(rngs)
        self._openers = np.tile(np.arange(2, dtype=np.uint8).repeat(part.size // 2), len(rngs))
        self._winners = np.zeros(count, np.uint8)  # sides
        self._endings = np.zeros(count, np.uint8)
        self.cut_off = np.zeros(count, bool)  # forfeited for the bot's faults in other games
        self._sides = [(SideTotals(part.size), SideTotals(part.size)) for _ in rngs]
        self._seconds: defaultdict[Player, float] = defaultdict(float)
        self._chances = np.zeros((2, len(rngs)), np.int64)  # by side and block, as is the next
        self._kept = np.zeros((2, len(rngs)), np.int64)

        board.tabulate_up_to(part.starts[-1])
        starts = np.tile(board.starts(part.starts).repeat(part.games), 2)
        rolls = np.concatenate([board.rolls(starts, rng) for rng in rngs])
        self._opening = board.after(np.tile(starts, len(rngs)), rolls)
        self._rolled = (rolls > 0).astype(np.uint8)
        self._steps = [rolls.astype(self._move_type)]  # each game's move at each step, or 0
        self._first_asked = self._openers ^ self._rolled
        self._favoured = self._first_asked ^ ~board.won(self._opening)

    def play(self, players: Sequence[Player], checkpoint: Callable[[], None] = lambda: None) -> None:
        """`players` are each block's two. Games in which side 1 is asked first join late, so a step asks one side."""
        line_ups = _LineUp(players[0::2]), _LineUp(players[1::2])
        going = self._joined(np.zeros(0, np.int64), self._opening[:0], side=0)
        for step in itertools.count():
            checkpoint()
            if step == 1:
                going = self._joined(going.games, going.positions, side=1)
            going = self._without_finished(going, step)
            if len(going.games):
                going = self._move(going, step % 2, line_ups[step % 2])
            elif step:
                break
        blocks_played = Counter(players)
        for number, player in enumerate(players):
            self._sides[number // 2][number % 2].seconds = self._seconds[player] / blocks_played[player]

    def walk_over(self, faults: Sequence[Fault | None]) -> None:
        """End a single block's games unplayed, because a bot cannot play. If neither can, the first seat forfeits."""
        self._steps.clear()
        for side, fault in enumerate(faults):
            if fault:
                games = np.flatnonzero(self._openers == side) if all(faults) else np.arange(self._part.size)
                self._forfeit(side, games, fault, None)
                self._chances[side] += np.count_nonzero(self._favoured[games] == side)

    def result(self) -> BlockResult:
        [only] = self.results()
        return only

    def results(self) -> list[BlockResult]:
        self._add_up_totals()
        blocks = len(self._rngs)
        seats = (self._winners ^ self._openers).reshape(blocks, -1)
        first_wins = (seats == 0).reshape(blocks, -1, self._part.games).sum(axis=2)
        steps = np.array(self._steps, self._move_type).reshape(-1, seats.size)
        # Summing in 32 bits takes half the time, which shows with pure bots.
        lengths = (steps != 0).sum(axis=0, dtype=np.uint32).astype(np.int64).reshape(blocks, -1)
        by_game = steps.T.ravel()
        moves = np.split(by_game[by_game != 0], lengths.sum(axis=1).cumsum()[:-1])
        records = map(Record, lengths, seats, self._endings.reshape(blocks, -1), moves)
        return [
            BlockResult(sides, pack_wins(wins), record.pack(self._board.rules))
            for sides, wins, record in zip(self._sides, first_wins, records, strict=True)
        ]

    def _joined(self, games: Ints, positions: Ints, side: int) -> _Going:
        """With the games in which this side is asked first."""
        joining = np.flatnonzero(self._first_asked == side)
        positions = np.concatenate([positions, self._opening[joining]])
        return _Going(np.concatenate([games, joining]), positions, self._board.won(positions))

    def _without_finished(self, going: _Going, step: int) -> _Going:
        games = going.games
        over = self._board.stuck(going.positions)
        if step + 1 >= self._most_moves:
            moves_made = step - self._first_asked[games].astype(int) + self._rolled[games]
            cut_short = ~over & (moves_made >= self._most_moves)
            self._endings[games[cut_short]] = Ending.ADJUDICATED
            over |= cut_short
        ended = over.nonzero()[0]
        if not len(ended):
            return going
        mover = step % 2
        self._winners[games.take(ended)] = np.where(going.won.take(ended), mover, 1 - mover)
        return going.take((~over).nonzero()[0])

    def _move(self, going: _Going, side: int, line_up: "_LineUp") -> _Going:
        self._chances[side] += self._count_by_block(going.won, going.games)
        if len(self._rngs) == 1:  # the usual case for many games, where sorting and copying would show
            moves = self._ask(line_up.players[0], side, going.games, going.positions)
        else:
            ranks = line_up.ranks.take(going.games // self._part.size)
            order = ranks.argsort(kind="stable")
            going = going.take(order)
            moves = np.concatenate(
                [
                    self._ask(player, side, going.games[span], going.positions[span])
                    for player, span in line_up.spans(ranks.take(order))
                ]
            )
        if not moves.all():
            answered = moves.nonzero()[0]
            going, moves = going.take(answered), moves.take(answered)
        made = np.zeros(len(self._winners), self._move_type)
        made[going.games] = moves.astype(self._move_type)
        self._steps.append(made)
        positions = self._board.after(going.positions, moves)
        won = self._board.won(positions)
        self._kept[side] += self._count_by_block(~won, going.games)
        return _Going(going.games, positions, won)

    def _ask(self, player: Player, side: int, games: Ints, positions: Ints) -> Ints:
        """The moves, with 0 for each game that is forfeited."""
        began = time.perf_counter()
        answers = player.ask(positions, games, self._part.size // 2)
        self._seconds[player] += time.perf_counter() - began
        if not answers.faults:
            return self._picked(answers.table, answers.choices, games)
        self._forfeit_each(side, games, positions, answers.faults)
        answered = np.flatnonzero(answers.choices != FAULT)
        moves = np.zeros(len(games), np.int64)
        if len(answered):
            moves[answered] = self._picked(answers.table, answers.choices[answered], games[answered])
        return moves

    def _picked(self, table: ChoiceTable, choices: Ints, games: Ints) -> Ints:
        """Each block draws from its own generator."""
        if len(self._rngs) == 1:
            return table.pick(choices, self._rngs[0])
        if not table.needs_chance(choices):
            return choices
        blocks = games // self._part.size
        begins = np.flatnonzero(np.diff(blocks, prepend=-1))
        parts = zip(blocks[begins].tolist(), np.split(choices, begins[1:]), strict=True)
        return np.concatenate([table.pick(some, self._rngs[block]) for block, some in parts])

    def _count_by_block(self, flags: Flags, games: Ints) -> "int | Ints":
        if len(self._rngs) == 1:
            return int(np.count_nonzero(flags))
        return np.bincount(games.compress(flags) // self._part.size, minlength=len(self._rngs))

    def _forfeit_each(self, side: int, games: Ints, positions: Ints, faults: dict[int, Fault]) -> None:
        self.cut_off[games[[question for question, fault in faults.items() if fault.gave_up]]] = True
        blocks = (games // self._part.size).tolist()
        by_block_and_kind: dict[tuple[int, Ending], list[int]] = {}
        for question in sorted(faults):
            by_block_and_kind.setdefault((blocks[question], faults[question].kind), []).append(question)
        for questions in by_block_and_kind.values():
            fault = faults[questions[0]]
            [position] = self._board.decode(positions[questions[:1]])
            self._forfeit(side, games[questions], fault, None if fault.gave_up else position)

    def _forfeit(self, side: int, games: Ints, fault: Fault, position: Position | None) -> None:
        """Games of one block."""
        self._winners[games] = 1 - side
        self._endings[games] = fault.kind
        totals = self._sides[games[0] // self._part.size][side]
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
                totals.favoured = favoured_games[block]
                totals.converted = converted[block]
                totals.chances = int(self._chances[side, block])
                totals.kept = int(self._kept[side, block])


class _LineUp:
    """The players of one side. Blocks are ranked so that those of one player are neighbours."""

    def __init__(self, players_by_block: Sequence[Player]) -> None:
        blocks_of: dict[Player, list[int]] = {}
        for block, player in enumerate(players_by_block):
            blocks_of.setdefault(player, []).append(block)
        self.players = list(blocks_of)
        ranked = [block for blocks in blocks_of.values() for block in blocks]
        self.ranks = np.argsort(ranked).astype(np.uint16)  # by block; NumPy sorts 16-bit keys in linear time
        self._first_ranks = np.cumsum([0, *map(len, blocks_of.values())]).astype(np.uint16)

    def spans(self, sorted_ranks: NDArray[np.uint16]) -> Iterator[tuple[Player, slice]]:
        """Each player that has games among these, with the place of those games."""
        bounds = itertools.pairwise(sorted_ranks.searchsorted(self._first_ranks).tolist())
        for player, (begin, end) in zip(self.players, bounds, strict=True):
            if begin < end:
                yield player, slice(begin, end)


def add_forfeits(side: SideTotals, games: float, fault: Fault, rules: Rules, position: Position | None) -> None:
    cause = next((cause for cause in side.causes if cause.kind == fault.kind.word), None)
    if cause:
        cause.games += games
    elif games:
        where = () if position is None else (position.pile, rules.last(position))
        side.causes.append(Forfeit(fault.kind.word, games, fault.problem, fault.detail, *where))
