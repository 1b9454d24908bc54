"""A path as Godot's Curve3D, whose up vectors cannot be given: Godot carries one along the curve
by parallel transport, and turns it by each point's tilt."""

from typing import NamedTuple

import numpy as np

from ....common.arrays import Floats, Ints, cross, dot, norm, unit
from ....track.ribbon.frames import twist
from ....track.ribbon.ribbon import Ribbon

MAX_SPAN = 16  # rows between points
POSITION_ERROR = 0.01  # m
TILT_ERROR = np.radians(0.25)
VERTICAL = 0.999  # Godot starts from +X, not from up, on a curve that sets off this steeply
SEAM_SWERVE = 0.2  # sideways per meter; over the 0.045 at which Godot no longer sees a loop


class Curve(NamedTuple):
    """The points of a Curve3D, in track space. Handles are relative to their points."""

    position: Floats
    handle_in: Floats
    handle_out: Floats
    tilt: Floats


def curve_of(path: Ribbon) -> Curve:
    """Fits a curve to a path. A closed path ends on a repeat of its first point, which lets a full
    roll end on 360°."""
    tilt = _first_tilt(path) + np.concatenate([[0.0], np.cumsum(twist(path.forward, path.up))])
    rows = _rows_needed(path, tilt)
    thirds = np.diff(path.distance[rows])[:, None] / 3
    forward = path.forward[rows]
    handle_in, handle_out = np.zeros((2, len(rows), 3))
    handle_in[1:], handle_out[:-1] = -forward[1:] * thirds, forward[:-1] * thirds
    if path.closed:
        # Where the ends of a curve line up, Godot adds a twist to make its frames meet, and at
        # half a turn rounding picks the direction. This handle shapes only the closing segment,
        # which has no length, and keeps the ends from lining up.
        handle_in[0] = 0.1 * (SEAM_SWERVE * path.binormal[0] - forward[0])
    return Curve(path.position[rows], handle_in, handle_out, tilt[rows])


def _first_tilt(path: Ribbon) -> float:
    forward, up = path.forward[0], path.up[0]
    toward = np.array([1.0, 0, 0] if abs(forward[2]) > VERTICAL else [0, 0, 1.0])
    untilted = unit(toward - forward * dot(toward, forward))
    return float(np.arctan2(dot(up, cross(forward, untilted)), dot(up, untilted)))


def _rows_needed(path: Ribbon, tilt: Floats) -> Ints:
    """The rows that become the curve's points. Each segment that strays from the path is halved,
    until none does."""
    distance, every = path.distance, np.arange(len(path))
    rows = np.union1d(every[::MAX_SPAN], [len(path) // 2, len(path) - 1])
    while True:
        segment = np.minimum(rows.searchsorted(every, "right") - 1, len(rows) - 2)
        first, last = rows[segment], rows[segment + 1]
        length = (distance[last] - distance[first])[:, None]
        x = (distance - distance[first])[:, None] / length
        chord = path.position[last] - path.position[first]
        lead, trail = path.forward[first] * length - chord, path.forward[last] * length - chord
        cubic = path.position[first] + x * chord + x * (1 - x) * ((1 - x) * lead - x * trail)
        strays = norm(cubic - path.position) > POSITION_ERROR
        strays |= np.abs(np.interp(distance, distance[rows], tilt[rows]) - tilt) > TILT_ERROR
        more = np.union1d(rows, (first + last)[strays] // 2)
        if len(more) == len(rows):
            return rows
        rows = more
