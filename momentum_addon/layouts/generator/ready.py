"""The circuit that the Add menu offers."""

import numpy as np

from ...common.arrays import norm, unit
from ...track.curve.spline import Spline

# Metres east, north and up, and tilt in degrees. The start line is on the first straight.
_WAYPOINTS = (
    (0, 0, 0, 0),
    (170, 0, 0, 0),
    (330, 15, 6, -12),
    (415, 130, 18, -28),
    (340, 245, 30, -20),
    (200, 250, 36, 6),
    (90, 330, 30, 10),
    (10, 440, 20, -16),
    (-130, 445, 12, -26),
    (-185, 320, 8, -8),
    (-245, 215, 12, 10),
    (-345, 130, 8, -18),
    (-315, 20, 2, -24),
    (-170, 0, 0, 0),
)


# In the same metres. Auto Anchor found the anchors, which are at the three big bends.
PADS = [(70.0, 0.0, 0.0), (-178.0, 340.0, 8.0)]
ANCHORS = [(287.4, 115.0, 17.4), (-58.2, 352.7, 30.4), (-251.8, 93.8, 13.0)]


def circuit() -> Spline:
    table = np.array(_WAYPOINTS, dtype=np.float64)
    points = table[:, :3]
    arriving = points - np.roll(points, 1, axis=0)
    leaving = np.roll(arriving, -1, axis=0)
    tangent = unit(unit(arriving) + unit(leaving))
    tangent[[-1, 0, 1]] = (1.0, 0.0, 0.0)
    return Spline(
        points=points,
        handles_in=points - tangent * norm(arriving)[:, None] * 0.36,
        handles_out=points + tangent * norm(leaving)[:, None] * 0.36,
        tilt=np.radians(table[:, 3]),
        radius=np.ones(len(points)),
        closed=True,
    )
