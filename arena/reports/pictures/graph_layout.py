"""Places the boxes and arrows of a graph without cycles, in layers from the top down.

Boxes take the even layers. An arrow has a waypoint in each layer that it crosses, and its label at the first.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from graphlib import TopologicalSorter
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

_GAP = 14  # between neighbours in a layer
_WAYPOINT_GAP = 6
_LEAST_LAYER_GAP = 18
_MOST_LAYER_GAP = 110
_STEEPNESS = 0.12  # the gap below a layer, as a share of the longest way sideways that an arrow goes there
_SWEEPS = 8


class Size(NamedTuple):
    width: float
    height: float


class Arrow(NamedTuple):
    tail: int  # the index of a box
    head: int
    label: Size


@dataclass(eq=False)
class Spot:
    """A box, a label or a bare waypoint. `x` and `y` are its centre."""

    size: Size
    x: float = 0
    y: float = 0
    above: list["Spot"] = field(default_factory=list)
    below: list["Spot"] = field(default_factory=list)


class Layout(NamedTuple):
    boxes: list[Spot]
    waypoints: list[list[Spot]]  # by arrow
    size: Size


def lay_out(sizes: Sequence[Size], arrows: Sequence[Arrow]) -> Layout:
    depths = _depths(len(sizes), arrows)
    layers: list[list[Spot]] = [[] for _layer in range(2 * max(depths) + 1)]
    boxes = [Spot(size) for size in sizes]
    for box, depth in zip(boxes, depths, strict=True):
        layers[2 * depth].append(box)

    waypoints = []
    for arrow in arrows:
        crossed = range(2 * depths[arrow.tail] + 1, 2 * depths[arrow.head])
        spots = [Spot(arrow.label if layer == crossed[0] else Size(0, 0)) for layer in crossed]
        for layer, spot in zip(crossed, spots, strict=True):
            layers[layer].append(spot)
        for upper, lower in pairwise([boxes[arrow.tail], *spots, boxes[arrow.head]]):
            upper.below.append(lower)
            lower.above.append(upper)
        waypoints.append(spots)
    return Layout(boxes, waypoints, Size(_place_across(layers), _place_down(layers)))


def _depths(count: int, arrows: Sequence[Arrow]) -> list[int]:
    """The length of the longest way to each box."""
    tails: dict[int, list[int]] = {box: [] for box in range(count)}
    for arrow in arrows:
        tails[arrow.head].append(arrow.tail)
    depths = [0] * count
    for box in TopologicalSorter(tails).static_order():
        depths[box] = max((depths[tail] + 1 for tail in tails[box]), default=0)
    return depths


def _place_across(layers: list[list[Spot]]) -> float:
    """Each spot moves towards its neighbours, above and below in turn, which untangles the arrows. Gives the width."""
    _spread(layers[0])
    for _sweep in range(_SWEEPS):
        for layer in layers[1:]:
            _follow(layer, [spot.above for spot in layer])
        for layer in reversed(layers[1:-1]):
            _follow(layer, [spot.below + spot.above for spot in layer])
        _follow(layers[0], [spot.below for spot in layers[0]])
    spots = [spot for layer in layers for spot in layer]
    left = min(spot.x - spot.size.width / 2 for spot in spots)
    for spot in spots:
        spot.x -= left
    return max(spot.x + spot.size.width / 2 for spot in spots)


def _follow(layer: list[Spot], neighbours: list[list[Spot]]) -> None:
    for spot, others in zip(layer, neighbours, strict=True):
        if others:
            spot.x = fmean([other.x for other in others])
    layer.sort(key=lambda spot: spot.x)
    _spread(layer)


def _spread(layer: list[Spot]) -> None:
    """Moves the spots as little as possible so that none overlap: those that would are pooled, and move as one."""
    offsets = [0.0]  # if all were packed tight
    for left, right in pairwise(layer):
        gap = _GAP if left.size.width or right.size.width else _WAYPOINT_GAP
        offsets.append(offsets[-1] + (left.size.width + right.size.width) / 2 + gap)
    pools: list[tuple[float, int]] = []  # the shift that a run of spots shares, and their number
    for spot, offset in zip(layer, offsets, strict=True):
        shift, count = spot.x - offset, 1
        while pools and pools[-1][0] > shift:
            earlier_shift, earlier_count = pools.pop()
            shift = (shift * count + earlier_shift * earlier_count) / (count + earlier_count)
            count += earlier_count
        pools.append((shift, count))
    shifts = [shift for shift, count in pools for _spot in range(count)]
    for spot, offset, shift in zip(layer, offsets, shifts, strict=True):
        spot.x = offset + shift


def _place_down(layers: list[list[Spot]]) -> float:
    """Set each spot's `y`, and return the height of the whole graph."""
    top = 0.0
    for layer in layers:
        height = max(spot.size.height for spot in layer)
        for spot in layer:
            spot.y = top + height / 2
            if not spot.size.height:
                spot.size = Size(0, height)  # so that an arrow passes straight between its neighbours
        sideways = max((abs(lower.x - spot.x) for spot in layer for lower in spot.below), default=0)
        top += height + min(_MOST_LAYER_GAP, _LEAST_LAYER_GAP + _STEEPNESS * sideways)
    return top
