"""Cuts and fills: the height of each of a terrain's vertices, once it suits the road."""

from functools import partial

import numpy as np

from ...common.arrays import TINY, Bools, Floats, ragged, smoothstep
from ..world.ground import Ground
from .beds import Beds, Beside
from .land import Land
from .settings import MAX_FACE, VERGE
from .solid_land import reshaped
from .survey import LandSurvey

HEADWALL = 2.0  # a cutting or an embankment ends this many times as steeply as its sides
MAX_SHOULDER = 12.0  # m at most that the ground continues a road's bank, where faces are large
FIRM = 1e-6  # the weight of the ground's own height under a road, whose weight is 1


def fitted_heights(land: Land, beds: Beds, survey: LandSurvey, sees_anchor: Bools) -> Floats:
    """The height of each vertex after cutting and filling. `sees_anchor` marks the stations that
    have an anchor in range."""
    heights = reshaped(land, partial(_graded, land, beds, survey, sees_anchor))
    return _with_edges_down(land, beds, survey, _with_faces_down(land, beds, survey, heights))


def _graded(land: Land, beds: Beds, survey: LandSurvey, sees_anchor: Bools, own: Floats) -> Floats:
    """Blends the ground's own height with that of each road that passes it."""
    held = [_reach_of_faces(land, survey, mask) for mask in (survey.is_open, survey.is_filled)]
    widest = min(float(held[0].max()), 2 * survey.face_size, MAX_FACE)
    pairs = beds.beside(land.vertices, np.maximum(beds.margin, widest) + beds.falloff)
    cut = _weights(beds, pairs, survey.is_open, held[0])
    pairs, cut = Beside._make(each[cut > 0] for each in pairs), cut[cut > 0]
    fill = np.minimum(_weights(beds, pairs, survey.is_filled, held[1]), cut)

    shoulder = np.maximum(beds.margin[pairs.station], min(survey.face_size, MAX_SHOULDER))
    left, right = map(pairs.read, beds.extent.T)
    lateral = pairs.lateral.clip(left - shoulder, right + shoulder)
    slope = pairs.read(beds.slope)
    rise = lateral * slope
    # On the high side of a bank, a wide shoulder would hide an anchor.
    margin = beds.margin[pairs.station] - VERGE
    highest = np.maximum((left - margin) * slope, (right + margin) * slope)
    bed = pairs.read(beds.height) + np.where(
        sees_anchor[pairs.station], rise.clip(max=highest), rise
    )

    # These weights grow without bound toward a road, so each of two neighbors keeps its ground.
    vertex, weight = pairs.point, fill / (1 - fill + FIRM)
    total = 1 + np.bincount(vertex, weight, len(own))
    heights = own + np.bincount(vertex, weight * (bed - own[vertex]), len(own)) / total
    # Under a bridge the ground is only cut, and the lower of two roads is never buried.
    most = np.zeros(len(own))
    np.maximum.at(most, vertex, fill)
    share = np.where(cut < 1, (cut - most[vertex]).clip(0) / (1 - most[vertex] + TINY), 1.0)
    np.minimum.at(heights, vertex, heights[vertex] + share * (bed - heights[vertex]))
    return heights


def _reach_of_faces(land: Land, survey: LandSurvey, stations: Bools) -> Floats:
    """The meters to the bed from each vertex of a face under the given stations, and zero for other
    vertices. Such a vertex must go all the way to the road's height, or its face would not."""
    point, triangle = (each[stations[survey.station[survey.hits[0]]]] for each in survey.hits)
    vertex = survey.triangles.vertices[triangle]
    x, y = (land.vertices[:, axis][vertex] - survey.points[point, axis, None] for axis in (0, 1))
    reach = np.full(len(land.vertices), np.inf)
    np.minimum.at(reach, vertex.ravel(), np.hypot(x, y).ravel())
    return np.where(np.isfinite(reach), reach, 0.0)


def _weights(beds: Beds, pairs: Beside, stations: Bools, held: Floats) -> Floats:
    """How much the road pulls each pair's vertex: 1 within the margin of the given stations, or
    within the vertex's `held` meters, and falling to 0 over the falloff."""
    along = pairs.read(beds.meters_to(stations))
    apart = np.hypot(pairs.outside, along)
    level = np.maximum(beds.margin[pairs.station] - VERGE, held[pairs.point]) + 0.01
    beyond = (apart - level) * (1 + (HEADWALL - 1) * along / (apart + TINY))
    return 1 - smoothstep(beyond / (beds.falloff[pairs.station] + TINY))


def _with_faces_down(land: Land, beds: Beds, survey: LandSurvey, heights: Floats) -> Floats:
    """Lowers each face that still comes near a deck between its vertices, as one does in a dip."""
    vertices, face = survey.triangles
    is_open = survey.is_open[survey.station]
    points = survey.points[is_open]
    limits = points[:, 2] + beds.depth[survey.station[is_open]] / 2
    corners = np.dstack([land.vertices[vertices, :2], heights[vertices]])
    point, triangle, height = Ground(corners).hits(points)
    excess, lowered = height - limits[point], heights.copy()
    pressed, excess = vertices[triangle[excess > 0]], excess[excess > 0]
    np.minimum.at(lowered, pressed.ravel(), (heights[pressed] - excess[:, None]).ravel())
    # There is no knowing how a face with more than four corners will be split.
    is_ngon = land.sizes[face[triangle]] > 4
    ngons, which = np.unique(face[triangle[is_ngon]], return_inverse=True)
    lowest = np.full(len(ngons), np.inf)
    np.minimum.at(lowest, which, limits[point[is_ngon]])
    owner, vertex = land.corners_of(ngons)
    np.minimum.at(lowered, vertex, lowest[owner])
    return lowered


def _with_edges_down(land: Land, beds: Beds, survey: LandSurvey, heights: Floats) -> Floats:
    """Lowers each edge that stands as a ridge between the bed's samples."""
    ends = survey.long_edges
    start, stop = np.column_stack([land.vertices[:, :2], heights])[ends.T]
    counts = np.ceil(np.hypot(*(stop - start).T[:2]) / VERGE).astype(np.int64)
    edge, index = ragged(counts)
    points = start[edge] + (stop - start)[edge] * ((index + 0.5) / counts[edge])[:, None]
    over = beds.beside(points, 0.0)
    limits = over.read(beds.height + beds.depth / 2) + over.lateral * over.read(beds.slope)
    excess = points[over.point, 2] - limits
    is_open = survey.is_open[over.station] & survey.is_open[over.station + 1]
    is_high = (excess > 0) & (over.outside < 0.01) & is_open
    pressed, lowered = ends[edge[over.point[is_high]]], heights.copy()
    np.minimum.at(lowered, pressed.ravel(), (heights[pressed] - excess[is_high, None]).ravel())
    return lowered
