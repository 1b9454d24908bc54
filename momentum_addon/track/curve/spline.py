"""The one form that every kind of spline is brought to: a chain of cubic Beziers."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...common.arrays import Bools, Floats, angle_between, norm, rolled
from .framing import Framing

SHARP = np.radians(0.5)  # float32 noise in aligned handles stays below this
# The columns of `Spline.values`. BEFORE and AFTER are a point's two handles.
POINT, BEFORE, AFTER, TILT, RADIUS = slice(0, 3), slice(3, 6), slice(6, 9), 9, 10


@dataclass(frozen=True, eq=False)
class Spline:
    """A chain of Beziers, with a row for each control point. A closed one does not repeat its
    first."""

    points: Floats
    handles_in: Floats
    handles_out: Floats
    tilt: Floats  # rad, right-handed about the tangent: positive drops the right edge
    radius: Floats
    closed: bool
    # If it was made from another spline: each segment's start and end as parameters of that one,
    # and how many control points that one has.
    source: tuple[Floats, int] | None = None
    framing: Framing | None = None  # if it was read from Blender

    @property
    def control_count(self) -> int:
        return self.source[1] if self.source else len(self.points)

    @property
    def segment_parameters(self) -> Floats:
        if self.source:
            return self.source[0]
        return np.arange(len(self.points) - (not self.closed))[:, None] + np.array([0.0, 1.0])

    @cached_property
    def segments(self) -> Floats:
        """The four Bezier control points of each segment: (segments, 4, 3)."""
        following = rolled(self.handles_in, -1), rolled(self.points, -1)
        chain = np.concatenate([self.points, self.handles_out, *following], axis=1).reshape(
            -1, 4, 3
        )
        return chain if self.closed else chain[:-1]

    @cached_property
    def longest(self) -> float:
        """A bound on its length: that of the lines through its points and handles."""
        return float(norm(self.segments[:, 1:] - self.segments[:, :-1]).sum())

    @property
    def values(self) -> Floats:
        """Every number of each point, side by side."""
        scalars = self.tilt[:, None], self.radius[:, None]
        return np.concatenate([self.points, self.handles_in, self.handles_out, *scalars], axis=1)

    @cached_property
    def key(self) -> Hashable:
        """A hashable form of all that its road depends on."""
        shape = self.values.tobytes(), self.closed, self.segment_parameters.tobytes()
        return *shape, self.control_count, self.framing and self.framing.key

    @property
    def is_smooth(self) -> Bools:
        """For each point, whether its handles are in line."""
        return angle_between(self.points - self.handles_in, self.handles_out - self.points) <= SHARP

    @staticmethod
    def from_values(values: Floats, closed: bool) -> "Spline":
        places = values[:, POINT], values[:, BEFORE], values[:, AFTER]
        return Spline(*places, values[:, TILT], values[:, RADIUS], closed)

    def moved(self, shift: Floats) -> "Spline":
        points, before, after = (
            self.points + shift,
            self.handles_in + shift,
            self.handles_out + shift,
        )
        return replace(self, points=points, handles_in=before, handles_out=after)

    def reversed(self) -> "Spline":
        """The spline of the same road, driven the other way."""
        points, before, after = self.points[::-1], self.handles_out[::-1], self.handles_in[::-1]
        return Spline(points, before, after, -self.tilt[::-1], self.radius[::-1], self.closed)

    def transformed(self, matrix: Floats) -> "Spline":
        """The spline under a 3x3 matrix. A mirror image banks the other way."""
        (a, b, c), (d, e, f), (g, h, i) = matrix.tolist()
        is_mirror = a * (e * i - f * h) + b * (f * g - d * i) + c * (d * h - e * g) < 0
        return Spline(
            points=self.points @ matrix.T,
            handles_in=self.handles_in @ matrix.T,
            handles_out=self.handles_out @ matrix.T,
            tilt=-self.tilt if is_mirror else self.tilt,
            radius=self.radius,
            closed=self.closed,
            source=self.source,
            framing=self.framing and replace(self.framing, matrix=matrix @ self.framing.matrix),
        )


def polyline(points: Floats, tilt: Floats, radius: Floats, closed: bool) -> Spline:
    before = np.roll(points, 1, axis=0) - points
    after = np.roll(points, -1, axis=0) - points
    return Spline(points, points + before / 3, points + after / 3, tilt, radius, closed)


def catmull_rom(points: Floats, tilt: Floats, radius: Floats, closed: bool) -> Spline:
    padded = np.pad(points, ((1, 1), (0, 0)), "wrap" if closed else "edge")
    reach = (padded[2:] - padded[:-2]) / 6
    return Spline(points, points - reach, points + reach, tilt, radius, closed)


def from_segments(segments: Floats, tilt: Floats, radius: Floats, closed: bool) -> Spline:
    """The spline of segments laid end to end, given tilt and radius at each of its points."""
    if closed:
        handles_in = np.roll(segments[:, 2], 1, axis=0)
        return Spline(segments[:, 0], handles_in, segments[:, 1], tilt, radius, closed)
    return Spline(
        points=np.vstack([segments[:, 0], segments[-1, 3]]),
        handles_in=np.vstack([segments[0, 0], segments[:, 2]]),
        handles_out=np.vstack([segments[:, 1], segments[-1, 3]]),
        tilt=tilt,
        radius=radius,
        closed=closed,
    )
