"""A circuit as a file gives it, and the editable curve made from it."""

from dataclasses import dataclass, field, replace
from math import isfinite

import numpy as np

from ...common.arrays import Floats, dot, norm
from ...common.findings import MomentumError
from ...track.curve.bezier import ArcLengths
from ...track.curve.spline import Spline
from ...track.ribbon.frames import level_frame
from ...track.ribbon.settings import MAX_LENGTH, MAX_WIDTH, MIN_WIDTH
from ..sampling import PLACE, directions, distances
from .edges import worst_edge_error
from .fitting import fit_spline
from .merging import first_lap, join, without_reversals

DEFAULT_WIDTH = 10.0  # m, where the file has none
MIN_LENGTH = 1.0  # m
MAX_HEIGHT_FACTOR = 100.0
MIN_FIT_TOLERANCE = 0.01  # m
NOTABLE_OVERLAP = 100.0  # m
CLOSING_STEPS = 2.0  # ends no further apart than this many long steps are joined
CLOSING_SHARE = 0.4  # of the length; a line whose ends are further apart is never a circuit
FAR_FROM_ORIGIN = 20_000.0  # m; map coordinates are too large for Blender's float32
TANGENT_REACH = 2.0  # m each way over which a direction is taken, to ride over noise

# The columns of a piece after its place: m of road to each side, tilt, and half the way from the
# left edge to the right. A file gives sides and tilt, or edges, and the rest is zero.
LEFT, RIGHT, BANK, ACROSS = 3, 4, 5, slice(6, 9)
COLUMNS = 9


@dataclass(frozen=True, eq=False)
class CentreLine:
    pieces: list[Floats]
    tolerance: float = 0.25  # m; how exact this kind of file is
    marks_its_ends: bool = False  # a circuit of this kind always comes back to its first point
    usual_length: float | None = None  # m, for a drawing, which has no size of its own


def piece_of(points: Floats) -> Floats:
    return np.pad(points, ((0, 0), (0, COLUMNS - points.shape[1])))


@dataclass(frozen=True)
class ImportOptions:
    scale: float | None = None  # of positions and widths
    length: float | None = None  # m; scales positions and widths to this lap
    width: float | None = None  # m, in place of the file's widths
    closed: bool | None = None  # None tells from the file
    height: float = 1.0  # exaggerates the rise above the lowest point; 0 flattens
    tolerance: float | None = None  # m that an edge may be from the file's

    def __post_init__(self) -> None:
        for name in ("scale", "length", "width", "tolerance"):
            value = getattr(self, name)
            if value is not None and not (isfinite(value) and value > 0):
                raise MomentumError(f"The {name} must be a number above zero")
        if not 0 <= self.height <= MAX_HEIGHT_FACTOR:
            raise MomentumError(f"The height factor must be from 0 to {MAX_HEIGHT_FACTOR:g}")


@dataclass(frozen=True, eq=False)
class Layout:
    spline: Spline
    width: float  # m at a radius of 1
    edge_error: float | None = None  # m from the file's worst edge point, if its edges were used
    warnings: list[str] = field(default_factory=list)

    @property
    def length(self) -> float:
        return float(ArcLengths(self.spline.segments).lengths.sum())


def make_layout(line: CentreLine, options: ImportOptions) -> Layout:
    pieces = _exaggerated(line.pieces, options.height)
    drawn = max(_length(piece) for piece in pieces)
    if drawn < 1e-9:
        raise MomentumError("The line has no length: all its points are in one place")
    length = options.length or (None if options.scale else line.usual_length)
    scale = length / sum(map(_length, pieces)) if length else options.scale or 1.0
    for _ in range(2):  # the reach depends on the scale, and that on what is joined
        reach = (options.width or DEFAULT_WIDTH) / 2 / scale
        table, left_out = join(pieces, reach, reach / 100)
        rows = len(table) if options.closed is False else first_lap(table[:, PLACE], reach)
        table, again = table[:rows], table[rows - 1 :]
        closed = bool(options.closed) or len(again) > 1
        if options.closed is None and not closed:
            closed = _is_circuit(table[:, PLACE], reach, line.marks_its_ends)
        lap = _length(table) + closed * float(norm(table[-1, PLACE] - table[0, PLACE]))
        scale = length / lap if length else scale
    if not MIN_LENGTH <= lap * scale <= MAX_LENGTH * (1 + 1e-9):
        raise MomentumError(
            f"The track would be {lap * scale:,.2f} m long; the least is {MIN_LENGTH:g} m "
            f"and the limit is {MAX_LENGTH / 1000:,.0f} km"
        )

    tolerance = max(options.tolerance or line.tolerance, MIN_FIT_TOLERANCE)
    layout = _fit(table, scale, options.width, closed, tolerance)
    if length:  # recentring and rounding change the length a little
        scale *= length / layout.length
        layout = _fit(table, scale, options.width, closed, tolerance)
        layout = replace(
            layout, spline=layout.spline.transformed(np.eye(3) * length / layout.length)
        )
    closing_step = float(norm(table[-1, PLACE] - table[0, PLACE]))
    if (metres := (_length(again) - closing_step) * scale) > NOTABLE_OVERLAP:
        layout.warnings.append(f"Kept the first lap; the last {metres:,.0f} m go over it again")
    if lost := [metres for piece in left_out if (metres := _length(piece) * scale) > MIN_LENGTH]:
        layout.warnings.append(
            f"Left out {len(lost)} of the file's lines, {sum(lost):,.0f} m in all, "
            "that do not continue the track"
        )
    return layout


def _length(piece: Floats) -> float:
    return float(distances(piece[:, PLACE])[-1])


def _exaggerated(pieces: list[Floats], factor: float) -> list[Floats]:
    lowest = min(piece[:, 2].min() for piece in pieces)
    lift = np.eye(COLUMNS)[2] * (factor - 1)
    return [piece + (piece[:, 2:3] - lowest) * lift for piece in pieces]


def _is_circuit(points: Floats, reach: float, marks_its_ends: bool) -> bool:
    steps = norm(np.diff(points, axis=0))
    if not marks_its_ends:
        # The closing step is like the others; one long straight elsewhere says nothing of it.
        reach = max(reach, CLOSING_STEPS * float(np.percentile(steps[steps > 0], 95)))
    return bool(norm(points[-1] - points[0]) <= min(reach, CLOSING_SHARE * steps.sum()))


def _fit(
    table: Floats, scale: float, width: float | None, closed: bool, tolerance: float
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
        raise MomentumError(f"{kind} or more points that are apart")

    middle, across, tilt = _cross_sections(table, closed)
    keeps_edges = given.any() and not width
    half_width = (
        norm(across - _along(across, middle, closed)) if keeps_edges else 0 * tilt + usual / 2
    )
    nominal = width or round(usual, 1)
    spline = fit_spline(np.column_stack([middle, half_width, tilt]), nominal, closed, tolerance)
    if not keeps_edges:
        return Layout(spline, nominal)
    return Layout(spline, nominal, worst_edge_error(spline, nominal, middle, across))


def _cross_sections(table: Floats, closed: bool) -> tuple[Floats, Floats, Floats]:
    """Returns the road's middle at each row, the way from there to its right edge, and its tilt."""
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
