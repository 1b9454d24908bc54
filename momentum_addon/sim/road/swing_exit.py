"""Where the road stops going round an anchor, which is where to let go of the rope."""

from math import inf

from ..base.tuning import ROPE_SLACK, ROPE_SLOPE
from ..base.vec import Vec, cross, dot, length, sub
from .path import Path

FOLLOWED = 0.7 * ROPE_SLOPE  # the rest of the steering is for corrections
LEAST_INWARD = 0.2  # of the circle's curvature
MAX_ROWS = 800  # that it looks ahead


def rope_can_follow(distance: float, ahead: float, inward: float, hook_range: float) -> bool:
    """Whether a steered rope can carry a car along the road at a point `distance` from the anchor.

    `ahead` is the cosine from the road's direction to the anchor, and `inward` is the road's
    curvature toward it, as a share of that of a circle round it. It has no branch, so that the
    planner can call it with arrays.
    """
    return (distance < ROPE_SLACK * hook_range) & (abs(ahead) < FOLLOWED) & (inward > LEAST_INWARD)


def swing_exit(path: Path, row: int, anchor: Vec, hook_range: float) -> float:
    """The distance along the path at which the next swing ends; infinite if none does. It may lie
    past the length of a closed path."""
    rows, has_begun, lap = path.rows, False, 0.0
    for _ in range(min(MAX_ROWS, path.spans)):
        offset, forward = sub(anchor, rows.position[row]), rows.forward[row]
        distance = max(length(offset), 1e-9)
        ahead = dot(offset, forward) / distance
        inward = dot(offset, cross(forward, rows.up[row])) * rows.bend[row] / path.step_at(row)
        if rope_can_follow(distance, ahead, inward, hook_range):
            has_begun = True
        elif has_begun:
            return lap + rows.distance[row]
        elif ahead < -FOLLOWED:
            break
        row += 1
        if row == path.spans:
            if not path.closed:
                break
            row, lap = 0, path.length
    return inf
