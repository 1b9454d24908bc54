"""How a spline's points, tilts and parameters are renumbered when it is to run the other way."""

from dataclasses import dataclass

import numpy as np

from ...common.arrays import Floats, Ints, wrap_angle
from .spline import Spline


@dataclass(frozen=True)
class Reversal:
    count: int  # of control points
    closed: bool
    pivot: int  # the sum of a place's parameters before and after

    def parameter(self, old: float) -> float:
        return (self.pivot - old) % self.count if self.closed else self.pivot - old

    @property
    def order(self) -> Ints:
        """The old index of each new point."""
        return (self.pivot - np.arange(self.count)) % self.count

    def tilts(self, old: Floats) -> Floats:
        """The new points' tilts. A closed spline may gain whole turns in a lap, which the points
        that are renumbered past its seam take along."""
        laps = (self.pivot - np.arange(self.count)) // self.count
        turns = np.round((old[-1] - old[0]) / (2 * np.pi)) * (laps - laps[-1])
        return 0.0 - (old[self.order] + 2 * np.pi * turns)


def reversal_of(spline: Spline, tilts: Floats) -> Reversal:
    """How to renumber a spline, given the `tilts` of its control points.

    A closed one begins where it did, unless that would put a roll in its closing segment, whose
    tilt takes the short way.
    """
    count = spline.control_count
    end_for_end = Reversal(count, spline.closed, count - 1)
    if not spline.closed or count < 2:
        return end_for_end
    in_place = Reversal(count, True, round(2 * spline.segment_parameters[0, 0]) % count)
    rises = np.append(np.diff(tilts), wrap_angle(tilts[:1] - tilts[-1:]))
    return in_place if abs(rises[in_place.pivot]) < np.pi - 1e-3 else end_for_end
