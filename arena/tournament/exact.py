"""A block's results as exact probabilities, for pure bots.

First the bots are asked about every position that their games can reach. Then what is to be expected from each
position follows from the positions after it.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.game.boards.board import Board
from arena.game.endings import Ending
from arena.game.limits import most_moves_in_a_game
from arena.game.model import Game, Position, Start
from arena.game.solving import solved
from arena.players.answers import Choice, Fault
from arena.players.player import Player
from arena.store.records import BlockResult, SideTotals, Slice, pack_wins
from arena.text.language import _
from arena.tournament.odds import expectations
from arena.tournament.referee import add_forfeits, goes_in_a_circle
from arena.tournament.waves import waves

MOST_POSITIONS = 2_000_000

_NO_LIMIT = -1

# The columns of what is expected from a node on. Each but the first begins a group with a place for either side.
_SIDE_0_WINS = 0
_CHANCES = 1
_KEPT = 3
_FORFEITS = 5
_COLUMNS = _FORFEITS + 2 * len(Ending)

Expected = NDArray[np.float64]


class _Node(NamedTuple):
    position: Position
    mover: int  # a side
    moves_left: int  # until adjudication, or _NO_LIMIT if the game must end before


def exact_result(
    board: Board, slice_: Slice, most_moves: int, players: Sequence[Player], checkpoint: Callable[[], None]
) -> BlockResult:
    tree = _Tree(board.rules, slice_.rules_name, most_moves)
    games = [(opener, tree.roots(start, opener)) for opener in (0, 1) for start in slice_.starts]
    tree.explore([root for _opener, roots in games for root in roots], players, checkpoint)
    expected = tree.expectations()

    sides = SideTotals(len(games)), SideTotals(len(games))
    totals = np.zeros(_COLUMNS)
    first_wins = []
    for opener, roots in games:
        of_game = np.mean([expected[root] for root in roots], axis=0)
        totals += of_game
        first_wins.append(_wins_of(opener, of_game))
        for root in roots if board.rules.solve else ():
            favoured = tree.winner_under_perfect_play(root)
            sides[favoured].favoured += 1 / len(roots)
            sides[favoured].converted += _wins_of(favoured, expected[root]) / len(roots)

    sides[0].wins = float(totals[_SIDE_0_WINS])
    sides[1].wins = len(games) - sides[0].wins
    for number, side in enumerate(sides):
        side.chances = float(totals[_CHANCES + number])
        side.kept = float(totals[_KEPT + number])
    for column, (node, fault) in tree.first_faults().items():
        add_forfeits(sides[node.mover], float(totals[column]), fault, board.rules, node.position)
    return BlockResult(sides, pack_wins(np.array(first_wins)), b"")


class _Tree:
    """All that two bots' games can reach."""

    def __init__(self, rules: Game, rules_name: str, most_moves: int) -> None:
        self._rules = rules
        self._rules_name = rules_name
        self._most_moves = most_moves_in_a_game(most_moves, rules.solve)
        self._solution = solved(rules) if rules.solve else None
        self._answers: dict[_Node, Choice | Fault | None] = {}  # None where the game is over

    def roots(self, start: Start, opener: int) -> list[_Node]:
        """Where the games from a start begin, each as likely as the others."""
        return [
            self._node(opening.position, (opener + len(opening.moves)) % 2, self._most_moves - len(opening.moves))
            for opening in self._rules.openings(start)
        ]

    def winner_under_perfect_play(self, node: _Node) -> int:
        """In a game that is not solved, this is asked only at its end. If it was cut short, the mover loses."""
        if self._solution:
            mover_wins = self._solution.wins(node.position)
        else:
            mover_wins = self._rules.misere and not self._rules.legal(node.position)
        return node.mover if mover_wins else 1 - node.mover

    def explore(self, roots: list[_Node], players: Sequence[Player], checkpoint: Callable[[], None]) -> None:
        refusal = _(
            "Exact odds under '{name}' are past the limit of {most:,} positions. "
            "Use smaller starts or a lower limits.moves, or run without --exact.",
            name=self._rules_name,
            most=MOST_POSITIONS,
        )
        for wave in waves(roots, self._children, MOST_POSITIONS, refusal):
            checkpoint()
            self._answers |= dict.fromkeys(sorted(wave))
            unfinished = sorted(node for node in wave if self._rules.legal(node.position))
            going_on = [node for node in unfinished if node.moves_left]
            is_cut_short = len(going_on) < len(unfinished) and not self._solution
            if is_cut_short and len({node.position for node in self._answers}) < self._most_moves:
                raise goes_in_a_circle(self._rules_name)
            for side, player in enumerate(players):
                asked = [node for node in going_on if node.mover == side]
                if asked:
                    self._answers.update(zip(asked, player.choices([node.position for node in asked]), strict=True))

    def expectations(self) -> dict[_Node, Expected]:
        following = {node: self._children(node) for node in self._answers}
        return expectations(following, lambda node: self._gain(node, following[node]), self._height)

    def _gain(self, node: _Node, children: list[_Node]) -> Expected:
        """What this turn, or the end of the game, adds to the totals."""
        answer = self._answers[node]
        gain = np.zeros(_COLUMNS)
        if answer is None:
            gain[_SIDE_0_WINS] = self.winner_under_perfect_play(node) == 0
        elif isinstance(answer, Fault):
            gain[_SIDE_0_WINS] = node.mover == 1
            gain[_forfeit_column(node, answer)] = 1
        if answer is not None and self._solution and self._solution.wins(node.position):
            keeping = [child for child in children if not self._solution.wins(child.position)]
            gain[_CHANCES + node.mover] = 1
            gain[_KEPT + node.mover] = len(keeping) / max(1, len(children))
        return gain

    def _height(self, node: _Node) -> int:
        return self._solution.longest_game(node.position) if self._solution else node.moves_left

    def first_faults(self) -> dict[int, tuple[_Node, Fault]]:
        """By column: the first case of each side's forfeits of each kind."""
        first: dict[int, tuple[_Node, Fault]] = {}
        for node, answer in self._answers.items():
            if isinstance(answer, Fault):
                first.setdefault(_forfeit_column(node, answer), (node, answer))
        return first

    def _children(self, node: _Node) -> list[_Node]:
        answer = self._answers[node]
        if not isinstance(answer, Choice):
            return []
        positions = [self._rules.after(node.position, move) for move in answer.moves]
        return [self._node(position, 1 - node.mover, node.moves_left - 1) for position in positions]

    def _node(self, position: Position, mover: int, moves_left: int) -> _Node:
        """Games that cannot reach the limit on moves share their nodes, however long they have lasted."""
        can_reach_limit = not self._solution or 0 <= moves_left < self._solution.longest_game(position)
        return _Node(position, mover, moves_left if can_reach_limit else _NO_LIMIT)


def _wins_of(side: int, expected: Expected) -> float:
    chance = float(expected[_SIDE_0_WINS])
    return chance if side == 0 else 1 - chance


def _forfeit_column(node: _Node, fault: Fault) -> int:
    return _FORFEITS + 2 * fault.kind + node.mover
