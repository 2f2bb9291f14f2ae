"""The papers' one-sided tree: every move of the opponent, and the strategy's reply to each."""

from collections.abc import Hashable
from dataclasses import replace
from typing import NamedTuple

from arena.errors import ArenaError
from arena.game.cards import Card
from arena.game.model import Game, Move, Position, RuleSet, Seat, Start
from arena.game.notation import spans_of, written
from arena.game.solving import solved
from arena.game.solving.reach import require_solving
from arena.players.answers import Choice
from arena.proofs.nodes import Node, after, roots
from arena.proofs.queries import CardQueries, Queries
from arena.proofs.search import Search
from arena.reports.pictures.graph_drawing import Box, Ink, Link, graph_svg
from arena.reports.words.games import last_moves
from arena.text.language import N_, _
from arena.text.wording import spans

MOST_ARROWS = 1_200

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
    """Nodes that are drawn as one, since they have the same moves and those lead to the same nodes."""

    nodes: list[Node]
    moves: tuple[Move, ...]


def card_tree(card: Card, rule_set: RuleSet, start: int, seat: Seat | None = None, name: str = "card") -> str:
    return strategy_tree(CardQueries(card.under(rule_set.one_pile)), rule_set, start, seat, name)


def strategy_tree(queries: Queries, rule_set: RuleSet, start: Start, seat: Seat | None, name: str) -> str:
    """As SVG."""
    require_solving(replace(rule_set, starts=(start,)))
    rules = rule_set.rules
    search = Search(rules, queries)
    begun = roots(rules, start, seat)
    forks = _forks(search, [root.node for root in begun])
    place = {node: number for number, fork in enumerate(forks) for node in fork.nodes}

    boxes = [_box(search, fork.nodes, start) for fork in forks]
    links = [_link(search, fork.nodes[0], move, place) for fork in forks for move in fork.moves]
    rolls = [Link(len(boxes), place[root.node], [str(roll)], _GREY) for root in begun for roll in root.moves]
    if rolls:
        boxes.append(Box([_count(rules, start, rules.start(start)), _("roll")], "diamond", "white", _BLACK))
    heading = [
        _("{bot} at {rules}, from {start}", bot=name, rules=rule_set.name, start=written(start)),
        _("Box: the opponent moves. Oval: the strategy moves. Double line: the strategy has won. Red: a slip."),
        _(_WHAT_BOXES_SHOW[rules.verb]),
    ]
    return graph_svg(heading, boxes, rolls + links)


def _forks(search: Search, first: list[Node]) -> list[_Fork]:
    rules = search.rules

    def drawn_moves(node: Node) -> tuple[Move, ...]:
        """Where the strategy can slip, its branch ends with the slips."""
        moves = search.moves_until_slip(node)
        return tuple(move for move in moves if search.is_lost(after(rules, node, move))) or moves

    forks: dict[Hashable, _Fork] = {}
    arrows = 0
    for wave in search.explore(first, drawn_moves):
        for node, moves in wave.items():
            children = tuple(after(rules, node, move) for move in moves)
            left, legal = rules.left(node.position), rules.legal(node.position)
            key = (left, node.own_turn, legal, search.is_lost(node), children)
            if key not in forks:
                forks[key] = _Fork([], moves)
                arrows += len(moves)
            forks[key].nodes.append(node)
            if arrows > MOST_ARROWS:
                raise ArenaError(
                    _("The tree is past the limit of {most:,} arrows. Use a smaller start.", most=MOST_ARROWS)
                )
    return list(forks.values())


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
        return sorted({last_moves(lasts) for lasts in map(rules.lasts, positions) if any(lasts)})
    [pile], faces = rules.piles(positions[0]), rules.picture(start, positions[0]).faces
    barred = sorted(move for move in set.intersection(*(set(rules.barred(each)) for each in positions)) if move <= pile)
    lines = [_("not {moves:or 4}", moves=spans(barred))] if barred else []
    if faces and faces.supply and faces.legal:
        lines.append(" ".join(f"{move}\N{MULTIPLICATION SIGN}{times}" for move, times in faces.supply))
    return lines


def _link(search: Search, node: Node, move: Move, place: dict[Node, int]) -> Link:
    child = after(search.rules, node, move)
    answer = search.answer_at(node)
    is_guess = isinstance(answer, Choice) and not answer.advised
    lines = [_("{move} (no advice)", move=written(move)) if is_guess else written(move)]
    ink = _BLUE if node.own_turn else _GREY
    if search.is_lost(child):
        lines.append(_("{moves:or} wins", moves=spans_of(solved(search.rules).winning_moves(node.position))))
        ink = _RED
    return Link(place[node], place[child], lines, ink)
