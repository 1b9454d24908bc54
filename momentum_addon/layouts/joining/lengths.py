"""A length of road that is to be joined, and the ways in which its end is made to fit."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...common.arrays import Bools, Floats, norm, unit
from ...common.memo import Memo
from ...track.curve.bezier import ArcLengths, tangent
from ...track.curve.center import Center, sample
from ...track.curve.spline import Spline
from ...track.curve.splitting import with_points
from ...track.tilting import Ups
from ..sampling import distances


@dataclass(frozen=True, eq=False)
class RoadLength:
    """A spline that is to be joined to others. The methods change its last end; use `turned` for
    the first."""

    spline: Spline
    ups: Ups | None = None  # to be kept, in the order of the spline

    @cached_property
    def center(self) -> Center:
        return sample(self.spline, Memo())

    @cached_property
    def to_end(self) -> Floats:
        """The meters from each control point to the end."""
        lengths = ArcLengths(self.spline.segments).lengths
        return np.append(lengths[::-1].cumsum()[::-1], 0.0)

    @property
    def heading(self) -> Floats:
        return tangent(self.spline.segments[-1], np.array(1.0))

    @cached_property
    def turned(self) -> "RoadLength":
        return RoadLength(self.spline.reversed(), self.ups and self.ups.reversed())

    def last_segment_left(self, cuts: Floats) -> Floats:
        """Returns how long the last segment would be after cutting each of these distances off the
        end."""
        rising = self.to_end[::-1]
        return rising.take(rising.searchsorted(cuts, "right"), mode="clip") - cuts

    def shortened(self, meters: float) -> "RoadLength":
        last = int((self.to_end > meters).sum()) - 1
        before, after = self.to_end[last : last + 2]
        split = with_points(self.spline, {last: np.array([(before - meters) / (before - after)])})
        spline = Spline.from_values(split.values[: last + 2], closed=False)
        return replace(self.unbanked(meters), spline=spline)

    def unbanked(self, meters: float) -> "RoadLength":
        """Returns a copy that drops the ups within `meters` of the end, so that the road may roll
        there. The first up is always kept."""
        if not self.ups:
            return self
        is_kept: Bools = _to_end(self.ups) >= meters
        is_kept[0] = True
        return replace(self, ups=Ups._make(column[is_kept] for column in self.ups))

    def room(self, wanted: float) -> float:
        """Returns the distance from the end to the nearest control point that is at least `wanted`
        meters from it, or else to the start."""
        return float(self.to_end[max((self.to_end >= max(wanted, 1e-6)).sum() - 1, 0)])

    def bent(self, place: Floats, heading: Floats, room: float) -> "RoadLength":
        """Returns a copy that ends at this place on this heading. The change fades out over `room`
        meters."""
        spline = self.spline
        shift, turn = place - spline.points[-1], (heading - self.heading) * room

        def moves(to_end: Floats) -> tuple[Floats, Floats]:
            """Returns how far each place moves, and the rate at which that grows per meter."""
            x = np.maximum(1 - to_end / room, 0)[:, None]
            slope = (shift * 6 * x * (1 - x) + turn * x * (3 * x - 2)) / room
            return shift * x * x * (3 - 2 * x) + turn * x * x * (x - 1), slope

        move, slope = moves(self.to_end)
        before, after = (
            handles + move + way * slope * norm(handles - spline.points)[:, None]
            for way, handles in ((-1, spline.handles_in), (1, spline.handles_out))
        )
        spline = Spline(spline.points + move, before, after, spline.tilt, spline.radius, False)
        if not self.ups:
            return RoadLength(spline)
        move, slope = moves(
            _to_end(self.ups) + norm(self.ups.position[-1] - self.spline.points[-1])
        )
        return RoadLength(
            spline, Ups(self.ups.position + move, unit(self.ups.forward + slope), self.ups.up)
        )


def _to_end(ups: Ups) -> Floats:
    return distances(ups.position[::-1])[::-1]
