"""Draws labelled boxes and arrows as SVG."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element

from arena.reports.pictures import svg
from arena.reports.pictures.graph_layout import Arrow, Size, Spot, lay_out

_MARGIN = 20
_HEAD = 8  # the length of an arrow's head
_DOUBLE_LINE = 4
# How much larger than its text each shape is.
_SCALES = {"box": 1.0, "oval": 1.25, "diamond": 1.7}


class Ink(NamedTuple):
    line: str
    text: str
    width: float


class Box(NamedTuple):
    lines: list[str]
    shape: Literal["box", "oval", "diamond"]
    fill: str
    ink: Ink
    doubled: bool = False


class Link(NamedTuple):
    tail: int  # the index of a box
    head: int
    lines: list[str]
    ink: Ink


def graph_svg(heading: Sequence[str], boxes: Sequence[Box], links: Sequence[Link]) -> str:
    arrows = [Arrow(link.tail, link.head, _text_size(link.lines, margin=4)) for link in links]
    layout = lay_out([_box_size(box) for box in boxes], arrows)
    width = max(layout.size.width, svg.text_width(heading)) + 2 * _MARGIN
    top = len(heading) * svg.LINE_HEIGHT + 2 * _MARGIN
    root = svg.picture(heading[0], width, top + layout.size.height)
    root.set("text-anchor", "middle")
    svg.add_text(root, heading[:1], width / 2, _MARGIN, font_weight="bold")
    svg.add_text(root, heading[1:], width / 2, _MARGIN + svg.LINE_HEIGHT)

    graph = svg.add(root, "g", transform=f"translate({(width - layout.size.width) / 2:.1f} {top})")
    for link, waypoints in zip(links, layout.waypoints, strict=True):
        group = svg.add(graph, "g", class_="edge")
        _draw_link(group, link, layout.boxes[link.tail], waypoints, layout.boxes[link.head])
    for box, spot in zip(boxes, layout.boxes, strict=True):
        _draw_box(svg.add(graph, "g", class_="node"), box, spot)
    return svg.as_text(root)


def _text_size(lines: Sequence[str], margin: float) -> Size:
    return Size(svg.text_width(lines) + 2 * margin, len(lines) * svg.LINE_HEIGHT)


def _box_size(box: Box) -> Size:
    text = _text_size(box.lines, margin=8)
    scale = _SCALES[box.shape]
    border = 2 * _DOUBLE_LINE if box.doubled else 0
    return Size(max(36, text.width * scale) + border, text.height * scale + 10 + border)


def _draw_box(group: Element, box: Box, spot: Spot) -> None:
    look = {"fill": box.fill, "stroke": box.ink.line, "stroke_width": box.ink.width}
    x, y = spot.x, spot.y
    for inset in (0, _DOUBLE_LINE) if box.doubled else (0,):
        across = spot.size.width / 2 - inset
        down = spot.size.height / 2 - inset
        if box.shape == "box":
            svg.add(group, "rect", x=x - across, y=y - down, width=2 * across, height=2 * down, **look)
        elif box.shape == "oval":
            svg.add(group, "ellipse", cx=x, cy=y, rx=across, ry=down, **look)
        else:
            corners = _points((x, y - down), (x + across, y), (x, y + down), (x - across, y))
            svg.add(group, "polygon", points=corners, **look)
    svg.add_text(group, box.lines, x, y - len(box.lines) * svg.LINE_HEIGHT / 2, fill=box.ink.text)


def _draw_link(group: Element, link: Link, tail: Spot, waypoints: list[Spot], head: Spot) -> None:
    """Draw an arrow, whose line breaks off at its label."""
    label, tip = waypoints[0], _top(head)
    path = [f"M{_points((tail.x, _bottom(tail)))}", _curve(tail, label.x, _top(label))]
    path.append(f"M{_points((label.x, _bottom(label)))}")
    for previous, spot in pairwise(waypoints):
        path += [_curve(previous, spot.x, _top(spot)), f"V{_bottom(spot):.1f}"]
    path.append(_curve(waypoints[-1], head.x, tip - _HEAD))
    svg.add(group, "path", d="".join(path), fill="none", stroke=link.ink.line, stroke_width=link.ink.width)
    corners = _points((head.x, tip), (head.x - _HEAD / 2, tip - _HEAD), (head.x + _HEAD / 2, tip - _HEAD))
    svg.add(group, "polygon", points=corners, fill=link.ink.line)
    svg.add_text(group, link.lines, label.x, _top(label), fill=link.ink.text)


def _curve(start: Spot, x: float, y: float) -> str:
    """The curve leaves and arrives pointing down."""
    middle = (_bottom(start) + y) / 2
    return f"C{_points((start.x, middle), (x, middle), (x, y))}"


def _top(spot: Spot) -> float:
    return spot.y - spot.size.height / 2


def _bottom(spot: Spot) -> float:
    return spot.y + spot.size.height / 2


def _points(*points: tuple[float, float]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
