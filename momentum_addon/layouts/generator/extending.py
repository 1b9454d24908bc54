"""Adds road to an open track: one piece on its end, or the way back to its start."""

from dataclasses import replace
from itertools import product
from math import dist, pi, radians, sin

import numpy as np

from ...common.arrays import angle_between, norm, wrap_angle
from ...common.findings import MomentumError
from ...track.curve import bezier
from ...track.curve.spline import AFTER, Spline
from .clearance import is_clear
from .closing import steepest, ways_home
from .generating import Design
from .pieces import Node, Piece, samples_of, segments_of, spline_of
from .templates import SizeChooser, make_piece

MAX_SLOPE = radians(40)  # at an end that road is added to
RADII = (3.0, 5.0, 9.0, 16.0, 28.0)  # road widths, of the arcs that may close a track
DIRECT_RADII = (0.6, 1.5)  # road widths; one segment closes the track if it bends no tighter
NEAR = 2.0  # road widths; ends that are nearer may be cut back to make room for a join
MAX_GRADE = 0.25


def append_piece(spline: Spline, template: str, chooser: SizeChooser) -> tuple[Design, bool]:
    """Makes a piece that starts at the spline's last point, and tells whether it keeps clear."""
    piece = make_piece(template, _gentle(_end_of(spline)), chooser)
    design = Design(_carrying_on(spline, piece), piece.gaps, piece.pads, piece.anchors)
    return design, _keeps_clear(spline, piece, chooser)


def close_track(spline: Spline, chooser: SizeChooser) -> tuple[Design, bool]:
    """Finds a way from the spline's last point to its first, and tells whether it keeps clear."""
    direct = _direct_way(spline)
    end, home = direct.nodes
    ways = [direct] if _is_drivable(direct, chooser.width) else []
    if not ways or not _keeps_clear(spline, direct, chooser, closes=True):
        for first, second in product(RADII, repeat=2):
            radii = first * chooser.width, second * chooser.width
            ways += ways_home(_gentle(end), _gentle(home), radii)
        ways.sort(key=lambda way: (steepest(way) > MAX_GRADE, way.length + 4e4 / _tightest(way)))
    clear = (way for way in ways if _keeps_clear(spline, way, chooser, closes=True))
    found = next(clear, None)
    added = _carrying_on(spline, found or ways[0])
    # What is left of the difference in tilt and radius is spread along the way.
    along = np.append(0, np.cumsum(bezier.ArcLengths(added.segments).lengths))
    share = along / along[-1]
    tilt = added.tilt + share * wrap_angle(spline.tilt[:1] - added.tilt[-1:])
    radius = added.radius + share * (spline.radius[0] - spline.radius[-1])
    return Design(replace(added, tilt=tilt, radius=radius), [], [], []), found is not None


def with_room_to_close(spline: Spline, width: float) -> Spline | None:
    """Cuts back the spline's end, and its start too if needed, to leave room for a smooth join.
    Returns None if there is room already."""
    direct = _direct_way(spline)
    if direct.length > NEAR * width or _is_drivable(direct, width):
        return None
    shortened = _cut_short(spline, 2 * NEAR * width)
    if _is_drivable(_direct_way(shortened), width):
        return shortened
    return _cut_short(shortened.reversed(), 2 * NEAR * width).reversed()


def _cut_short(spline: Spline, meters: float) -> Spline:
    arcs = bezier.ArcLengths(last := spline.segments[-1:])
    kept = np.maximum(arcs.lengths - meters, 0.4 * arcs.lengths)
    t = arcs.parameter(np.array([0]), kept)
    leaving, arriving = (bezier.velocity(last, at)[0] * t / 3 for at in (0 * t, t))
    values, end = spline.values, bezier.point(last, t)[0]
    values[-2, AFTER] = spline.points[-2] + leaving
    values[-1, : AFTER.stop] = np.concatenate([end, end - arriving, end + arriving])
    return Spline.from_values(values, closed=False)


def _direct_way(spline: Spline) -> Piece:
    end, back = _end_of(spline), _end_of(spline.reversed())
    x, y, z = back.direction
    return Piece([end, Node(back.position, (-x, -y, -z))], dist(end.position, back.position))


def _is_drivable(way: Piece, width: float) -> bool:
    """Tells whether a join is gentle enough. A short one may bend harder, since a detour would be
    far longer."""
    least, most = (radius * width for radius in DIRECT_RADII)
    return way.length > 1.0 and _tightest(way) > min(max(way.length / 8, least), most)


def _end_of(spline: Spline) -> Node:
    if spline.closed:
        raise MomentumError("The track is closed; open it with Toggle Cyclic to add to its end")
    segments = spline.segments
    last = segments[np.flatnonzero(norm(np.diff(segments, axis=1)).sum(axis=1) > 0)[-1]]
    direction = bezier.tangent(last, np.array(1.0))
    return Node(tuple(spline.points[-1].tolist()), tuple(direction.tolist()))


def _gentle(node: Node) -> Node:
    if abs(node.direction[2]) > sin(MAX_SLOPE):
        raise MomentumError("An end of the track is steeper than 40°; level it first")
    return node


def _carrying_on(spline: Spline, piece: Piece) -> Spline:
    """Gives new road the spline's last tilt and radius, and keeps its half turns of tilt."""
    rolled = pi * round(spline.tilt[-1] / pi)
    first = piece.nodes[0]._replace(tilt=float(spline.tilt[-1] - rolled))
    added = spline_of([first, *piece.nodes[1:]])
    return replace(added, tilt=added.tilt + rolled, radius=added.radius * spline.radius[-1])


def _keeps_clear(spline: Spline, piece: Piece, chooser: SizeChooser, closes: bool = False) -> bool:
    new, laid = samples_of(segments_of(piece.nodes)), samples_of(spline.segments)
    return is_clear(new, laid, chooser.width, chooser.headroom, closes)


def _tightest(piece: Piece) -> float:
    """Returns a piece's smallest radius, in meters."""
    segments, t = segments_of(piece.nodes)[:, None], np.linspace(0, 1, 33)
    points, ways = bezier.point(segments, t), bezier.tangent(segments, t)
    turns = angle_between(ways[:, :-1], ways[:, 1:])
    return max(float((norm(np.diff(points, axis=1)) / (turns + 1e-12)).min()), 1e-9)
