"""What stands on a course for a race."""

from typing import NamedTuple

from ..base.body import Pose
from ..base.vec import Vec

BOOST_PAD = "boost"  # the kind of a pad that the user has given no other


class Pad(NamedTuple):
    path: int
    distance: float  # m along that path
    pose: Pose
    width: float  # m
    length: float
    kind: str = BOOST_PAD
    boosts: bool = True


class Markers(NamedTuple):
    """A course's gates, grid, pads and anchors. Distances are along the main line, from its first
    row."""

    start: float
    finish: float  # the start again, on a circuit
    checkpoints: tuple[float, ...]  # in racing order
    grid: tuple[tuple[float, float], ...]  # distance and meters to the right, pole first
    pads: tuple[Pad, ...]
    anchors: tuple[Vec, ...]

    @property
    def boost_pads(self) -> list[Pad]:
        return [pad for pad in self.pads if pad.boosts]
