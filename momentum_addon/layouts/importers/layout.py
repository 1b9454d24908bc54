"""Makes an editable curve from a file's center line."""

from dataclasses import dataclass, field, replace
from math import isfinite

import numpy as np

from ...common.arrays import Floats, dot, norm
from ...common.findings import MomentumError
from ...track.curve.bezier import ArcLengths
from ...track.curve.spline import Spline
from ...track.ribbon.frames import level_frame
from ...track.ribbon.settings import MAX_LENGTH, MAX_WIDTH, MIN_WIDTH
from ..sampling import PLACE, directions, length_of
from .center_line import ACROSS, BANK, COLUMNS, LEFT, RIGHT, CenterLine
from .edges import worst_edge_error
from .fitting import Closeness, fit_spline
from .recordings.smoothing import is_steady
from .reversals import without_reversals
from .single_line import single_line
from .up_axis import upright

DEFAULT_WIDTH = 10.0  # m, where the file has none
MIN_LENGTH = 1.0  # m
DEGREES_SPAN = 0.5  # a table whose x and y vary less is likelier in degrees than in meters
MAX_HEIGHT_FACTOR = 100.0
MIN_FIT_TOLERANCE = 0.01  # m
FAR_FROM_ORIGIN = 20_000.0  # m; map coordinates are too large for Blender's float32
SMOOTHED_HEIGHT_WEIGHT = 8.0  # a looser fit would ripple where points crowd, as in a chicane
TANGENT_REACH = 2.0  # m each way over which a direction is taken, to ride over noise


@dataclass(frozen=True)
class ImportOptions:
    scale: float | None = None  # of positions and widths
    length: float | None = None  # m; scales positions and widths to this lap
    width: float | None = None  # m, in place of the file's widths
    closed: bool | None = None  # None tells from the file
    height: float = 1.0  # exaggerates the rise above the lowest point; 0 flattens
    tolerance: float | None = None  # m that an edge may be from the file's
    up_axis: str | None = None  # a key of UP_AXES; None tells from the file
    lap: int = 1  # which of a map's laps to take; 1 is the likeliest

    def __post_init__(self) -> None:
        for name in ("scale", "length", "width", "tolerance"):
            value = getattr(self, name)
            if value is not None and not (isfinite(value) and value > 0):
                raise MomentumError(f"The {name} must be a number above zero")
        if not 0 <= self.height <= MAX_HEIGHT_FACTOR:
            raise MomentumError(f"The height scale must be from 0 to {MAX_HEIGHT_FACTOR:g}")
        if self.lap < 1:
            raise MomentumError("Laps are numbered from 1")


@dataclass(frozen=True, eq=False)
class Layout:
    """An imported curve, and what to tell the user about it."""

    spline: Spline
    width: float  # m at a radius of 1
    edge_error: float | None = None  # m from the file's worst edge point, if its edges were used
    warnings: list[str] = field(default_factory=list)

    @property
    def length(self) -> float:
        return float(ArcLengths(self.spline.segments).lengths.sum())


def make_layout(line: CenterLine, options: ImportOptions) -> Layout:
    if max(map(length_of, line.pieces)) < 1e-9:
        raise MomentumError("The line has no length: all its points are in one place")
    if line.has_own_axes and not (options.length or options.scale) and _is_degrees(line.pieces[0]):
        raise MomentumError(
            f"x and y each span less than {DEGREES_SPAN:g} m. If they are degrees, name the "
            "columns longitude and latitude; if not, give a scale or a length"
        )
    length = options.length or (None if options.scale else line.usual_length)
    scale = length / sum(map(length_of, line.pieces)) if length else options.scale or 1.0
    # The scale decides which ends are joined, and joining changes the scale, so it takes two
    # passes. A recording is joined in true meters, and takes one.
    for _ in range(2 if length and not line.is_recorded else 1):
        reach = (
            DEFAULT_WIDTH / 2 if line.is_recorded else (options.width or DEFAULT_WIDTH) / 2 / scale
        )
        table, closed, warnings = single_line(line, options.lap, options.closed, reach, scale)
        if line.has_own_axes:
            table, turned = upright(table, options.up_axis, closed)
            warnings += turned
        table = _exaggerated(table, options.height)
        lap = length_of(table, closed)
        scale = length / lap if length and lap else scale
    if not MIN_LENGTH <= lap * scale <= MAX_LENGTH * (1 + 1e-9):
        raise MomentumError(
            f"The track would be {lap * scale:,.2f} m long; the least is {MIN_LENGTH:g} m "
            f"and the limit is {MAX_LENGTH / 1000:,.0f} km"
        )

    closeness = Closeness(max(options.tolerance or line.tolerance, MIN_FIT_TOLERANCE))
    if line.is_recorded:  # at speed a receiver's steps are long, though the road bends
        closeness = Closeness(closeness.tolerance, not is_steady(table), SMOOTHED_HEIGHT_WEIGHT)
    layout = _fit(table, scale, options.width, closed, closeness)
    if length:  # recentering and rounding change the length a little
        scale *= length / layout.length
        layout = _fit(table, scale, options.width, closed, closeness)
        layout = replace(
            layout, spline=layout.spline.transformed(np.eye(3) * length / layout.length)
        )
    return replace(layout, warnings=warnings)


def _is_degrees(table: Floats) -> bool:
    spans = np.ptp(table[:, :2], axis=0)
    return bool(spans.min() > 0 and spans.max() < DEGREES_SPAN)


def _exaggerated(table: Floats, factor: float) -> Floats:
    return table + (table[:, 2:3] - table[:, 2].min()) * np.eye(COLUMNS)[2] * (factor - 1)


def _fit(
    table: Floats, scale: float, width: float | None, closed: bool, closeness: Closeness
) -> Layout:
    table = table * np.where(np.arange(COLUMNS) == BANK, 1.0, scale)
    if norm(table[:, PLACE]).min() > FAR_FROM_ORIGIN:
        table[:, :2] -= np.round(table[:, :2].mean(axis=0))
    given = table[:, LEFT] + table[:, RIGHT] + 2 * norm(table[:, ACROSS])
    usual = width or (float(np.median(given)) if given.any() else DEFAULT_WIDTH)
    widest = width or max(usual, given.max())
    if widest > MAX_WIDTH or usual < MIN_WIDTH:
        raise MomentumError(
            f"The road would be {usual if usual < MIN_WIDTH else widest:,.2f} m wide, and must be "
            f"{MIN_WIDTH:g} m to {MAX_WIDTH:,.0f} m; give another scale or width"
        )
    table = table[without_reversals(table[:, PLACE], usual / 2, closed)]
    if len(table) < 2 + closed:
        kind = "A closed track needs three" if closed else "A track needs two"
        raise MomentumError(f"{kind} or more points that are apart from each other")

    middle, across, tilt = _cross_sections(table, closed)
    keeps_edges = given.any() and not width
    half_width = (
        norm(across - _along(across, middle, closed)) if keeps_edges else 0 * tilt + usual / 2
    )
    nominal = width or round(usual, 1)
    spline = fit_spline(np.column_stack([middle, half_width, tilt]), nominal, closed, closeness)
    if not keeps_edges:
        return Layout(spline, nominal)
    return Layout(spline, nominal, worst_edge_error(spline, nominal, middle, across))


def _cross_sections(table: Floats, closed: bool) -> tuple[Floats, Floats, Floats]:
    """Returns the road's middle at each row, the vector from there to its right edge, and its
    tilt."""
    points, across, tilt = table[:, PLACE], table[:, ACROSS], table[:, BANK]
    up, level = level_frame(directions(points, TANGENT_REACH, closed))
    if across.any():
        # Swapped edges are the same road, and not one that is upside down.
        across = across * np.where(dot(across, level) < 0, -1.0, 1.0)[:, None]
        return points, across, np.arctan2(-dot(across, up), dot(across, level))
    right = level * np.cos(tilt)[:, None] - up * np.sin(tilt)[:, None]
    middle = points + right * ((table[:, RIGHT] - table[:, LEFT]) / 2)[:, None]
    return middle, right * ((table[:, RIGHT] + table[:, LEFT]) / 2)[:, None], tilt


def _along(vectors: Floats, points: Floats, closed: bool) -> Floats:
    forward = directions(points, TANGENT_REACH, closed)
    return forward * dot(vectors, forward)[:, None]
