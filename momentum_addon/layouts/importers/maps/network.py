"""Cuts lines at their junctions into arcs, which do not depend on the order of the lines."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ....common.arrays import Floats, Ints, dot, norm, unit
from ....common.findings import MomentumError
from ...sampling import PLACE, distances, length_of, rows_at
from .tags import Tags

MAX_ARCS = 10_000
SAME_POINT = 0.002  # of the reach
SHORTEST_RING = 4.0  # times the reach; the two ends of a shorter line are not joined
HEADING_REACH = 2.0  # times the reach, over which an arc's direction at its end is taken
NEAREST_ENDS = 8  # that are tried across a gap
AHEAD = np.cos(np.radians(45))


@dataclass(frozen=True, eq=False)
class MapArc:
    """A stretch of one line, between junctions."""

    rows: Floats
    length: float
    line: int
    tags: Tags


def network(
    pieces: list[Floats], tags: list[Tags], reach: float, gap: float
) -> tuple[list[MapArc], Ints]:
    """Returns the arcs, longest first, and the junction at each one's start and end.

    Lines meet where they share a point, and a loose end meets the nearest end within `reach`.
    Two loose ends that face each other meet across as much as `gap`.
    """
    lines = sorted(
        zip(pieces, tags, strict=True),
        key=lambda line: (line[1].doubts, -length_of(line[0]), line[0].tobytes(), line[1]),
    )
    rows = np.vstack([piece for piece, _ in lines])
    owner = np.arange(len(lines)).repeat([len(piece) for piece, _ in lines])
    place = np.round(rows[:, PLACE] / (reach * SAME_POINT)) + 0.0  # no negative zero
    point = np.unique(place, axis=0, return_inverse=True)[1].ravel()
    is_new = np.diff(point, prepend=-1).astype(bool) | np.diff(owner, prepend=-1).astype(bool)
    rows, owner, point = rows[is_new], owner[is_new], point[is_new]

    # What is drawn twice counts once.
    steps = np.flatnonzero(np.diff(owner) == 0)
    pairs = np.sort(np.column_stack([point[steps], point[steps + 1]]))
    pairs, first = np.unique(pairs, axis=0, return_index=True)
    leads_on = np.zeros(len(rows), dtype=bool)
    leads_on[steps[first]] = True
    degree = np.bincount(pairs.ravel(), minlength=len(rows))
    cuts = np.flatnonzero((degree[point] != 2) | ~leads_on | ~np.roll(leads_on, 1))
    spans = [(start, stop) for start, stop in pairwise(cuts.tolist()) if leads_on[start]]
    if not spans:
        raise MomentumError("The lines are too short to follow; give a larger scale or a length")
    if len(spans) > MAX_ARCS:
        raise MomentumError(
            f"The file has more stretches between junctions than the limit, {MAX_ARCS:,}"
        )

    spans.sort(key=lambda span: -length_of(rows[span[0] : span[1] + 1]))
    arcs = [
        MapArc(own := rows[start : stop + 1], length_of(own), owner[start], lines[owner[start]][1])
        for start, stop in spans
    ]
    ends = np.array(spans, dtype=np.int64).ravel()
    junctions = _loose_ends_joined(point[ends], rows[ends, PLACE], arcs, reach)
    return arcs, _gaps_bridged(junctions, arcs, reach, gap).reshape(-1, 2)


def heading(rows: Floats, reach: float) -> Floats:
    """Returns the direction in which a line leaves its first row."""
    points = rows[:, PLACE]
    return (rows_at(points, distances(points), np.array([HEADING_REACH * reach])) - points[0])[0]


def ends_face(line: Floats, other: Floats, reach: float) -> bool:
    """Tells whether the starts of two lines face each other: each, extended backward, leads to the
    other."""
    way = unit(other[0, PLACE] - line[0, PLACE])
    ahead = dot(unit(np.array([-heading(line, reach), heading(other, reach)])), way)
    return bool(ahead.min() > AHEAD)


def _gaps_bridged(junctions: Ints, arcs: list[MapArc], reach: float, gap: float) -> Ints:
    loose = np.flatnonzero(np.bincount(junctions)[junctions] == 1).tolist()
    lines = [arcs[end // 2].rows[:: -1 if end % 2 else 1] for end in loose]
    places = np.array([line[0, PLACE] for line in lines])
    pairs = [
        (apart[b], a, b)
        for a in range(len(loose))
        for apart in [norm(places[:a] - places[a])]
        for b in np.argsort(apart)[:NEAREST_ENDS].tolist()
        if apart[b] < gap
    ]
    junctions, joined = junctions.copy(), set[int]()
    for _, a, b in sorted(pairs):
        is_alike = arcs[loose[a] // 2].tags.doubts == arcs[loose[b] // 2].tags.doubts
        if is_alike and not joined & {a, b} and ends_face(lines[a], lines[b], reach):
            junctions[loose[a]] = junctions[loose[b]]
            joined |= {a, b}
    return junctions


def _loose_ends_joined(junctions: Ints, places: Floats, arcs: list[MapArc], reach: float) -> Ints:
    for end in np.flatnonzero(np.bincount(junctions)[junctions] == 1).tolist():
        apart = norm(places - places[end])
        apart[end] = np.inf
        if arcs[end // 2].length < SHORTEST_RING * reach:
            apart[junctions == junctions[end ^ 1]] = np.inf
        if apart.min() <= reach:
            junctions = np.where(junctions == junctions[end], junctions[apart.argmin()], junctions)
    return junctions
