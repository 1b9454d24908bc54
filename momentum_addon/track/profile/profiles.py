"""The surface that a profile gives the car, as a line from the left edge to the right."""

from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property, lru_cache
from math import acos, ceil, floor, log2, pi, sqrt

import numpy as np

from ...common.arrays import Bools, Floats, segment_share
from ...common.findings import MomentumError
from ...common.memo import value_key
from ...sim.road.profile import SLAB_THICKNESS
from ..curve import bezier
from ..curve.spline import Spline

CREASE = np.radians(20)  # a custom profile is shaded and driven as smooth below this
MAX_CUSTOM_SEGMENTS = 256
SAG_SHARE = 0.5  # of the tolerance, spent across the road; the rest is for along it


class ProfileKind(Enum):
    """The keys of saved laps hold these numbers, so they never change."""

    FLAT = 1
    HALF_PIPE = 2
    TUBE = 3
    CAGE = 4
    CUSTOM = 5
    OUTER_PIPE = 6
    TUNNEL = 7


@dataclass(frozen=True)
class Profile:
    """A cross-section. Its lengths are in half-widths, right of and up from the center line."""

    kind: ProfileKind
    drawn: tuple[tuple[float, float], ...] = ()  # a custom profile's points
    sag: float = 0.0  # how far the facets may cut inside a curve

    @property
    def closed(self) -> bool:
        if self.kind is ProfileKind.CUSTOM:
            return self.drawn[0] == self.drawn[-1]
        return self.kind in (ProfileKind.TUBE, ProfileKind.CAGE, ProfileKind.OUTER_PIPE)

    @property
    def is_outer(self) -> bool:
        return self.kind is ProfileKind.OUTER_PIPE

    @property
    def is_tunnel(self) -> bool:
        return self.kind is ProfileKind.TUNNEL

    @property
    def is_round(self) -> bool:
        return self.kind in (ProfileKind.HALF_PIPE, ProfileKind.TUBE, ProfileKind.OUTER_PIPE)

    @property
    def deck(self) -> "Profile":
        """The part that is driven on, which is all of it but for a tunnel."""
        return FLAT if self.is_tunnel else self

    @property
    def is_curved(self) -> bool:
        """Whether its facets only come close to it, so that it must be `fitted`."""
        return self.is_round or self.kind is ProfileKind.CUSTOM

    @cached_property
    def key(self) -> int:
        return value_key(self)

    def fitted(self, half_width: float, tolerance: float) -> "Profile":
        """This curved profile with facets that are fine enough. They change in steps, so most
        edits leave them alone."""
        sag = min(SAG_SHARE * tolerance / (half_width + SLAB_THICKNESS), 0.02)
        return replace(self, sag=2 ** (floor(2 * log2(sag)) / 2))


FLAT = Profile(ProfileKind.FLAT)


@dataclass(frozen=True, eq=False)
class Polyline:
    across: Floats  # -1 at the left edge, 0 on the center line, 1 at the right edge
    points: Floats
    smooth: Bools
    sag: float  # how far the facets do cut inside

    def at(self, across: Floats, values: Floats) -> Floats:
        return np.column_stack([np.interp(across, self.across, axis) for axis in values.T])

    @property
    def half_length(self) -> float:
        return float(np.linalg.norm(np.diff(self.points, axis=0), axis=1).sum() / 2)


@lru_cache(maxsize=64)
def polyline_of(profile: Profile) -> Polyline:
    if profile.is_round:
        sweep = pi if profile.closed else pi / 2
        facets = ceil(sweep / (2 * acos(1 - profile.sag)))
        across = np.arange(-facets, facets + 1) / facets
        points = np.column_stack([np.sin(across * sweep).round(15), 1 - np.cos(across * sweep)])
        if profile.is_outer:
            points[:, 1] = 0.0 - points[:, 1]
        return Polyline(across, points, np.full(len(across), True), 1 - np.cos(sweep / facets / 2))
    if profile.kind is ProfileKind.CUSTOM:
        return _custom_polyline(np.array(profile.drawn), profile.sag)
    half = [(0.0, 0.0), (1.0, 0.0)]
    if profile.kind is ProfileKind.CAGE:
        half = [(0.0, 0.0), (0.5, 0.0), (1.0, sqrt(3) / 2), (0.5, sqrt(3)), (0.0, sqrt(3))]
    points = np.array([(-x, y) for x, y in half[:0:-1]] + half)
    return Polyline(_across(points, len(half) - 1), points, _smooth(points), 0.0)


def custom_profile(spline: Spline) -> Profile:
    """The profile of a curve drawn in its own XY plane, Y up, scaled to the road's width."""
    segments = spline.segments
    if not len(segments) or not np.isfinite(segments).all():
        raise MomentumError("The profile curve needs two or more valid points")
    if len(segments) > MAX_CUSTOM_SEGMENTS:
        raise MomentumError(f"The profile curve has over {MAX_CUSTOM_SEGMENTS} segments, the limit")
    along = bezier.point(segments[:, None], np.arange(64) / 64).reshape(-1, 3)
    points = np.vstack([along, segments[-1, 3]])[:, :2]
    low, high = points[:, 0].min(), points[:, 0].max()
    if high - low < 1e-6:
        raise MomentumError("The profile curve has no width; draw it across its own X axis")
    points = (points - ((low + high) / 2, 0)) / ((high - low) / 2)
    points, crossings = _with_crossings(points)
    if spline.closed:
        top = crossings[points[crossings, 1].argmax()]
        points = np.vstack([points[top:-1], points[: top + 1]])
    points, crossings = _with_crossings(points)
    middle = crossings[points[crossings, 1].argmin()]
    if not 0 < middle < len(points) - 1:
        raise MomentumError("The profile curve must run to both sides of its lowest middle point")
    points[:, 1] -= points[middle, 1]
    if points[middle + 1, 0] < points[middle - 1, 0]:
        points = points[::-1]
    return Profile(ProfileKind.CUSTOM, tuple((x, y) for x, y in points.tolist()))


def _with_crossings(points: Floats) -> tuple[Floats, list[int]]:
    """The line with a point wherever it crosses the middle, and those points."""
    points = np.where(np.abs(points) < 1e-9, 0.0, points)
    points = points[np.append(True, np.diff(points, axis=0).any(axis=1))]
    before = np.flatnonzero(points[:-1, 0] * points[1:, 0] < 0)
    a, b = points[before], points[before + 1]
    heights = a[:, 1] + (b - a)[:, 1] * a[:, 0] / (a - b)[:, 0]
    points = np.insert(points, before + 1, np.column_stack([0 * heights, heights]), axis=0)
    return points, np.flatnonzero(points[:, 0] == 0).tolist()


def _custom_polyline(points: Floats, sag: float) -> Polyline:
    """A drawn profile, with each half simplified to within `sag` by Douglas and Peucker's rule."""
    middle = int(np.flatnonzero(~points.any(axis=1))[0])
    kept = {0, middle, len(points) - 1}
    pending, worst = [(0, middle), (middle, len(points) - 1)], 0.0
    while pending:
        first, last = pending.pop()
        offsets, chord = points[first : last + 1] - points[first], points[last] - points[first]
        share = segment_share(offsets, chord)
        errors = np.linalg.norm(offsets - share[:, None] * chord, axis=1)
        if errors.max() > sag:
            split = first + int(errors.argmax())
            kept.add(split)
            pending += [(first, split), (split, last)]
        else:
            worst = max(worst, errors.max())
    index = sorted(kept)
    return Polyline(_across(points, middle)[index], points[index], _smooth(points)[index], worst)


def _across(points: Floats, middle: int) -> Floats:
    along = np.append(0, np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1)))
    return np.interp(along, along[[0, middle, -1]], (-1, 0, 1))


def _smooth(points: Floats) -> Bools:
    heading = np.unwrap(np.arctan2(*np.diff(points, axis=0).T))
    return np.pad(np.abs(np.diff(heading)) < CREASE, 1, constant_values=True)
