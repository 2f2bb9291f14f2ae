"""Looks for a way to beat a strategy. It visits each position once, however many lines of play lead there."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from arena.errors import ArenaError
from arena.game.rules import SEATS, Rules, Seat
from arena.game.solver import solved
from arena.players.answers import Choice, Fault
from arena.proofs.failures import Failure
from arena.proofs.queries import Answer, Interview, Position

MOST_POSITIONS = 3_000_000
_SHORTEST_ENDING_BELOW = 10_000  # from a larger pile, a lost game is played on with the largest moves

Node = tuple[int, int | None, bool]  # the pile, the last move, and whether the strategy is to move


class Opening(NamedTuple):
    seat: Seat
    roll: list[int]
    node: Node


class _Route(NamedTuple):
    length: int
    move: int  # the first, if it has any
    end: Node
    before_end: Node | None


def openings(rules: Rules, start: int, seat: Seat | None) -> Iterator[Opening]:
    """Where a start's games begin, after each roll if there is one, with the strategy in the seat that can win."""
    for roll in (rules.legal(start) if rules.roll else ()) or [None]:
        pile, mover = start - (roll or 0), int(roll is not None)
        own = seat or SEATS[mover ^ (not solved(rules).wins(pile, roll))]
        yield Opening(own, [roll] if roll else [], (pile, roll, own == SEATS[mover]))


def after(node: Node, move: int) -> Node:
    return node[0] - move, move, not node[2]


class _Routes(dict[Node, _Route]):
    """The shortest way from each node to a goal."""

    def __init__(self) -> None:
        self._written: dict[Node, tuple[list[int], int]] = {}

    def moves(self, node: Node) -> list[int]:
        """Routes merge, so the tail of one that is already written out is copied and not walked again."""
        moves: list[int] = []
        while node not in self._written and self[node].length:
            self._written[node] = moves, len(moves)
            moves.append(self[node].move)
            node = after(node, moves[-1])
        tail, offset = self._written.get(node, ([], 0))
        moves += tail[offset:]
        return moves


class Search:
    def __init__(self, rules: Rules, interview: Interview) -> None:
        self.rules, self._solution, self._interview = rules, solved(rules), interview
        self.answers: dict[Position, Answer] = {}

    def failures(self, starts: Sequence[int], seat: Seat | None) -> tuple[list[Failure], int]:
        """One failure for each start that has any, and the number of starts that could be decided."""
        begun = {start: list(openings(self.rules, start, seat)) for start in starts}
        roots = [opening.node for each in begun.values() for opening in each]
        graph = self.explore(roots, self.moves_while_winning, first_goal_only=len(starts) == 1)
        slips = self._routes(graph, lambda node: graph[node] is None)
        failing = {
            start: min(beaten, key=lambda opening: slips[opening.node].length)
            for start, each in begun.items()
            if (beaten := [opening for opening in each if opening.node in slips])
        }
        unasked = {(*position, True) for position, answer in self.answers.items() if answer is None}
        unknown = self._routes(graph, unasked.__contains__) if unasked else {}
        undecided = {start for start, each in begun.items() if any(opening.node in unknown for opening in each)}

        ends = [slips[opening.node].end for opening in failing.values()]
        lost = self.explore([end for end in ends if self.is_lost(end)], self._moves_once_lost)
        endings = self._routes(lost, lambda node: not self.rules.legal(*node[:2]))
        forfeits = self._routes(lost, lambda node: lost[node] is None) if len(endings) < len(lost) else endings
        found = [self._failure(start, opening, slips, endings, forfeits) for start, opening in failing.items()]
        return found, len(starts) - len(undecided - failing.keys())

    def is_lost(self, node: Node) -> bool:
        return self._solution.wins(node[0], node[1]) != node[2]

    def moves_while_winning(self, node: Node) -> tuple[int, ...] | None:
        """What may be played next, or None once the strategy has gone wrong."""
        if self.is_lost(node):
            return None
        if not node[2]:
            return self.rules.legal(node[0], node[1])
        answer = self.answers.get(node[:2])
        return None if isinstance(answer, Fault) else answer.moves if answer else ()

    def explore(
        self, roots: Iterable[Node], moves_at: Callable[[Node], tuple[int, ...] | None], first_goal_only: bool = False
    ) -> dict[Node, tuple[int, ...] | None]:
        """Every node that can be reached, with its moves. The bot is asked about a wave of positions at a time."""
        graph: dict[Node, tuple[int, ...] | None] = {}
        wave = dict.fromkeys(roots)
        while wave:
            asked = [
                (pile, last)
                for pile, last, own in wave
                if own and (pile, last) not in self.answers and self.rules.legal(pile, last)
            ]
            if asked:
                self.answers.update(zip(asked, self._interview.answers(asked), strict=True))
            graph.update((node, moves_at(node)) for node in wave)
            if first_goal_only and any(graph[node] is None for node in wave):
                break
            if len(graph) > MOST_POSITIONS:
                raise ArenaError(f"The search is past the limit of {MOST_POSITIONS:,} positions. Use smaller starts.")
            following = ((node[0] - move, move, not node[2]) for node in wave for move in graph[node] or ())
            wave = dict.fromkeys(node for node in following if node not in graph)
        return graph

    def _moves_once_lost(self, node: Node) -> tuple[int, ...] | None:
        pile, last, own = node
        answer = self.answers.get((pile, last)) if own else None
        if isinstance(answer, Fault):
            return None
        if answer:
            moves = answer.moves
        else:
            moves = self.rules.legal(pile, last) if own else self._solution.winning_moves(pile, last)
        return moves if pile <= _SHORTEST_ENDING_BELOW else moves[-1:]

    def _routes(self, graph: dict[Node, tuple[int, ...] | None], is_goal: Callable[[Node], bool]) -> _Routes:
        routes = _Routes()
        for node in sorted(graph, key=lambda node: node[0]):
            if is_goal(node):
                routes[node] = _Route(0, 0, node, None)
                continue
            best, best_move = None, 0
            for move in graph[node] or ():
                route = routes.get((node[0] - move, move, not node[2]))
                if route and (best is None or route.length < best.length):
                    best, best_move = route, move
            if best:
                routes[node] = _Route(best.length + 1, best_move, best.end, best.before_end or node)
        return routes

    def _failure(self, start: int, opening: Opening, slips: _Routes, endings: _Routes, forfeits: _Routes) -> Failure:
        slip = slips[opening.node]
        rest = endings if slip.end in endings else forfeits if self.is_lost(slip.end) else slips
        cause = self.answers.get(rest[slip.end].end[:2]) if rest is not endings else None
        if rest is slips:
            assert isinstance(cause, Fault)
            fault = cause.kind.word
        elif slip.before_end is None:
            fault = "lost_start"
        else:
            answer = self.answers[slip.before_end[:2]]
            fault = "blunder" if isinstance(answer, Choice) and answer.advised else "no_advice"

        def write_out() -> tuple[list[int], list[int]]:
            line = opening.roll + slips.moves(opening.node)
            return line, line + rest.moves(slip.end)

        length = len(opening.roll) + slip.length + rest[slip.end].length
        return Failure(start, opening.seat, fault, length, write_out, cause.message if isinstance(cause, Fault) else "")
