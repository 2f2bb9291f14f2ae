"""Looks for a way to beat a strategy. It visits each position once, however many lines of play lead there.

A *slip* is a node at which the strategy forfeits, or has just come to stand lost. The search first finds the shortest
way to a slip from each start, and then plays each such game on to its end. In a game that is not solved, the strategy
stands lost only once the game is over.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from arena.errors import ArenaError
from arena.game.bands import largest_pile
from arena.game.model import Game, Move, Position, Seat, Start
from arena.game.solving import solved
from arena.players.answers import Choice, Fault
from arena.proofs.counterexamples import Counterexample, Counterexamples
from arena.proofs.nodes import Node, Root, after, is_lost, roots
from arena.proofs.queries import Answer, Queries
from arena.proofs.routes import Graph, Route, shortest_routes
from arena.text.language import _
from arena.tournament.waves import waves

MOST_POSITIONS = 3_000_000
MOST_MOVES = 2_000_000
_SHORTEST_ENDING_BELOW = 10_000  # from a larger pile, a lost game is played on with the largest moves


class Search:
    def __init__(self, rules: Game, queries: Queries) -> None:
        self.rules = rules
        self._solution = solved(rules) if rules.solve else None
        self._queries = queries
        self._answers: dict[Position, Answer] = {}
        self._moves_seen = 0

    def findings(self, starts: Sequence[Start], seat: Seat | None) -> Counterexamples:
        roots_of = {start: roots(self.rules, start, seat) for start in starts}
        graph: Graph = {}
        for wave in self.explore([root.node for each in roots_of.values() for root in each], self.moves_until_slip):
            graph |= wave
            if len(starts) == 1 and any(map(self._is_own_slip, wave)):
                break  # no later slip is nearer

        # Where a bot had given up, it was never asked. That counts against it only if nothing else does.
        unasked = [node for node in graph if (fault := self.fault_at(node)) and fault.gave_up]
        slips = shortest_routes(self.rules, graph, [node for node in graph if self._is_own_slip(node)] or unasked)
        beaten = {start: root for start, each in roots_of.items() if (root := _nearest(each, slips))}
        to_unasked = shortest_routes(self.rules, graph, unasked)
        undecided = [start for start, each in roots_of.items() if start not in beaten and _nearest(each, to_unasked)]
        return Counterexamples(self._failures(beaten, slips), checked=len(starts) - len(undecided))

    def explore(self, first: Iterable[Node], moves_at: Callable[[Node], tuple[Move, ...]]) -> Iterator[Graph]:
        """Visit every node that can be reached, a wave at a time. The strategy is asked about a whole wave at once."""
        moves: Graph = {}
        followed = set()

        def following(node: Node) -> list[Node]:
            # The contexts of a pile often share their moves and where those lead, and one of them will do.
            branch = (self.rules.future_key(node.position), node.own_turn, moves[node])
            if branch in followed:
                return []
            followed.add(branch)
            return [after(self.rules, node, move) for move in moves[node]]

        refusal = _("The search is past the limit of {most:,} positions. Use smaller starts.", most=MOST_POSITIONS)
        for wave in waves(first, following, MOST_POSITIONS, refusal):
            self._count_moves(wave)
            self._ask([node.position for node in wave if node.own_turn])
            moves = {node: moves_at(node) for node in wave}
            yield moves
            followed.clear()

    def is_lost(self, node: Node) -> bool:
        if self._solution:
            return is_lost(self._solution, node)
        return node.own_turn != self.rules.misere and not self.rules.legal(node.position)

    def answer_at(self, node: Node) -> Answer | None:
        """The strategy has no answer if it is the opponent's turn, or the game is over."""
        return self._answers.get(node.position) if node.own_turn else None

    def fault_at(self, node: Node) -> Fault | None:
        answer = self.answer_at(node)
        return answer if isinstance(answer, Fault) else None

    def moves_until_slip(self, node: Node) -> tuple[Move, ...]:
        """What may be played next: nothing, once the strategy has gone wrong."""
        if self.is_lost(node):
            return ()
        if not node.own_turn:
            return self.rules.legal(node.position)
        answer = self.answer_at(node)
        return answer.moves if isinstance(answer, Choice) else ()

    def _count_moves(self, wave: list[Node]) -> None:
        """With several piles each move is a position, so it is moves that fill the memory."""
        for node in () if self.rules.takes_amounts else wave:
            self._moves_seen += len(self.rules.legal(node.position))
            if self._moves_seen > MOST_MOVES:
                raise ArenaError(
                    _("The search is past the limit of {most:,} moves. Use smaller starts.", most=MOST_MOVES)
                )

    def _ask(self, positions: list[Position]) -> None:
        asked = [position for position in positions if position not in self._answers and self.rules.legal(position)]
        if asked:
            self._answers.update(zip(asked, self._queries.answers(asked), strict=True))

    def _is_own_slip(self, node: Node) -> bool:
        fault = self.fault_at(node)
        return self.is_lost(node) or (fault is not None and not fault.gave_up)

    def _moves_once_lost(self, node: Node) -> tuple[Move, ...]:
        answer = self.answer_at(node)
        if self._solution and not node.own_turn:
            moves = self._solution.winning_moves(node.position)
        elif isinstance(answer, Choice):
            moves = answer.moves
        else:
            moves = ()
        return moves if largest_pile(self.rules.left(node.position)) <= _SHORTEST_ENDING_BELOW else moves[-1:]

    def _failures(self, beaten: dict[Start, Root], slips: dict[Node, Route]) -> list[Counterexample]:
        """A game is played to its natural end if it can be, and else to a forfeit."""
        graph: Graph = {}
        for wave in self.explore([slips[root.node].goal for root in beaten.values()], self._moves_once_lost):
            graph |= wave
        ends = shortest_routes(self.rules, graph, [node for node in graph if not self.rules.legal(node.position)])
        forfeits = shortest_routes(self.rules, graph, [node for node in graph if self.fault_at(node)])
        endings = forfeits | ends
        return [self._failure(start, root, slips[root.node], endings) for start, root in beaten.items()]

    def _failure(self, start: Start, root: Root, to_slip: Route, endings: dict[Node, Route]) -> Counterexample:
        to_end = endings[to_slip.goal]
        forfeit = self.fault_at(to_end.goal)
        if forfeit and not self.is_lost(to_slip.goal):
            fault = forfeit.kind.word
        elif to_slip.before_goal is None:
            fault = "lost_start"
        elif not self._solution:
            fault = "loses"
        else:
            answer = self.answer_at(to_slip.before_goal)
            fault = "blunder" if isinstance(answer, Choice) and answer.advised else "no_advice"

        row = self._queries.row_at(to_slip.before_goal.position) if to_slip.before_goal and self._solution else None
        for roll in root.moves:
            to_slip = replace(to_slip, length=to_slip.length + 1, first_move=roll, rest=to_slip)
        cause = forfeit.problem if forfeit else None
        return Counterexample(start, root.seat, fault, to_slip.length + to_end.length, to_slip, to_end, cause, row)


def _nearest(candidates: list[Root], routes: dict[Node, Route]) -> Root | None:
    on_route = [root for root in candidates if root.node in routes]
    return min(on_route, key=lambda root: routes[root.node].length, default=None)
