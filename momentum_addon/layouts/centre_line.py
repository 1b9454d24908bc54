"""A circuit as a file gives it, and the editable curve made from it."""

from dataclasses import dataclass
from math import isfinite

import numpy as np

from ..track.arrays import Floats, cross, norm, unit
from ..track.bezier import ArcLengths
from ..track.corners import SAME_PLACE
from ..track.problems import MomentumError
from ..track.settings import MAX_LENGTH, MAX_WIDTH, MIN_WIDTH
from ..track.spline import Spline
from .fitting import fit_spline

DEFAULT_WIDTH = 10.0  # m, where the file has none
CLOSING_STEPS = 2.0  # ends no further apart than this many of the longest step are joined
CLOSING_SHARE = 0.4  # of the length; a line whose ends are further apart is never a circuit
FAR_FROM_ORIGIN = 20_000.0  # m; map coordinates are too large for Blender's float32


@dataclass(frozen=True, eq=False)
class CentreLine:
    points: Floats
    sides: Floats | None  # m of road to the left and right of each point
    tilt: Floats


@dataclass(frozen=True)
class ImportOptions:
    scale: float = 1.0  # of positions and widths
    length: float | None = None  # m; scales positions and widths to this lap
    width: float | None = None  # m, in place of the file's widths
    closed: bool | None = None  # None tells from the file


@dataclass(frozen=True, eq=False)
class Layout:
    spline: Spline
    width: float  # m at a radius of 1


def make_layout(line: CentreLine, options: ImportOptions) -> Layout:
    for name in ("scale", "length", "width"):
        value = getattr(options, name)
        if value is not None and not (isfinite(value) and value > 0):
            raise MomentumError(f"The {name} must be a number above zero")
    keep = np.concatenate([[True], norm(np.diff(line.points, axis=0)) > 0])
    steps = norm(np.diff(line.points[keep], axis=0))
    if not len(steps):
        raise MomentumError("The line has no length: all its points are in one place")
    gap = float(norm(line.points[-1] - line.points[0]))
    closed = options.closed
    if closed is None:
        closed = bool(gap <= min(CLOSING_STEPS * steps.max(), CLOSING_SHARE * steps.sum()))
    scale = options.length / (steps.sum() + closed * gap) if options.length else options.scale
    if (length := (steps.sum() + closed * gap) * scale) > MAX_LENGTH:
        raise MomentumError(
            f"The track would be {length / 1000:,.0f} km long; "
            f"the limit is {MAX_LENGTH / 1000:,.0f} km"
        )

    layout = _fit(line, scale, options.width, closed)
    if options.length:  # recentring and rounding change the length a little
        scale *= options.length / ArcLengths(layout.spline.segments).lengths.sum()
        layout = _fit(line, scale, options.width, closed)
    return layout


def _fit(line: CentreLine, scale: float, width: float | None, closed: bool) -> Layout:
    points = line.points * scale
    if norm(points).min() > FAR_FROM_ORIGIN:
        points = points - np.round(points.mean(axis=0)) * (1, 1, 0)
    cell = np.floor(np.cumsum(norm(np.diff(points, axis=0, prepend=points[:1]))) / SAME_PLACE)
    keep = np.flatnonzero(np.diff(cell, prepend=-1))
    if closed and norm(points[keep[-1]] - points[0]) < SAME_PLACE:
        keep = keep[:-1]
    if len(keep) < 2 + closed:
        kind = "A closed track needs three" if closed else "A track needs two"
        raise MomentumError(f"{kind} or more points that are apart")
    points, tilt = points[keep], line.tilt[keep]

    widths = np.full(len(points), width or DEFAULT_WIDTH)
    if line.sides is not None:
        left, right = line.sides[keep].T * scale
        points = points + _rightward(points, tilt, closed) * ((right - left) / 2)[:, None]
        widths = widths if width else left + right
    if widths.max() > MAX_WIDTH or np.median(widths) < MIN_WIDTH:
        raise MomentumError(
            f"The road would be {widths.min():,.2f} m to {widths.max():,.2f} m wide, and must be "
            f"{MIN_WIDTH:g} m to {MAX_WIDTH:,.0f} m; give another scale or width"
        )
    nominal = width or round(float(np.median(widths)), 1)
    return Layout(fit_spline(points, tilt, widths / nominal, nominal, closed), nominal)


def _rightward(points: Floats, tilt: Floats, closed: bool) -> Floats:
    padded = np.pad(points, ((1, 1), (0, 0)), mode="wrap" if closed else "edge")
    forward = unit(padded[2:] - padded[:-2])
    level = unit(cross(forward, np.array([0.0, 0.0, 1.0])))
    return level * np.cos(tilt)[:, None] - cross(level, forward) * np.sin(tilt)[:, None]
