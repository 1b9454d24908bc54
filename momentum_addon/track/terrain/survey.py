"""Where a road's bed lies over a terrain, and where that makes it a bridge or a tunnel."""

from dataclasses import dataclass

import numpy as np

from ...common.arrays import Bools, Floats, Ints
from ...common.findings import MomentumError
from ..world.ground import Ground, highest
from .beds import STEP, Beds
from .land import Land, Triangles
from .settings import MAX_FACE

ELSEWHERE = "is nowhere under or over the road; move it there, or make it larger"
LONG_EDGE = 14.0  # m; a longer edge may cross a deck between the bed's samples
# Meters of road. A shorter tunnel is cut open, and a shorter break in one is roofed over.
LEAST_TUNNEL, LEAST_DAYLIGHT = 40.0, 30.0
LEAST_COVER = 4.0  # m of ground over a tunnel's headroom
OVERPASS = 3.0  # m above another road, from which a road is a bridge over it
ABUTMENT = 0.5  # m that such a bridge reaches beyond the lower road, for each meter of height


@dataclass(frozen=True, eq=False)
class LandSurvey:
    """What lies over and under the roads' beds."""

    points: Floats  # on the bed
    station: Ints  # of each point
    triangles: Triangles  # those of the terrain that lie over or under any point
    hits: tuple[Ints, Ints]  # pairs of a point and one of those triangles
    long_edges: Ints  # pairs of vertices near the bed
    face_size: float  # m across the median face under the road
    is_open: Bools  # for each station: it is not in a tunnel
    is_filled: Bools  # for each station: the ground is raised to it


def survey_land(land: Land, beds: Beds, natural: Floats) -> LandSurvey:
    """Finds the terrain's faces along the beds, and the tunnels and bridges. `natural` holds the
    vertices from before anchors were cleared, so that clearing never turns a road into a bridge."""
    near = land.both_triangulations(land.faces_near(*beds.bounds(0.0)))
    corners = land.vertices[near.vertices]
    across = beds.samples.shape[1]
    points, station = beds.samples.reshape(-1, 3), np.arange(len(beds)).repeat(across)
    point, triangle, height = Ground(corners).hits(points)
    if not len(point):
        raise MomentumError(ELSEWHERE)
    tops = highest(len(points), point, height)
    face_size = float(np.median(_sides(corners[triangle[height == tops[point]]]).max(axis=1)))
    if face_size > MAX_FACE or len(land.starts) == 1:
        raise MomentumError(
            f"is too coarse to fit: its faces under the road are {face_size:,.0f} m across. "
            "Subdivide it, to 40 m or less"
        )
    used, triangle = np.unique(triangle, return_inverse=True)
    triangles = Triangles(near.vertices[used], near.face[used])

    def cover(heights: Floats) -> Floats:
        return (heights - points[:, 2]).reshape(-1, across)

    is_open = ~_tunnels(beds, cover(tops).min(axis=1))
    cleared = (natural[:, 2] - land.vertices[:, 2])[triangles.vertices].max(axis=1)
    drop = -cover(highest(len(points), point, height + cleared[triangle])).max(axis=1)
    is_filled = beds.may_fill & is_open & (drop <= beds.max_fill) & ~_overpasses(beds, is_open)
    edges = _long_edges(near, corners)
    return LandSurvey(
        points, station, triangles, (point, triangle), edges, face_size, is_open, is_filled
    )


def _sides(corners: Floats) -> Floats:
    """The lengths of triangles' sides, as seen from above."""
    x, y, _ = corners.T
    return np.hypot(x - x[[1, 2, 0]], y - y[[1, 2, 0]]).T


def _long_edges(near: Triangles, corners: Floats) -> Ints:
    """The edges of triangles that are large or thin enough to reach over a deck between samples."""
    longest = _sides(corners).max(axis=1)
    (ax, bx), (ay, by), _ = (corners[:, 1:] - corners[:, :1]).T
    is_thin = (longest > STEP) & (np.abs(ax * by - ay * bx) < longest**2 / 4)
    vertices = near.vertices[is_thin | (longest > LONG_EDGE)]
    a, b = vertices.ravel(), vertices[:, [1, 2, 0]].ravel()
    return np.column_stack(np.divmod(np.unique(np.minimum(a, b) << 32 | np.maximum(a, b)), 2**32))


def _tunnels(beds: Beds, cover: Floats) -> Bools:
    """The stations that are in a tunnel, given the meters of ground that cover each."""
    is_deep = beds.may_tunnel & (cover > np.maximum(beds.max_cut, beds.room[:, 3] + LEAST_COVER))
    is_core = beds.meters_to(~is_deep) > LEAST_TUNNEL / 2
    is_long = is_deep & (beds.meters_to(is_core) <= LEAST_TUNNEL / 2 + STEP)
    is_daylight = beds.meters_to(is_long) > LEAST_DAYLIGHT / 2
    return is_long | (beds.may_tunnel & (beds.meters_to(is_daylight) > LEAST_DAYLIGHT / 2 + STEP))


def _overpasses(beds: Beds, is_open: Bools) -> Bools:
    """The stations whose fill would bury another road."""
    reach = beds.margin + np.ptp(beds.extent, axis=1) / 2
    found = beds.beside(beds.position, reach + ABUTMENT * beds.max_fill.clip(max=50))
    above = beds.height[found.point] - found.read(beds.height)
    is_over = (above > OVERPASS) & (found.outside < reach[found.point] + ABUTMENT * above)
    is_over &= is_open[found.station] & ~beds.is_tip[found.station]
    return np.isin(np.arange(len(beds)), found.point[is_over])
