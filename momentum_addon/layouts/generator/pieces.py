"""Stretches of road laid one after another, each starting in the direction the last one ended."""

from dataclasses import dataclass, field
from math import atan2, ceil, cos, hypot, pi, radians, sin, sqrt
from typing import NamedTuple

import numpy as np

from ...common.arrays import Floats, norm, smoothstep
from ...sim.base.vec import Vec
from ...track.curve import bezier
from ...track.curve.spline import Spline, from_segments
from ..sampling import distances, rows_at

CREST_RADIUS = 1100.0  # m; at top speed the car then goes light by about 1 g
MAX_ARC = radians(75)  # between two control points
MAX_BANK = radians(32)
HALF_BANK_RADIUS = 260.0  # m; a bend of this radius gets half of MAX_BANK
MAX_TWIST = radians(0.28)  # per m, on average between two control points
UNBANKING = 60.0  # m of a long straight over which it levels out
SAMPLE_SPACING = 8.0  # m
LOOP_SEGMENTS = 8


class Node(NamedTuple):
    """A control point."""

    position: Vec
    direction: Vec  # a unit vector
    tilt: float = 0.0

    @property
    def heading(self) -> float:
        """The direction on the map, counterclockwise from east."""
        return atan2(self.direction[1], self.direction[0])

    @property
    def grade(self) -> float:
        return self.direction[2] / hypot(*self.direction[:2])


def node_at(position: Vec, heading: float, grade: float = 0.0, tilt: float = 0.0) -> Node:
    size = sqrt(1 + grade * grade)
    return Node(position, (cos(heading) / size, sin(heading) / size, grade / size), tilt)


@dataclass
class Piece:
    """A stretch of road that is laid one move at a time. Each move eases from the previous grade to
    its own, and its length is measured on the map."""

    nodes: list[Node]  # the first is where it starts
    length: float = 0.0
    gaps: list[int] = field(default_factory=list)  # the node at which each begins
    pads: list[Vec] = field(default_factory=list)
    anchors: list[Vec] = field(default_factory=list)

    @property
    def end(self) -> Node:
        return self.nodes[-1]

    def ahead(self, forward: float, left: float = 0.0, up: float = 0.0) -> Vec:
        """Returns the place so many meters forward, left and up from the piece's end."""
        (x, y, z), heading = self.end.position, self.end.heading
        c, s = cos(heading), sin(heading)
        return x + forward * c - left * s, y + forward * s + left * c, z + up

    def straight(self, length: float, grade: float, rise: float | None = None) -> None:
        """Adds a straight. Without a `rise`, it climbs at the mean of the old and the new grade."""
        rise = length * (self.end.grade + grade) / 2 if rise is None else rise
        self.nodes.append(node_at(self.ahead(length, 0, rise), self.end.heading, grade))
        self.length += hypot(length, rise)

    def grade_toward(self, grade: float, length: float) -> float:
        """Returns the grade nearest to `grade` that `length` meters of road can reach without a
        sharp crest."""
        most = length / CREST_RADIUS
        return min(max(grade, self.end.grade - most), self.end.grade + most)

    def run_up(self, length: float, grade: float = 0.0) -> None:
        """Adds a straight, which is longer if that is needed to reach the grade gently."""
        self.straight(max(length, abs(grade - self.end.grade) * CREST_RADIUS), grade)

    def long_straight(self, length: float, grade: float) -> None:
        """Adds a straight with a point near each end, to keep the bends' banking off it."""
        first = self.end.grade
        parts = [UNBANKING, length - 2 * UNBANKING, UNBANKING]
        covered = 0.0
        for part in parts if length > 3 * UNBANKING else [length]:
            covered += part
            self.straight(part, first + (grade - first) * covered / length)

    def arc(self, radius: float, angle: float, grade: float) -> None:
        """Adds an arc, to the left if the angle is positive. Its ends have half its banking."""
        count = max(ceil(abs(angle) / MAX_ARC), 2 if abs(angle) * radius > 50 else 1)
        side, turn, first = (1 if angle > 0 else -1), abs(angle) / count, self.end.grade
        bank = -side * MAX_BANK / (1 + (radius / HALF_BANK_RADIUS) ** 2)
        self.nodes[-1] = self.end._replace(tilt=self.end.tilt + bank / 2)
        for part in range(1, count + 1):
            own = first + (grade - first) * part / count
            rise = radius * turn * (self.end.grade + own) / 2
            position = self.ahead(radius * sin(turn), side * radius * (1 - cos(turn)), rise)
            tilt = bank if part < count else bank / 2
            self.nodes.append(node_at(position, self.end.heading + side * turn, own, tilt))
            self.length += hypot(radius * turn, rise)

    def loop(self, radius: float, drift: float, left: float) -> None:
        """Adds an upright loop to level road. It ends `drift` further on and `left` aside."""
        share = np.arange(1, LOOP_SEGMENTS + 1) / LOOP_SEGMENTS
        angle = 2 * pi * share
        forward = radius * np.sin(angle) + drift * share
        places = np.column_stack([forward, left * smoothstep(share), radius * (1 - np.cos(angle))])
        speed = 2 * pi * radius
        ways = np.column_stack(
            [speed * np.cos(angle) + drift, 6 * left * share * (1 - share), speed * np.sin(angle)]
        )
        self._pass_through(places, ways)

    def coil(self, length: float, radius: float, side: int) -> None:
        """Adds an eased turn around an axis `radius` above level road. A side of 1 starts left."""
        share = np.arange(1, LOOP_SEGMENTS + 1) / LOOP_SEGMENTS
        angle, speed = 2 * pi * smoothstep(share), 12 * pi * radius * share * (1 - share)
        left, up = side * radius * np.sin(angle), radius * (1 - np.cos(angle))
        ways = [np.full(len(share), length), side * speed * np.cos(angle), speed * np.sin(angle)]
        self._pass_through(np.column_stack([length * share, left, up]), np.column_stack(ways))

    def _pass_through(self, places: Floats, ways: Floats) -> None:
        """Adds nodes at `places`, given as forward, left and up from the end. `ways` are the
        velocities there if the whole move took 1 s."""
        origin = np.array(self.end.position)
        axes = np.array([self.ahead(1), self.ahead(0, 1), self.ahead(0, 0, 1)]) - origin
        self.length += float(norm(ways).mean())
        for place, way in zip(
            origin + places @ axes, ways @ axes / norm(ways)[:, None], strict=True
        ):
            self.nodes.append(Node(tuple(place.tolist()), tuple(way.tolist())))

    def extend(self, other: "Piece") -> None:
        """Adds a piece that starts at this one's end. The shared node takes the other's tilt."""
        self.gaps += [len(self.nodes) - 1 + gap for gap in other.gaps]
        self.nodes[-1:] = other.nodes
        self.length += other.length
        self.pads += other.pads
        self.anchors += other.anchors


def segments_of(nodes: list[Node]) -> Floats:
    """Joins nodes with the cubics that are closest to circular arcs."""
    points, ways = np.array([(node.position, node.direction) for node in nodes]).transpose(1, 0, 2)
    return bezier.arcs(points[:-1], ways[:-1], ways[1:], points[1:])


def samples_of(segments: Floats) -> Floats:
    """Returns evenly spaced points along the segments, without the first point and with the
    last."""
    points = bezier.point(segments[:, None], np.linspace(0, 1, 17)).reshape(-1, 3)
    along = distances(points)
    even = np.linspace(0, along[-1], ceil(along[-1] / SAMPLE_SPACING) + 2)[1:]
    return rows_at(points, along, even)


def spline_of(nodes: list[Node], closed: bool = False) -> Spline:
    """Makes a spline of the nodes, with the inner tilts limited to a gentle twist. For a closed
    one, the last node must repeat the first."""
    segments = segments_of(nodes)
    room = (MAX_TWIST * bezier.ArcLengths(segments).lengths).tolist()
    tilt = [node.tilt for node in nodes]
    inner = range(1, len(nodes) - 1)
    for k, other in [(k, k - 1) for k in inner] + [(k, k + 1) for k in reversed(inner)]:
        most = room[min(k, other)]
        tilt[k] = min(max(tilt[k], tilt[other] - most), tilt[other] + most)
    count = len(nodes) - closed
    spline = from_segments(segments, np.array(tilt[:count]), np.ones(count), closed)
    if not closed:  # handles to take hold of, where the road ends
        spline.handles_in[0] = 2 * spline.points[0] - spline.handles_out[0]
        spline.handles_out[-1] = 2 * spline.points[-1] - spline.handles_in[-1]
    return spline
