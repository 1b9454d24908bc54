"""Fits a smooth, full-size curve of few points to a stroke."""

from dataclasses import dataclass

import numpy as np

from ...common.arrays import Floats
from ...common.findings import MomentumError
from ...track.curve.bezier import ArcLengths
from ...track.curve.spline import Spline
from ...track.ribbon.settings import MAX_LENGTH, TrackSettings
from ..generator.generating import ROAD_HEADROOM
from ..importers.fitting import Closeness, fit_spline
from ..sampling import length_of
from . import tidying
from .bridges import bridged

FULL_EXTENT = 900.0  # m across the corners of a stroke that was drawn too small to drive
LEAST_EXTENT = 300.0  # m; a larger stroke stays where it was drawn
MIN_LENGTH = 300.0  # m
LEAST_RADIUS = 32.0  # m
# Of the extent, at a smoothing of 1.
BLUR, TOLERANCE = 0.045, 0.01
HEIGHT_WEIGHT = 4.0
FLAT = 5.0  # m that a lap's sides are from its long axis, at least, at full size


@dataclass(frozen=True)
class StrokeOptions:
    length: float | None = None  # m; None is as drawn or, if that is too small, full size
    closed: bool | None = None  # None tells from the stroke
    smoothing: float = 0.5  # 0 to 1
    has_bridges: bool = True


def spline_of_stroke(stroke: Floats, options: StrokeOptions) -> tuple[Spline, Floats]:
    """Fits a spline to a stroke of (x, y) points in meters. Returns the spline centered on the
    origin, and the stroke's middle."""
    points = np.pad(stroke.reshape(-1, 2), ((0, 0), (0, 1)))
    if not np.isfinite(points).all():
        raise MomentumError("The stroke has a value that is not a number")
    if len(points) < 2 or not (extent := tidying.extent_of(points)):
        raise MomentumError("The stroke has no length; drag the mouse to draw a track")
    closed = tidying.is_lap(points) if options.closed is None else options.closed
    middle = (points.min(axis=0) + points.max(axis=0)) / 2

    # The work is done at one size, so that it takes the same time for any track.
    points = tidying.evened((points - middle) * FULL_EXTENT / extent, False)
    if closed:
        if np.linalg.eigvalsh(np.cov(points[:, :2].T))[0] < FLAT**2:
            raise MomentumError("The stroke is a straight line, so it cannot be a lap")
        points = tidying.joined(points)
    looseness = FULL_EXTENT * max(options.smoothing, 0.1)
    spread = looseness * BLUR / tidying.step_of(points, closed)
    points = tidying.evened(tidying.blurred(points, spread, closed), closed)
    scale = extent / FULL_EXTENT if extent >= LEAST_EXTENT else 1.0
    length = options.length or scale * length_of(points, closed)
    if length > MAX_LENGTH:
        raise MomentumError(
            f"The stroke is {length / 1000:,.0f} km long; the limit is {MAX_LENGTH / 1000:,.0f} km"
        )
    scale = length / length_of(points, closed)
    points = tidying.widened(points, LEAST_RADIUS / scale, closed)
    if options.has_bridges:
        points = bridged(points * scale, ROAD_HEADROOM, closed) / scale

    width, tolerance = TrackSettings.width, looseness * TOLERANCE
    table = np.column_stack([points, np.full(len(points), width / 2), np.zeros(len(points))])
    closeness = Closeness(tolerance, False, HEIGHT_WEIGHT * max(scale, 1.0))
    spline = fit_spline(table, width, closed, closeness)
    if options.length:
        scale = options.length / float(ArcLengths(spline.segments).lengths.sum())
    return spline.transformed(scale * np.eye(3)), middle[:2]
