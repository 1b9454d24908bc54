"""Ways from the end of a track back to its start: an arc, a straight and an arc."""

from collections.abc import Iterator
from itertools import pairwise, product
from math import asin, atan2, dist, hypot, sqrt, tau

import numpy as np

from .pieces import Node, Piece, node_at

CROWDED = 12.0  # m; a control point this near the next is left out


def ways_home(end: Node, home: Node, radii: tuple[float, float]) -> Iterator[Piece]:
    """Yields the Dubins paths from `end` to `home`: one for each choice of left or right at each
    end."""
    for first, second in product((1, -1), repeat=2):
        x0, y0, _ = Piece([end]).ahead(0, first * radii[0])
        x1, y1, _ = Piece([home]).ahead(0, second * radii[1])
        apart, offset = hypot(x1 - x0, y1 - y0), first * radii[0] - second * radii[1]
        if apart <= abs(offset):
            continue
        heading = atan2(y1 - y0, x1 - x0) + asin(offset / apart)
        piece = Piece([node_at(end.position, end.heading, 0.0, end.tilt)])
        piece.arc(radii[0], first * (first * (heading - end.heading) % tau), 0.0)
        piece.long_straight(sqrt(apart * apart - offset * offset), 0.0)
        piece.arc(radii[1], second * (second * (home.heading - heading) % tau), 0.0)
        nodes = _sloped(piece, end, home)
        kept = [end._replace(tilt=nodes[0].tilt)]
        for node in nodes[1:-1]:
            if min(dist(node.position, other.position) for other in (kept[-1], home)) > CROWDED:
                kept.append(node)
        yield Piece([*kept, home], piece.length)


def _sloped(level: Piece, end: Node, home: Node) -> list[Node]:
    """Gives a level path one smooth rise that meets the height and the grade at both ends."""
    along = np.cumsum([0.0, *(dist(a.position, b.position) for a, b in pairwise(level.nodes))])
    x, length = along / along[-1], level.length
    rise = home.position[2] - end.position[2]
    first, last = end.grade * length, home.grade * length
    height = np.polynomial.Polynomial(
        [end.position[2], first, 3 * rise - 2 * first - last, first + last - 2 * rise]
    )
    return [
        node_at((*node.position[:2], z), node.heading, grade / length, node.tilt)
        for node, z, grade in zip(
            level.nodes, height(x).tolist(), height.deriv()(x).tolist(), strict=True
        )
    ]


def steepest(piece: Piece) -> float:
    """Returns the largest grade between two of a piece's points."""
    return max(
        abs(b[2] - a[2]) / (dist(a[:2], b[:2]) + 1e-9)
        for a, b in pairwise(node.position for node in piece.nodes)
    )
