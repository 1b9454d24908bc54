"""Finds the tilts and the Twist Method that give joined splines the same up as their pieces."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...common.arrays import TINY, Floats
from ...track.build import Track, build_track
from ...track.curve.framing import Easing, Framing, TwistMethod
from ...track.curve.spline import Spline
from ...track.curve.splitting import with_points
from ...track.ribbon.ribbon import Ribbon
from ...track.ribbon.settings import Facing, Orientation, TrackSettings
from ...track.tilting import Ups, filled_in, lost_roll

CLOSE_ENOUGH = np.radians(1)
SHORTEST = 6.0  # m; no shorter segment is made
MAX_ROUNDS = 6  # of adding points


class Banked(NamedTuple):
    splines: list[Spline]
    orientation: Orientation
    miss: float  # rad by which the road's up is off, at most

    @property
    def point_count(self) -> int:
        return sum(len(spline.points) for spline in self.splines)


def banked_as(chains: Sequence[Spline], wanted: Ups, easing: Easing, width: float) -> Banked:
    """Tilts the splines so that their road has the wanted up. Points are added only where tilting
    the existing ones is not enough."""
    found = []
    for option in _options(chains, wanted, easing, width):
        if option.miss <= CLOSE_ENOUGH and option.point_count == sum(len(c.points) for c in chains):
            return option
        found.append(option)
    best = min(found, key=lambda option: (max(option.miss, CLOSE_ENOUGH), option.point_count))
    if best.miss > np.pi / 2:  # Blender's frame cannot take a lap through a whole roll
        return min(best, _fitted(chains, wanted, Orientation.LEVEL, width), key=lambda o: o.miss)
    return best


def _options(
    chains: Sequence[Spline], wanted: Ups, easing: Easing, width: float
) -> Iterator[Banked]:
    if easing not in (Easing.EASE, Easing.CARDINAL):  # the rest are linear, or miss their points
        easing = Easing.LINEAR
    for method in (TwistMethod.Z_UP, TwistMethod.MINIMUM):
        framed = [replace(chain, framing=Framing(method, easing)) for chain in chains]
        tracks = (_track_of(chain, Orientation.CURVE, width) for chain in framed)
        if method is TwistMethod.MINIMUM or not any(len(t.shown[0].flips) for t in tracks):
            yield _fitted(framed, wanted, Orientation.CURVE, width)


def _track_of(spline: Spline, orientation: Orientation, width: float) -> Track:
    return build_track([spline], TrackSettings(width=width, facing=Facing(orientation)))


def _fitted(
    chains: Sequence[Spline], wanted: Ups, orientation: Orientation, width: float
) -> Banked:
    splines, worst = [], 0.0
    for chain in chains:
        for rounds in range(MAX_ROUNDS + 1):
            untilted = _track_of(replace(chain, tilt=0 * chain.tilt), orientation, width).main
            chain = replace(chain, tilt=_tilts(untilted, wanted))
            path = _track_of(chain, orientation, width).main
            miss = np.nan_to_num(np.abs(lost_roll(wanted, path)))
            cuts = _cuts(path, miss)
            if not cuts or rounds == MAX_ROUNDS:
                break
            chain = replace(with_points(chain, cuts), framing=chain.framing)
        splines.append(chain)
        worst = max(worst, float(miss.max()))
    return Banked(splines, orientation, worst)


def _tilts(untilted: Ribbon, wanted: Ups) -> Floats:
    """Returns the tilt that each control point needs. The roll is followed from row to row, so that
    a whole turn between two points is kept."""
    center = untilted.center
    roll = filled_in(lost_roll(wanted, untilted), untilted.distance, center)
    at = center.distances(center.control_stations)
    if center.closed and at[0] > at[1]:  # a rounded corner at the first point starts before it
        at[0] = 0.0
    return np.interp(at, untilted.distance, roll)


def _cuts(path: Ribbon, miss: Floats) -> dict[int, Floats]:
    """Returns where to split each segment whose up is too far off: at its worst place, but not very
    near an end."""
    center = path.center
    rows = np.flatnonzero(miss[:-1] > CLOSE_ENOUGH)
    rows = rows[miss[rows].argsort()[::-1]]
    numbers, shares = np.divmod(center.parameters_at(rows.astype(np.float64)), 1)
    numbers, worst = np.unique(numbers, return_index=True)
    start, end = (center.distances(center.stations(numbers + step)) for step in (0, 1))
    margins = SHORTEST / np.where(end > start, end - start, end - start + center.length + TINY)
    return {
        int(number): np.clip([share], margin, 1 - margin)
        for number, share, margin in zip(numbers, shares[worst], margins, strict=True)
        if margin <= 0.5
    }
