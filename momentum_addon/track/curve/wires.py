"""Follows loose edges, which is what most modifiers leave of a curve, to find its lines."""

from collections import defaultdict
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ...common.arrays import Floats, Ints, norm

MAX_LINES = 100  # more are hair or scenery, and no track
REACH = 1.0  # m between the ends of two copies of a spline, within which they are one road
REACH_SHARE = 0.02  # of a copy's length, at most, for curves that are not yet full size


class Line(NamedTuple):
    vertices: Ints  # a closed line does not repeat its first
    edges: Ints  # from each vertex to the next
    closed: bool


def reach_for(length: float, meter: float) -> float:
    return min(REACH * meter, REACH_SHARE * length)


def lines_of(edges: Ints) -> list[Line]:
    """The lines that edges form. Each runs the way of its earliest edge, and starts there if it
    is closed."""
    pairs, touching = edges.tolist(), defaultdict(list)
    for number, pair in enumerate(pairs):
        for vertex in pair:
            touching[vertex].append(number)
    used = [start == end for start, end in pairs]

    def walk(vertex: int, edge: int, until: int) -> tuple[list[int], list[int]]:
        vertices, taken = [], []
        while vertex != until and (free := [e for e in touching[vertex] if not used[e]]):
            # Where lines cross, each copy's edges are numbered in a row.
            edge = free[int(np.abs(np.subtract(free, edge)).argmin())] if free[1:] else free[0]
            used[edge], vertex = True, sum(pairs[edge]) - vertex
            vertices.append(vertex)
            taken.append(edge)
        return vertices, taken

    lines = []
    for first, (start, end) in enumerate(pairs):
        if not used[first]:
            used[first] = True
            ahead, after = walk(end, first, start)
            closed = ahead[-1:] == [start]
            behind, before = ([], []) if closed else walk(start, first, -1)
            vertices = [*behind[::-1], start, end, *(ahead[:-1] if closed else ahead)]
            lines.append(Line(np.array(vertices), np.array([*before[::-1], first, *after]), closed))
    return lines


def welded(edges: Ints, lines: list[Line], points: Floats, sources: Ints, meter: float) -> Ints:
    """The edges, with copies of one spline joined where their ends meet."""
    ends = [
        (number, vertex, reach_for(norm(np.diff(points[line.vertices], axis=0)).sum(), meter))
        for number, line in enumerate(lines)
        for vertex in (() if line.closed else line.vertices[[0, -1]].tolist())
    ]
    meetings = [
        (gap, min(a, b), max(a, b))
        for (line, a, reach), (other, b, _) in combinations(ends, 2)
        if line != other and sources[a] == sources[b]
        if (gap := float(norm(points[a] - points[b]))) <= reach
    ]
    becomes, taken = np.arange(len(points)), set[int]()
    for _, kept, dropped in sorted(meetings):
        if taken.isdisjoint((kept, dropped)):
            becomes[dropped] = kept
            taken |= {kept, dropped}
    return becomes[edges]
