"""Tunnels: a lining around the road, and a hole for it in the ground at each mouth."""

from typing import NamedTuple

import numpy as np

from ...common.arrays import Bools, Floats, Ints, dot, norm
from ...common.plan_index import PlanIndex
from ..world.ground import Ground, highest
from .beds import FAR, STEP, Beds
from .carving import carve
from .land import Land
from .settings import VERGE, FitSettings
from .survey import LandSurvey

THICKNESS = 1.2  # m of lining. The ground's cut edge is hidden half-way through it
HAUNCH = 2.0  # m below the headroom at which the walls begin to lean in
ARCH = 0.14  # the share of a tunnel's width by which its crown rises above the headroom
SUNK = 0.03  # m of its floor below the bed, so that the two do not flicker at a mouth
PORTAL = 2 * STEP  # m that the lining stands out from the hole
RING_SPACING, RING_TURN = 30.0, 0.035  # m and rad at most between a lining's rings
OWN_ROAD = 60.0  # m along a path within which its bore does not cut its own lining


class Tunnels(NamedTuple):
    """The changes that tunnels make to a terrain's faces."""

    removed: Ints  # faces of the terrain
    remains: Floats  # (triangles, 3, xyz): what is left of the removed faces
    remains_of: Ints  # the face that each was part of
    lining: Floats  # (triangles, 3, xyz), which face out of the lining's solid
    lining_like: Ints  # for each triangle of the lining, a nearby face whose material it takes
    length: float  # m of road

    def on_faces(self, first: int, stop: int) -> "Tunnels":
        """The changes that belong to a range of faces, with those faces numbered from zero."""
        removed, remains, lining = (
            (first <= faces) & (faces < stop)
            for faces in (self.removed, self.remains_of, self.lining_like)
        )
        return Tunnels(
            self.removed[removed] - first,
            self.remains[remains],
            self.remains_of[remains] - first,
            self.lining[lining],
            self.lining_like[lining] - first,
            self.length,
        )


class Bores:
    """The space that a tunnel would take at each station of a road."""

    def __init__(self, beds: Beds) -> None:
        self._beds = beds
        left, right, bottom, top = beds.room.T
        depth = np.maximum(beds.depth, FitSettings.depth) * np.abs(beds.axes[:, 1, 2]).clip(0.7)
        floor, width = bottom - depth - SUNK, right - left
        x = [left - VERGE, left - VERGE, left, left + 0.3 * width]
        x += [right - 0.3 * width, right, right + VERGE, right + VERGE]
        y = [floor, top - HAUNCH, top, top + ARCH * width]
        self._inner = np.array([x, y + y[::-1]]).T  # (stations, corners, 2), clockwise
        sides = np.roll(self._inner, -1, axis=1) - self._inner
        self._normals = sides[..., ::-1] * (-1, 1) / np.linalg.norm(sides, axis=2, keepdims=True)
        limits = (self._normals * self._inner).sum(axis=2) + THICKNESS / 2
        # Each side of the bore as a line: (sides, the normal's x and y and its limit, stations).
        self._sides = np.dstack([self._normals, limits]).transpose(1, 2, 0).copy()

    def rings(self, stations: Ints, outward: float) -> Floats:
        """The corners of the bore, `outward` meters outside the lining's inner face: (stations,
        corners, xyz)."""
        after = self._normals[stations]
        before = np.roll(after, 1, axis=1)
        miters = (before + after) / (1 + (before * after).sum(axis=2, keepdims=True))
        section, beds = self._inner[stations] + outward * miters, self._beds
        return beds.position[stations, None] + section @ beds.axes[stations, :2]

    def carve(
        self, corners: Floats, stations: Ints, owners: Ints | None = None
    ) -> tuple[Bools, Floats, Ints]:
        """Cuts the bores of the given stations out of triangles, as `carve` does. `owners` gives
        each triangle a station, and the bores near that station spare it."""
        beds, rings = self._beds, self.rings(stations, THICKNESS)
        lows, highs = rings.min(axis=1) - STEP, rings.max(axis=1) + STEP
        index, (right, up, forward) = PlanIndex(lows, highs), beds.axes.swapaxes(0, 1).copy()

        def solid(points: Floats, source: Ints, reach: Floats) -> Floats:
            low, high = points - reach[:, None], points + reach[:, None]
            point, box = index.pairs(low, high)
            is_near = (low[:, 2][point] < highs[:, 2][box]) & (high[:, 2][point] > lows[:, 2][box])
            point, station = point[is_near], stations[box[is_near]]
            if owners is not None:
                is_other = ~self._are_neighbors(owners[source[point]], station)
                point, station = point[is_other], station[is_other]
            # There are millions of pairs, and `take` is several times as fast as indexing.
            offset = points.take(point, axis=0) - beds.position.take(station, axis=0)
            along = np.abs(dot(offset, forward.take(station, axis=0))) - STEP
            near = np.flatnonzero(along <= reach[point])
            point, station, offset = point[near], station[near], offset.take(near, axis=0)
            x, y = (dot(offset, axis.take(station, axis=0)) for axis in (right, up))
            outside = along[near]
            for normal_x, normal_y, limit in self._sides:
                past = normal_x[station] * x + normal_y[station] * y - limit[station]
                outside = np.maximum(outside, past)
            return -highest(len(points), point, -outside)

        return carve(corners, solid)

    def _are_neighbors(self, first: Ints, second: Ints) -> Bools:
        beds = self._beds
        apart = np.abs(beds.distance[first] - beds.distance[second])
        apart = np.minimum(apart, beds.lap[first] - apart)
        return (beds.path[first] == beds.path[second]) & (apart < OWN_ROAD)


def tunnels_through(land: Land, beds: Beds, survey: LandSurvey, fitted: Floats) -> Tunnels:
    """Cuts the tunnels' mouths and builds their linings. `fitted` holds the vertices after cutting
    and filling."""
    is_bored, over = _buried(beds, survey, fitted)
    if not is_bored.any():
        none, nothing = np.empty(0, dtype=np.int64), np.empty((0, 3, 3))
        return Tunnels(none, nothing, none, nothing, none, 0.0)
    bores, bored = Bores(beds), np.flatnonzero(is_bored)
    rings = bores.rings(bored, THICKNESS)
    near = land.fans(land.faces_near(rings.min(axis=1) - STEP, rings.max(axis=1) + STEP))
    corners = fitted[near.vertices]
    is_cut, pieces, source = bores.carve(corners, bored)
    removed = np.unique(near.face[is_cut])
    spared = np.isin(near.face, removed) & ~is_cut

    is_lined = beds.meters_to(is_bored) < PORTAL + STEP / 2
    goes_on = np.full(len(beds), False)  # across the seam of a circuit
    for own in beds.paths:
        goes_on[[own.start, own.stop - 1]] = beds.lap[own.start] < FAR
    linings = [_lining(beds, bores, own, goes_on) for own in beds.runs(is_lined)]
    lining, owners = map(np.concatenate, zip(*linings, strict=True))
    # Where roads fork or cross underground, each opens the other's lining.
    is_opened, opened, whose = bores.carve(lining, np.arange(len(beds)), owners)
    owners = np.concatenate([owners[~is_opened], owners[whose]])
    covered = np.flatnonzero(over >= 0)
    return Tunnels(
        removed=removed,
        remains=np.concatenate([corners[spared], pieces]),
        remains_of=np.concatenate([near.face[spared], near.face[source]]),
        lining=np.concatenate([lining[~is_opened], opened]),
        lining_like=over[covered[covered.searchsorted(owners).clip(max=len(covered) - 1)]],
        length=sum(float(np.ptp(beds.distance[own])) for own in beds.runs(is_lined)),
    )


def _buried(beds: Beds, survey: LandSurvey, fitted: Floats) -> tuple[Bools, Ints]:
    """The stations that need a bore, and for each station the highest face over it, or -1. Large
    faces are cut down well past the end of a cutting, and no lining is wanted there."""
    inside = np.flatnonzero(~survey.is_open[survey.station])
    vertices, face = survey.triangles
    tried = np.unique(survey.hits[1][~survey.is_open[survey.station[survey.hits[0]]]])
    point, triangle, height = Ground(fitted[vertices[tried]]).hits(survey.points[inside])
    station = survey.station[inside[point]]
    cover = height - survey.points[inside[point], 2] - beds.depth[station] / 2
    order = cover.argsort()[np.count_nonzero(cover <= 0) :]
    over = np.full(len(beds), -1)
    over[station[order]] = face[tried[triangle[order]]]
    return beds.meters_to(over >= 0) < 1.5 * STEP, over


def _lining(beds: Beds, bores: Bores, own: slice, goes_on: Bools) -> tuple[Floats, Ints]:
    """One tunnel's triangles, and the station at which each starts."""
    change = norm(np.diff(beds.axes[own], axis=0)).max(axis=1) / RING_TURN + STEP / RING_SPACING
    change += np.abs(np.diff(beds.room[own], axis=0)).max(axis=1)
    is_ring = np.diff(np.floor(np.append(0, change.cumsum())), prepend=-1) > 0
    is_ring[-1] = True
    stations = own.start + np.flatnonzero(is_ring)
    # Along the inside and back along the outside, which closes both ends.
    rings = np.concatenate([bores.rings(stations, 0.0), bores.rings(stations[::-1], THICKNESS)])
    a, b = rings, np.roll(rings, -1, axis=1)
    c, d = np.roll(b, -1, axis=0), np.roll(a, -1, axis=0)
    triangles = np.stack([np.stack(each, axis=2) for each in ((a, b, c), (a, c, d))], axis=1)
    owners = np.concatenate([stations, stations[::-1]])
    is_wanted = ~(goes_on[owners] & (owners == np.roll(owners, -1)))
    return triangles[is_wanted].reshape(-1, 3, 3), owners[is_wanted].repeat(2 * rings.shape[1])
