"""What stands on a course for a race."""

from typing import NamedTuple

from ..base.body import Pose
from ..base.vec import Vec


class Pad(NamedTuple):
    path: int
    distance: float  # m along that path
    pose: Pose
    width: float  # m
    length: float


class Markers(NamedTuple):
    """Distances are along the main line, from its first row."""

    start: float
    finish: float  # the start again, on a circuit
    checkpoints: tuple[float, ...]  # in racing order
    grid: tuple[tuple[float, float], ...]  # distance and metres to the right, pole first
    pads: tuple[Pad, ...]
    anchors: tuple[Vec, ...]
