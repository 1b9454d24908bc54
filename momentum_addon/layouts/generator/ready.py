"""The circuit that the Add menu offers."""

from math import cos, radians, sin

import numpy as np

from ...common.arrays import norm, unit
from ...track.curve.spline import Spline

# Meters east, north and up, and tilt in degrees. The start line is on the first straight.
_WAYPOINTS = (
    (0, 0, 0, 0),
    (170, 0, 0, 0),
    (327, 0, 4, -12),
    (425, 82, 12, -28),
    (362, 194, 21, -14),
    (200, 252, 31, 6),
    (90, 330, 29, 10),
    (10, 440, 20, -16),
    (-130, 445, 12, -26),
    (-185, 320, 8, -8),
    (-245, 215, 12, 10),
    (-345, 130, 8, -18),
    (-315, 20, 2, -24),
    (-170, 0, 0, 0),
)


# Degrees from east, by waypoint. The first bend is an arc, so that a first swing needs no steering.
_HEADINGS = {-1: 0, 0: 0, 1: 0, 2: 0, 3: 80, 4: 160}

# In the same meters. The anchors are at the three big bends.
PADS = [(70.0, 0.0, 0.0), (-178.0, 340.0, 8.0)]
ANCHORS = [(327.0, 103.0, 20.0), (-58.0, 350.0, 30.0), (-248.0, 90.0, 13.0)]


def circuit() -> Spline:
    table = np.array(_WAYPOINTS, dtype=np.float64)
    points = table[:, :3]
    arriving = points - np.roll(points, 1, axis=0)
    leaving = np.roll(arriving, -1, axis=0)
    tangent = unit(unit(arriving) + unit(leaving))
    for index, heading in _HEADINGS.items():
        slope = tangent[index, 2] * (index > 1)
        tangent[index] = unit(np.array([cos(radians(heading)), sin(radians(heading)), slope]))
    return Spline(
        points=points,
        handles_in=points - tangent * norm(arriving)[:, None] * 0.375,
        handles_out=points + tangent * norm(leaving)[:, None] * 0.375,
        tilt=np.radians(table[:, 3]),
        radius=np.ones(len(points)),
        closed=True,
    )
