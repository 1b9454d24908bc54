"""Works out Blender's frame at each vertex of a spline, by its Twist Method and its tilts."""

from typing import NamedTuple

import numpy as np

from ...common.arrays import Bools, Floats, Ints, cross, dot, norm, rolled, unit, wrap_angle
from ..curve.framing import Framing, TwistMethod
from ..curve.spline import Spline
from ..ribbon.frames import level_frame, twist
from .vertices import Vertices, cofactors, own_space, vertices_of

GRAIN = 1e-7  # rad; rounding to it keeps an edit from changing the last bits of distant road
ALONG = 1e-3  # the sine of an angle to the curve, below which a vector cannot say which way is up
FLIP = np.radians(75)  # in one facet; a vertex that is vertical parts a flip into two


class ShownFrames(NamedTuple):
    """Blender's frame at each vertex of a spline. A closed one does not repeat its first."""

    segment: Ints
    t: Floats  # of that segment's Bezier
    forward: Floats
    up: Floats
    tilt: Floats  # rad, which the up already has
    turn: Floats  # rad that the frame rolls on the way to the next vertex, tilt included
    flips: Bools  # whether the Twist Method alone turns it over on that way


def shown_frames(spline: Spline) -> ShownFrames:
    """The frames that Blender shows on a spline, in the spline's space. It must have a length."""
    framing = spline.framing or Framing()
    matrix = own_space(framing)
    across = cofactors(matrix)
    volume = dot(matrix[0], across[0])
    inverse = across.T / volume  # `np.linalg.inv` wakes BLAS's threads, which can take milliseconds
    vertices = vertices_of(spline.transformed(inverse), framing)
    vertices, roll = _untilted(vertices, framing, spline.closed)
    forward, tilt = vertices.forward, vertices.tilt
    level, right = level_frame(forward)
    drift = _drift(forward, level)
    if passes := int(framing.resolution * framing.smooth):
        roll = roll + _smoothing(wrap_angle(drift + _rises(roll)), passes, spline.closed)
    twisted = wrap_angle(drift + _rises(roll))
    turn = twisted + _rises(tilt)
    if framing.rolls is not None:  # they are known only within a turn
        twisted = turn = wrap_angle(turn)
    flips = np.abs(twisted) > FLIP
    flips[-1] &= spline.closed
    angle = (np.rint((roll + tilt) / GRAIN) * GRAIN)[:, None]
    up = level * np.cos(angle) + right * np.sin(angle)
    hand = np.sign(volume)
    vectors = unit(forward @ matrix.T), unit(up @ inverse)
    return ShownFrames(vertices.segment, vertices.t, *vectors, hand * tilt, hand * turn, flips)


def leans_of(spline: Spline) -> Floats:
    """For each vertex: its parameter, and the heights of its up and of its left."""
    if not len(spline.segments) or not np.isfinite(spline.values).all():
        return np.array([[0.0, 1.0, 0.0]])
    frames = shown_frames(spline)
    start, end = spline.segment_parameters[frames.segment].T
    left = cross(frames.up, frames.forward)
    return np.column_stack([start + frames.t * (end - start), frames.up[:, 2], left[:, 2]])


def _rises(values: Floats) -> Floats:
    return rolled(values, -1) - values


def _drift(forward: Floats, up: Floats) -> Floats:
    """How far each frame's successor is rolled from it, as if the line were closed."""
    return twist(np.vstack([forward, forward[:1]]), np.vstack([up, up[:1]]))


def _untilted(vertices: Vertices, framing: Framing, closed: bool) -> tuple[Vertices, Floats]:
    """The vertices at which Blender has a frame, and its roll from the level one before tilt."""
    forward, guide = vertices.forward, unit(vertices.guide)
    level, right = level_frame(forward)
    is_known = np.isfinite(vertices.tilt)
    roll = np.zeros(len(forward))
    if framing.method is TwistMethod.MINIMUM:
        first = _seam(vertices, framing) if closed else 0
        roll = _transported(_drift(forward, level), first, framing, closed)
    elif framing.method is not TwistMethod.Z_UP:
        is_guided = norm(cross(guide, forward)) > ALONG
        if framing.method is TwistMethod.FREE:
            up = cross(guide, forward)
        else:
            first = _seam(vertices, framing) if closed else len(guide) - 1
            up = -rolled(_facing_one_way(rolled(guide, -first)), first)
        if is_guided.sum() > 1:
            is_known, roll = is_guided, np.arctan2(dot(up, right), dot(up, level))
    if is_known.sum() < 2:
        return vertices._replace(tilt=0 * roll), roll
    return vertices.taken(np.flatnonzero(is_known)), roll[is_known]


def _seam(vertices: Vertices, framing: Framing) -> int:
    """The vertex of a closed spline from which Blender carries its frame."""
    if not framing.is_legacy:
        return 0
    # A Curve object's list starts at a Bezier spline's last point, and is walked from its end.
    is_bezier = not framing.nurbs and not framing.is_poly
    start = int(vertices.segment.searchsorted(vertices.segment[-1])) if is_bezier else 0
    return (start - 1) % len(vertices.t)


def _transported(drift: Floats, first: int, framing: Framing, closed: bool) -> Floats:
    """The roll that twists least from one vertex on. A lap's leftover is shared by its facets."""
    count = len(drift)
    total = np.append(0, np.cumsum(rolled(drift, -first)))
    leftover = wrap_angle(total[-1:]) * closed
    return rolled(leftover * (np.arange(count) + framing.is_legacy) / count - total[:-1], first)


def _facing_one_way(vectors: Floats) -> Floats:
    """Turns vectors round so that none opposes the one before it. A zero vector starts afresh."""
    agreement = dot(vectors, rolled(vectors, 1))
    turns = np.cumsum(agreement < 0, dtype=np.int64)
    turns -= np.maximum.accumulate(np.where(agreement == 0, turns, 0))
    return np.where(turns[:, None] % 2, -vectors, vectors)


def _smoothing(turn: Floats, passes: int, closed: bool) -> Floats:
    """The roll that Twist Smooth adds. Each pass takes a frame halfway to the mean of its
    neighbors, which is a linear filter, so all the passes are made at once."""
    uneven = turn - rolled(turn, 1)
    if not closed:  # the ends stay
        uneven = np.concatenate([[0], uneven[1:-1], [0], -uneven[-2:0:-1]])
    lost = np.sin(np.pi * np.fft.rfftfreq(len(uneven))[1:]) ** 2  # in a pass, at each frequency
    gain = np.append(passes, (1 - (1 - lost) ** passes) / lost) / 4
    return np.fft.irfft(np.fft.rfft(uneven) * gain, len(uneven))[: len(turn)]
