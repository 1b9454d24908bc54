"""The samples' roads as tables of waypoints, and the splines through them."""

import numpy as np

from ..momentum_addon.track.curve.spline import Spline

EAST, NORTH, WEST, SOUTH = 0, 90, 180, 270

# Meters east, north and up; then heading, climb and tilt in degrees.
Waypoint = tuple[float, float, float, float, float, float]

OVAL: list[Waypoint] = [
    (130, -90, 0, NORTH, 0, 0),
    (130, 160, 2, NORTH, 2, -10),
    (0, 290, 9, WEST, 0, -30),
    (-130, 160, 2, SOUTH, -2, -10),
    (-130, 0, 0, SOUTH, 0, 0),
    (-130, -220, 2, SOUTH, 2, -10),
    (0, -350, 9, EAST, 0, -30),
    (130, -220, 2, NORTH, -2, -10),
]

SHOWCASE: list[Waypoint] = [
    (400, 90, 0, NORTH, 0, 0),
    (400, 220, 6, NORTH, 6, -30),  # 1: the wall ride
    (359, 319, 22, 135, 2, -86),
    (260, 360, 14, WEST, -7, -40),
    (60, 360, 0, WEST, 0, 0),  # 4: the loop
    (-8, 351, 72, WEST, 90, 0),
    (50, 342, 138, WEST, 180, 0),
    (108, 333, 72, WEST, 270, 0),
    (40, 324, 0, WEST, 0, 0),
    (-90, 324, 0, WEST, 0, 0),  # 9: the corkscrew
    (-190, 344, 20, 175, 16, -90),
    (-260, 324, 42, 201, 0, -180),
    (-330, 302, 24, 185, -14, -270),
    (-430, 310, 8, WEST, 0, -360),
    (-540, 200, 14, SOUTH, 2, -380),
    (-540, 110, 18, SOUTH, 3, -360),
    (-540, 60, 21, SOUTH, 4, -360),  # 16: the jump
    (-540, 10, 20, SOUTH, -3, -360),
    (-540, -90, 14, SOUTH, -3, -360),
    (-502, -172, 9, 315, -3, -386),
    (-410, -210, 4, EAST, -1, -366),
    (-340, -210, 3, EAST, 0, -360),  # 21: the branch leaves
    (-130, -270, 0, EAST, 0, -368),
    (80, -200, 0, EAST, 0, -360),  # 23: and comes back
    (200, -200, 0, EAST, 0, -360),  # 24: the shortcut leaves
    (400, -200, 0, EAST, 0, -366),
    (470, -130, 0, NORTH, 0, -380),
    (435, -65, 0, 146, 0, -360),
    (400, 0, 0, NORTH, 0, -360),  # 28: and comes back
]
HIGH_ROAD: list[Waypoint] = [
    (-340, -208, 3, 6, 0, 0),
    (-240, -178, 6, 20, 5, 0),
    (-130, -156, 16, EAST, 0, 10),
    (-20, -172, 4, -17, -5, 0),
    (80, -198, 0, -6, 0, 0),
]
# It turns off, so that only those who choose it come to its gap.
SHORTCUT: list[Waypoint] = [
    (150, -199, 0, 1, 0, 0),
    (344.7, -161.6, 0, 16, 0, 0),
    (367, -150.9, 0, 35, 0, 0),  # 2: the gap
    (389, -127, 0, 60, 0, 0),
    (399, -89.5, 0, NORTH, 0, 0),
    (399, 0, 0, NORTH, 0, 0),
]

CAGE_RUN: list[Waypoint] = [
    (0, -620, 150, NORTH, 0, 0),
    (0, -480, 150, NORTH, 0, 0),
    (60, -300, 120, 60, -16, 0),
    (170, -140, 80, NORTH, -6, 0),
    (30, 0, 66, WEST, -4, 0),
    (-170, 30, 80, 150, 8, 0),
    (-220, 200, 70, 60, -14, 0),
    (-60, 330, 20, 35, -8, 0),
    (0, 500, 4, NORTH, 0, 0),
    (0, 660, 4, NORTH, 0, 0),
]

PLAYGROUND: list[Waypoint] = [
    (100, -180, 0, NORTH, 0, 0),
    (100, 180, 0, NORTH, 0, 0),
    (0, 280, 0, WEST, 0, 0),
    (-100, 180, 0, SOUTH, 0, 0),
    (-100, -180, 0, SOUTH, 0, 0),
    (0, -280, 0, EAST, 0, 0),
]

MOUNTAIN_PASS: list[Waypoint] = [
    (400, 80, 0, NORTH, 0, 0),
    (400, 130, 0, NORTH, 0, -3),  # 1: the first turn
    (365, 215, 3, 135, 1, -16),
    (280, 250, 4, WEST, 0, -4),
    (60, 250, 4, WEST, 0, 0),  # 4: the loop
    (-4, 238, 70, WEST, 90, 0),
    (50, 226, 130, WEST, 180, 0),
    (104, 214, 70, WEST, 270, 0),
    (40, 202, 4, WEST, 0, 0),
    (-200, 202, 8, WEST, 2, -4),  # 9: the second turn
    (-296, 162, 12, 225, 2, -16),
    (-336, 66, 15, SOUTH, 0, -2),
    (-336, 36, 15, SOUTH, 0, 0),  # 12: the tunnel
    (-346, -48, 16, SOUTH, 1, 0),
    (-336, -132, 17, SOUTH, 0, 0),
    (-336, -156, 17, SOUTH, 0, -2),  # 15: the third turn
    (-304, -232, 19, 315, 1, -16),
    (-228, -264, 20, EAST, 0, 0),  # 17: the viaduct
    (-76, -264, 24, EAST, 4, 0),  # 18: the jump
    (-36, -264, 23, EAST, -3, 0),
    (90, -264, 14, EAST, -3, 0),
    (150, -264, 12, EAST, -2, 0),  # 21: the old road leaves
    (290, -264, 7, EAST, -2, -3),
    (368, -232, 4, 45, -2, -14),
    (400, -154, 1, NORTH, -1, -3),
    (400, -20, 0, NORTH, 0, 0),  # 25: and comes back
]
OLD_ROAD: list[Waypoint] = [
    (130, -262, 12.7, 2, -2, 0),
    (230, -232, 9, 30, -2, 0),
    (300, -180, 5, 42, -2, 0),
    (368, -102, 1, 58, -1, 0),
    (398, 0, 0, 88, 0, 0),
]


def spline(waypoints: list[Waypoint], closed: bool = False, radius: float = 1.0) -> Spline:
    """Joins waypoints with segments that are as near to circular arcs as their ends allow."""
    table = np.array(waypoints, dtype=np.float64)
    points, (heading, climb, tilt) = table[:, :3], np.radians(table[:, 3:].T)
    level = np.cos(climb)
    way = np.column_stack([np.cos(heading) * level, np.sin(heading) * level, np.sin(climb)])
    turn = np.arccos(np.clip((way * np.roll(way, -1, axis=0)).sum(axis=1), -1, 1))
    reach = np.linalg.norm(np.roll(points, -1, axis=0) - points, axis=1) / 3 / np.cos(turn / 4) ** 2
    before = np.roll(reach, 1)
    if not closed:
        before[0], reach[-1] = reach[0], before[-1]
    handles = (points - way * before[:, None], points + way * reach[:, None])
    return Spline(points, *handles, tilt, np.full(len(points), radius), closed)
