"""Boxes that vehicles and props pass through."""

from ..sim.base.body import Pose
from ..sim.base.vec import Vec, cross, dot, sub


def within(pose: Pose, point: Vec) -> Vec:
    offset = sub(point, pose.position)
    right = cross(pose.forward, pose.up)
    return dot(offset, right), dot(offset, pose.forward), dot(offset, pose.up)


def crosses(pose: Pose, half: Vec, start: Vec, end: Vec, radius: float) -> bool:
    """Whether any of a step's travel lies in the box, grown by `radius`."""
    enter, leave = 0.0, 1.0
    for a, b, side in zip(within(pose, start), within(pose, end), half, strict=True):
        side += radius
        if min(a, b) > side or max(a, b) < -side:
            return False
        if a != b:
            near, far = sorted(((-side - a) / (b - a), (side - a) / (b - a)))
            enter, leave = max(enter, near), min(leave, far)
    return enter <= leave
