"""Groups subpaths whose ends meet into figures, each of which looks like one line."""

from dataclasses import dataclass

import numpy as np

from ....common.arrays import Bools, Floats, Ints, norm
from ....track.curve import bezier
from .coordinates import box_of
from .visible import Subpath

MEETING = 0.02  # of the larger line's size: ends that are no further apart meet
ON_EDGE = 0.005  # of a box's shorter side
ROUNDED = 0.15  # of a box's shorter side: the largest corner that a frame has
WHOLE_PAGE = 0.9  # of its width and height
STEPS = np.linspace(0, 1, 5)


@dataclass(frozen=True, eq=False)
class Figure:
    runs: list[Floats]
    is_stroked: bool
    is_closed: bool
    box: list[list[float]]
    size: float  # its box's diagonal
    spans_page: bool
    corner: float  # how far it strays from a rectangle's corners, as a share of the shorter side

    @property
    def is_square(self) -> bool:
        return self.corner == 0

    @property
    def is_rectangle(self) -> bool:
        return self.corner <= ROUNDED


def figures_on_page(subpaths: list[Subpath]) -> list[Figure]:
    """Returns the figures that show on the page. Each is kept whole, since a track may hang over
    the page's edge."""
    # A line that is there twice must not seem to close itself.
    lines = list(
        {(s.segments.tobytes(), s.window.tobytes(), s.is_stroked): s for s in subpaths}.values()
    )
    points = [bezier.point(line.segments[:, None], STEPS) for line in lines]
    groups, is_closed = _groups(points, np.array([line.is_stroked for line in lines], dtype=bool))
    figures = []
    for group in dict.fromkeys(groups.tolist()):
        members = np.flatnonzero(groups == group)
        if any(_shows(lines[k], points[k]) for k in members):
            outline = np.vstack([points[k] for k in members])
            figures.append(_figure([lines[k] for k in members], outline, all(is_closed[members])))
    return [figure for figure in figures if figure.size]


def _groups(points: list[Floats], is_stroked: Bools) -> tuple[Ints, Bools]:
    """Returns each line's group, and whether both its ends meet an end."""
    reach = MEETING * np.array([_diagonal(box_of(own)) for own in points])
    ends = np.array([own[[0, -1], [0, -1]] for own in points]).reshape(-1, 2, 3)
    groups, is_closed = np.arange(len(points)), norm(ends[:, 0] - ends[:, 1]) <= reach
    is_loose = is_stroked & ~is_closed
    for line in np.flatnonzero(is_loose):
        apart = norm(ends - ends[line][:, None, None]).min(axis=2)
        meets = is_loose & (apart <= np.maximum(reach, reach[line]))
        meets[:, line] = False
        groups[np.isin(groups, groups[meets.any(axis=0)])] = groups[line]
        is_closed[line] = meets.any(axis=1).all()
    return groups, is_closed


def _figure(lines: list[Subpath], outline: Floats, is_closed: bool) -> Figure:
    if not lines[0].is_stroked:  # a fill closes itself
        closing = np.linspace(outline[-1, -1], outline[0, 0], len(STEPS))
        outline, is_closed = np.vstack([outline, closing[None]]), True
    box, window = box_of(outline), lines[0].window
    return Figure(
        runs=[line.segments for line in lines],
        is_stroked=lines[0].is_stroked,
        is_closed=is_closed,
        box=box.tolist(),
        size=_diagonal(box),
        spans_page=all(box[1] - box[0] >= WHOLE_PAGE * (window[1] - window[0])),
        corner=_corner(outline) if is_closed else 1.0,
    )


def _diagonal(box: Floats) -> float:
    return float(np.linalg.norm(box[1] - box[0]))


def _shows(line: Subpath, points: Floats) -> bool:
    # A stroke may go right around the page, and so its segments are tried one by one.
    parts = (points if line.is_stroked else points.reshape(1, -1, 3))[..., :2]
    low, high = np.maximum(parts.min(1), line.window[0]), np.minimum(parts.max(1), line.window[1])
    return bool((low <= high).all(axis=1).any())


def _corner(outline: Floats) -> float:
    """Measures how far an outline cuts the corners of the rectangle around it, as a share of the
    shorter side."""
    points = outline[..., 0] + 1j * outline[..., 1]
    chords = points[:, -1] - points[:, 0]
    upright = points.ravel() * np.exp(-1j * np.angle(chords[np.abs(chords).argmax()]))
    places = np.column_stack([upright.real, upright.imag])
    inset = np.minimum(places - places.min(axis=0), places.max(axis=0) - places)
    side = np.ptp(places, axis=0).min()
    astray = inset[inset.min(axis=1) > ON_EDGE * side]
    return float(astray.max(initial=0.0) / side) if side else 1.0
