"""Points and lines against boxes."""

from math import copysign, inf

from ..sim.base.body import Pose
from ..sim.base.vec import Vec, add, cross, dot, sub


def within(pose: Pose, point: Vec) -> Vec:
    """Returns a point in a pose's own axes: right, forward and up."""
    offset = sub(point, pose.position)
    right = cross(pose.forward, pose.up)
    return dot(offset, right), dot(offset, pose.forward), dot(offset, pose.up)


def line_in_box(start: Vec, way: Vec, half: Vec) -> tuple[float, float, int]:
    """Returns where a line enters and leaves a box around the origin, in multiples of `way`, and
    the axis of the face by which it enters. A line that misses leaves before it enters."""
    enter, leave, entry_axis = -inf, inf, 0
    for axis, (place, step, side) in enumerate(zip(start, way, half, strict=True)):
        if step:
            face = copysign(side, step)
            leave = min(leave, (face - place) / step)
            if (near := (-face - place) / step) > enter:
                enter, entry_axis = near, axis
        elif abs(place) > side:
            return inf, -inf, axis
    return enter, leave, entry_axis


def crosses(pose: Pose, half: Vec, start: Vec, end: Vec, radius: float) -> bool:
    """Whether any of the line from `start` to `end` lies in the box, grown by `radius`."""
    first, last = within(pose, start), within(pose, end)
    enter, leave, _ = line_in_box(first, sub(last, first), add(half, (radius, radius, radius)))
    return max(enter, 0.0) <= min(leave, 1.0)
