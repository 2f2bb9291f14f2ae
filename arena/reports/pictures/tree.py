"""The papers' one-sided tree: every move of the opponent, and the strategy's reply to each."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import replace
from graphlib import TopologicalSorter
from typing import NamedTuple

from arena.errors import ArenaError
from arena.game.cards import Card
from arena.game.model import Game, Move, Position, RuleSet, Seat, Start
from arena.game.notation import spans_of, written
from arena.game.positions import Supply
from arena.game.solving import solved
from arena.game.solving.reach import require_solving
from arena.players.answers import Choice
from arena.proofs.nodes import Node, after, roots
from arena.proofs.queries import Answer, CardQueries, Queries
from arena.proofs.search import Search
from arena.reports.pictures.graph_drawing import Box, Ink, Link, graph_svg
from arena.reports.words.games import last_moves
from arena.text.language import N_, _
from arena.text.wording import spans

MOST_ARROWS = 1_200
_MOST_MOVES = 150_000  # before positions are merged

_BLACK = Ink("black", "black", 1)
_RED = Ink("red", "#b00000", 2.5)
_BLUE = Ink("#0b63a8", "#0b63a8", 1.8)
_GREY = Ink("#888888", "#444444", 1)
_OWN_FILL, _OPPONENTS_FILL, _SLIP_FILL = "#e3f0fb", "#f3f3f3", "#ffe5e5"

_FORFEITS = {"illegal": N_("illegal"), "crash": N_("crash"), "timeout": N_("timeout"), "memory": N_("memory")}
_WHAT_BOXES_SHOW = {
    "takes": N_("Each shows the counters left, and what the rules remember."),
    "adds": N_("Each shows the running total, and what the rules remember."),
    "leaves": N_("Each shows the piles, and under them each pile's last move if it remembers one."),
}


class _Fork(NamedTuple):
    """Nodes that are drawn as one box: they have the same piles, and a move leads from each to the same box."""

    nodes: list[Node]
    heads: dict[Move, int]  # the number of the fork that each move leads to


def card_tree(card: Card, rule_set: RuleSet, start: Start, seat: Seat | None = None, name: str = "card") -> str:
    return strategy_tree(CardQueries(card.under(rule_set.rules)), rule_set, start, seat, name)


def strategy_tree(queries: Queries, rule_set: RuleSet, start: Start, seat: Seat | None, name: str) -> str:
    """The tree as SVG."""
    require_solving(replace(rule_set, starts=(start,)))
    rules = rule_set.rules
    search = Search(rules, queries)
    begun = roots(rules, start, seat)
    forks = _forks(search, start, _explored(search, [root.node for root in begun]))
    place = {node: number for number, fork in enumerate(forks) for node in fork.nodes}

    boxes = [_box(search, fork.nodes, start) for fork in forks]
    # An oval needs no more than its count, unless another oval has the same one.
    ovals = Counter(box.lines[0] for box in boxes if box.shape == "oval")
    for number, box in enumerate(boxes):
        if box.shape == "oval" and box.ink == _BLACK and not box.doubled and ovals[box.lines[0]] == 1:
            boxes[number] = box._replace(lines=box.lines[:1])
    rolls = [Link(len(boxes), place[root.node], [str(roll)], _GREY) for root in begun for roll in root.moves]
    if rolls:
        boxes.append(Box([_count(rules, start, rules.start(start)), _("roll")], "diamond", "white", _BLACK))
    heading = [
        _("{bot} at {rules}, from {start}", bot=name, rules=rule_set.name, start=written(start)),
        _("Box: the opponent moves. Oval: the strategy moves. Double line: the strategy has won. Red: a slip."),
        _(_WHAT_BOXES_SHOW[rules.verb]),
    ]
    if any(
        len({rules.legal(node.position) for node in fork.nodes}) > 1 for fork in forks if not fork.nodes[0].own_turn
    ):
        heading.append(_("A box with several ways in has all its moves, though the way taken may bar some."))
    return graph_svg(heading, boxes, [*rolls, *_links(search, forks)])


def _explored(search: Search, first: list[Node]) -> dict[Node, dict[Move, Node]]:
    """Every node that is drawn, and where its moves lead."""
    rules = search.rules

    def drawn_moves(node: Node) -> tuple[Move, ...]:
        """Where the strategy can slip, its branch ends with the slips."""
        moves = search.moves_until_slip(node)
        return tuple(move for move in moves if search.is_lost(after(rules, node, move))) or moves

    graph: dict[Node, dict[Move, Node]] = {}
    moves_seen = 0
    for wave in search.explore(first, drawn_moves):
        moves_seen += sum(map(len, wave.values()))
        if moves_seen > _MOST_MOVES:
            raise _too_large()
        graph |= {node: {move: after(rules, node, move) for move in moves} for node, moves in wave.items()}
    return graph


def _forks(search: Search, start: Start, graph: dict[Node, dict[Move, Node]]) -> list[_Fork]:
    """Nodes are merged from the end of the game backwards.

    The opponent's nodes may differ in the moves that they bar. Their box then has every move that any of them allows.
    """
    rules = search.rules
    forks: list[_Fork] = []
    place: dict[Node, int] = {}
    alike: dict[Hashable, list[int]] = defaultdict(list)
    arrows = 0
    for node in TopologicalSorter({node: moves.values() for node, moves in graph.items()}).static_order():
        heads = {move: place[child] for move, child in graph[node].items()}
        reply = _reply(search, node, graph[node]) if node.own_turn else None
        shown = (rules.left(node.position), rules.seat(node.position), _supply(rules, start, node.position))
        candidates = alike[shown, node.own_turn, search.is_lost(node), bool(heads), reply]
        fitting = (
            each for each in candidates if all(forks[each].heads.get(move, to) == to for move, to in heads.items())
        )
        number = place[node] = next(fitting, len(forks))
        if number == len(forks):
            forks.append(_Fork([], {}))
            candidates.append(number)
        arrows += len(heads.keys() - forks[number].heads.keys())
        if arrows > MOST_ARROWS:
            raise _too_large()
        forks[number].nodes.append(node)
        forks[number].heads.update(heads)
    return forks


def _reply(search: Search, node: Node, moves: dict[Move, Node]) -> Hashable:
    """All that is drawn of the strategy's turn. A slip is drawn with the moves that would have won."""
    fault, slips = search.fault_at(node), any(map(search.is_lost, moves.values()))
    missed = solved(search.rules).winning_moves(node.position) if slips else ()
    return tuple(moves), fault and fault.kind, _is_guess(search.answer_at(node)), missed


def _too_large() -> ArenaError:
    return ArenaError(_("The tree is past the limit of {most:,} arrows. Use a smaller start.", most=MOST_ARROWS))


def _is_guess(answer: Answer | None) -> bool:
    return isinstance(answer, Choice) and not answer.advised


def _supply(rules: Game, start: Start, position: Position) -> Supply:
    faces = rules.picture(start, position).faces
    return faces.supply if faces and faces.legal else ()


def _box(search: Search, nodes: list[Node], start: Start) -> Box:
    rules, node = search.rules, nodes[0]
    lines = [_count(rules, start, node.position), *_remembered(rules, start, [each.position for each in nodes])]
    box = Box(lines, "oval", _OWN_FILL, _BLACK) if node.own_turn else Box(lines, "box", _OPPONENTS_FILL, _BLACK)
    if search.is_lost(node):
        return box._replace(lines=[*lines, _("lost")], fill=_SLIP_FILL, ink=_RED)
    if fault := search.fault_at(node):
        return box._replace(lines=[*lines, _(_FORFEITS[fault.kind.word])], fill=_SLIP_FILL, ink=_RED)
    return box._replace(doubled=not rules.legal(node.position))


def _count(rules: Game, start: Start, position: Position) -> str:
    return written(rules.total(start, position) if rules.counts_up else rules.left(position))


def _remembered(rules: Game, start: Start, positions: list[Position]) -> list[str]:
    """What these positions all remember, as far as it bears on the next move."""
    if not rules.takes_amounts:
        lasts, *others = set(map(rules.lasts, positions))
        return [last_moves(lasts)] if any(lasts) and not others else []
    [pile] = rules.piles(positions[0])
    barred = sorted(move for move in set.intersection(*(set(rules.barred(each)) for each in positions)) if move <= pile)
    lines = [_("not {moves:or 4}", moves=spans(barred))] if barred else []
    if supply := _supply(rules, start, positions[0]):
        lines.append(" ".join(f"{move}\N{MULTIPLICATION SIGN}{times}" for move, times in supply))
    return lines


def _links(search: Search, forks: list[_Fork]) -> Iterator[Link]:
    for tail, fork in enumerate(forks):
        node = fork.nodes[0]
        for move, head in sorted(fork.heads.items()):
            label = written(move)
            lines = [_("{move} (no advice)", move=label) if _is_guess(search.answer_at(node)) else label]
            if search.is_lost(forks[head].nodes[0]):
                winning = spans_of(solved(search.rules).winning_moves(node.position))
                yield Link(tail, head, [*lines, _("{moves:or} wins", moves=winning)], _RED)
            else:
                yield Link(tail, head, lines, _BLUE if node.own_turn else _GREY)
