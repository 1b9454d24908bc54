"""A tunnel's roof: half an ellipse that stands on two upright walls."""

from math import hypot, inf

EAVES = 5.0  # m up to which the walls are upright, so that a narrow tunnel has room for the camera
RISE = 0.6  # half-widths from there to the top


def under_roof(x: float, y: float, reach: float, half: float) -> tuple[float, float, float]:
    """For a point `x` m to the right and `y` m up: the meters to the roof, negative beyond it, and
    the right and up of the roof's inward normal. The deck reaches `reach` m on that side."""
    if y <= EAVES:
        return inf, 0.0, -1.0
    rise = RISE * half
    across, up = x / reach, (y - EAVES) / rise
    size, slope = hypot(across, up), hypot(across / reach, up / rise)
    return (1.0 - size) * size / slope, -across / reach / slope, -up / rise / slope
