"""The papers' one-sided tree: every move of the opponent, and the strategy's reply to each."""

import contextlib
import warnings
from collections import defaultdict
from functools import partial

from arena.errors import ArenaError
from arena.game.rules import Seat
from arena.game.solver import solved
from arena.language import listed
from arena.players.answers import Choice, Fault
from arena.proofs.search import Node, Search, after, openings
from arena.wording import spans

MOST_ARROWS = 1_200

_RED = {"color": "red", "fontcolor": "#b00000", "penwidth": "2.5"}
_BLUE = {"color": "#0b63a8", "fontcolor": "#0b63a8", "penwidth": "1.8"}
_GREY = {"color": "#888888", "fontcolor": "#444444"}
_LEGEND = (
    r"Box: the opponent moves. Oval: the strategy moves. Double line: the strategy has won. Red: a slip.\n"
    "Each shows {}, and the last move where that bars something."
)


def strategy_tree(search: Search, bot: str, rules_name: str, start: int, seat: Seat | None) -> bytes:
    import pygraphviz

    rules = search.rules
    begun = list(openings(rules, start, seat))
    graph = search.explore([opening.node for opening in begun], partial(_drawn_moves, search))
    if (arrows := sum(len(moves or ()) for moves in graph.values())) > MOST_ARROWS:
        raise ArenaError(f"The tree has {arrows:,} arrows, past the limit of {MOST_ARROWS:,}. Use a smaller start.")

    # Positions with the same legal moves and the same reply are one, whichever move led there.
    merged: dict[tuple[object, ...], list[Node]] = defaultdict(list)
    for node, moves in graph.items():
        merged[node[0], node[2], rules.legal(*node[:2]), moves].append(node)
    names = {node: f"n{number}" for number, nodes in enumerate(merged.values()) for node in nodes}

    title = f"{bot} at {rules_name}, from {start}".replace("\\", "\\\\").replace("&", "&amp;")
    legend = _LEGEND.format("the running total" if rules.counts_up else "the counters left")
    picture = pygraphviz.AGraph(directed=True, strict=False, name="strategy")
    picture.graph_attr.update(label=rf"{title}\n{legend}", labelloc="t", fontname="Helvetica", fontsize="12", pad="0.3")
    picture.graph_attr.update(ranksep="0.3", nodesep="0.3", nslimit="4", mclimit="0.5")
    picture.node_attr.update(fontname="Helvetica", fontsize="12", height="0.4", width="0.5", style="filled")
    picture.edge_attr.update(fontname="Helvetica", fontsize="12", arrowsize="0.7")
    for nodes in merged.values():
        picture.add_node(names[nodes[0]], **_look(search, nodes, start, slipped=graph[nodes[0]] is None))
    for node, *_ in merged.values():
        answer = search.answers.get(node[:2]) if node[2] else None
        guess = " (no advice)" if isinstance(answer, Choice) and not answer.advised else ""
        for move in graph[node] or ():
            look = _GREY if not node[2] else _RED if search.is_lost(after(node, move)) else _BLUE
            wins = listed(spans(solved(rules).winning_moves(*node[:2])), "or")
            remark = rf"\n {wins} wins" if look is _RED else ""
            picture.add_edge(names[node], names[after(node, move)], label=f" {move}{guess}{remark} ", **look)
    for opening in begun:
        if opening.roll:
            picture.add_node(
                "roll", label=rf"{0 if rules.counts_up else start}\nroll", shape="diamond", fillcolor="white"
            )
            picture.add_edge("roll", names[opening.node], label=f" {opening.roll[0]} ", **_GREY)
    with warnings.catch_warnings(action="ignore"), contextlib.closing(picture):
        svg: bytes = picture.draw(format="svg", prog="dot")
    return svg


def _drawn_moves(search: Search, node: Node) -> tuple[int, ...] | None:
    """Where the strategy can slip, its branch ends with the slips."""
    moves = search.moves_while_winning(node)
    return tuple(move for move in moves or () if search.is_lost(after(node, move))) or moves


def _look(search: Search, nodes: list[Node], start: int, slipped: bool) -> dict[str, str]:
    rules, (pile, last, own) = search.rules, nodes[0]
    label = str(start - pile if rules.counts_up else pile)
    if rules.legal(pile, last) != rules.legal(pile):
        label += rf"\nafter {listed(sorted(node[1] or 0 for node in nodes), 'or', most=4)}"
    look = {"shape": "ellipse" if own else "box", "fillcolor": "#e3f0fb" if own else "#f3f3f3"}
    if slipped:
        answer = search.answers.get((pile, last))
        cause = answer.kind.word if own and isinstance(answer, Fault) else "lost"
        return look | _RED | {"label": rf"{label}\n{cause}", "fillcolor": "#ffe5e5"}
    return look | {"label": label, "peripheries": "1" if rules.legal(pile, last) else "2"}
