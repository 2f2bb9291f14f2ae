"""A block's results as exact probabilities, for pure bots."""

from collections.abc import Callable, Sequence

import numpy as np

from arena.errors import ArenaError
from arena.game.board import Board
from arena.game.endings import Ending
from arena.game.solver import solved
from arena.players.answers import Choice, Fault
from arena.players.player import Player
from arena.store.records import BlockResult, SideTotals, Slice, pack_wins
from arena.tournament.referee import add_forfeits

MOST_POSITIONS = 2_000_000

# The pile, the last move, the side to move, and the moves until adjudication, or -1 if the game must end before.
Node = tuple[int, int | None, int, int]

# What is expected from a node on: side 0's win, then for each side its chances, kept wins and forfeits by kind.
_WIN, _CHANCES, _KEPT, _FORFEITS = 0, 1, 3, 5
_WIDTH = _FORFEITS + 2 * len(Ending)


class Odds:
    def __init__(self, board: Board, part: Slice, most_moves: int) -> None:
        self._board, self._part, self._solution = board, part, solved(board.rules)
        self._openings = [self._node(start, None, opener, most_moves) for opener in (0, 1) for start in part.starts]
        self._answers: dict[Node, Choice | Fault] = {}

    def result(self, players: Sequence[Player], checkpoint: Callable[[], None]) -> BlockResult:
        roots = [self._after_roll(opening) for opening in self._openings]
        nodes = self._explore({node for each in roots for node in each}, players, checkpoint)
        values = self._evaluate(nodes)
        sides, first_wins = (SideTotals(len(roots)), SideTotals(len(roots))), []
        totals = np.zeros(_WIDTH)
        for opening, each in zip(self._openings, roots, strict=True):
            expected = sum(values[node] for node in each) / len(each)
            assert isinstance(expected, np.ndarray)
            totals += expected
            first_wins.append(1 - expected[_WIN] if opening[2] else expected[_WIN])
            for node in each:
                favoured = node[2] ^ (not self._solution.wins(*node[:2]))
                sides[favoured].favoured += 1 / len(each)
                chance = float(values[node][_WIN])
                sides[favoured].converted += (1 - chance if favoured else chance) / len(each)
        for number, side in enumerate(sides):
            side.wins = float(len(roots) - totals[_WIN] if number else totals[_WIN])
            side.chances, side.kept = float(totals[_CHANCES + number]), float(totals[_KEPT + number])
        self._note_forfeits(sides, totals.tolist())
        return BlockResult(sides, pack_wins(np.array(first_wins)), b"")

    def _node(self, pile: int, last: int | None, mover: int, moves_left: int) -> Node:
        return pile, last, mover, moves_left if 0 <= moves_left < self._board.rules.longest_game(pile) else -1

    def _following(self, node: Node, moves: Sequence[int]) -> list[Node]:
        pile, _, mover, moves_left = node
        return [self._node(pile - move, move, 1 - mover, moves_left - 1) for move in moves]

    def _after_roll(self, opening: Node) -> list[Node]:
        rules = self._board.rules
        return self._following(opening, rules.legal(opening[0]) if rules.roll else ()) or [opening]

    def _explore(self, roots: set[Node], players: Sequence[Player], checkpoint: Callable[[], None]) -> set[Node]:
        """Ask the bots about every position that they can reach."""
        board, seen, wave = self._board, set(roots), roots
        retired: list[Fault | None] = [None, None]
        while wave:
            checkpoint()
            following: set[Node] = set()
            for side, player in enumerate(players):
                asked = [node for node in wave if node[2] == side and node[3] and board.rules.legal(*node[:2])]
                asked.sort(key=_order)
                answers: list[Choice | Fault | None] = [None] * len(asked)
                if asked and not retired[side]:
                    positions = np.array([board.position(*node[:2]) for node in asked])
                    batch = player.ask(positions, positions)
                    answers, retired[side] = batch.each(), batch.retired
                for node, answer in zip(asked, answers, strict=True):
                    answer = answer or retired[side]
                    assert answer
                    self._answers[node] = answer
                    following.update(self._following(node, answer.moves if isinstance(answer, Choice) else ()))
            wave = following - seen
            seen |= wave
            if len(seen) > MOST_POSITIONS:
                raise ArenaError(
                    f"Exact odds under '{self._part.rules}' are past the limit of {MOST_POSITIONS:,} positions. "
                    "Use smaller starts or a lower limits.moves, or run without --exact."
                )
        return seen

    def _evaluate(self, nodes: set[Node]) -> dict[Node, np.ndarray]:
        values: dict[Node, np.ndarray] = {}
        for node in sorted(nodes, key=_order):
            mover, answer, won = node[2], self._answers.get(node), self._solution.wins(*node[:2])
            value = values[node] = np.zeros(_WIDTH)
            if isinstance(answer, Choice):
                following = self._following(node, answer.moves)
                for child in following:
                    value += values[child]
                value[_KEPT + mover] += sum(not self._solution.wins(*child[:2]) for child in following)
                value /= len(following)
                value[_CHANCES + mover] += won
            elif isinstance(answer, Fault):
                value[_WIN], value[_FORFEITS + mover * len(Ending) + answer.kind] = mover, 1
            else:
                value[_WIN] = won != mover
        return values

    def _note_forfeits(self, sides: tuple[SideTotals, SideTotals], totals: list[float]) -> None:
        for node, answer in self._answers.items():
            if isinstance(answer, Fault):
                column = _FORFEITS + node[2] * len(Ending) + answer.kind
                add_forfeits(sides[node[2]], totals[column], answer, self._board, self._board.position(*node[:2]))
                totals[column] = 0


def _order(node: Node) -> tuple[int, int, int, int]:
    return node[0], node[1] or 0, node[2], node[3]
