"""Places on and beside the road, for the markers and props that stand there."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..common.arrays import TINY, Floats, Ints, cross, norm, segment_share, unit
from .build import Track
from .profile.outline import FLAT_ROAD, ProfileBlend
from .profile.profiles import polyline_of
from .profile.surface import profile_points
from .ribbon.ribbon import GAP, Ribbon


class Location(NamedTuple):
    spline: int
    parameter: float
    lateral: float = 0.0  # m right of the centre line
    height: float = 0.0  # m above it


class RoadFrame(NamedTuple):
    path: Ribbon
    distance: float  # m along the path
    position: Floats
    forward: Floats
    up: Floats
    width: float


@lru_cache(maxsize=64)
def surface_lines(blend: ProfileBlend) -> tuple[Floats, Floats, Floats]:
    """Shared `across` values, and the points of both profiles there, in half-widths."""
    first, second = (polyline_of(profile) for profile in blend)
    across = np.union1d(first.across.round(9), second.across.round(9))
    return across, first.at(across, first.points), second.at(across, second.points)


def surface(ribbon: Ribbon, spans: Ints, across: Floats) -> tuple[Floats, Floats]:
    """Points and normals, (spans, across, 3). `across` rises from -1 to 1, edge to edge."""
    rows, index = ribbon.taken(spans), ribbon.profile_index[spans]
    section = np.empty((len(spans), len(across), 2))
    for number in np.unique(index):
        blend = FLAT_ROAD if number == GAP else ribbon.profiles[number]
        first, second = (line.at(across, line.points) for line in map(polyline_of, blend))
        own = np.flatnonzero(index == number)
        section[own] = profile_points(first, second, rows.taken(own))
    points = rows.place(section)
    return points, unit(cross(np.gradient(points, axis=1), rows.forward[:, None]))


def location_near(track: Track, point: Floats, main_only: bool = False) -> Location:
    def on(path: Ribbon) -> tuple[float, Location]:
        stations, _, ((lateral, height, ahead),) = path.project(point[None])
        parameter = float(path.centre.parameters_at(stations)[0])
        return float(norm(np.array([lateral, height, ahead]))), Location(
            path.spline, parameter, lateral, height
        )

    return min(map(on, track.paths[:1] if main_only else track.paths))[1]


def frame_at(track: Track, location: Location, on_surface: bool = False) -> RoadFrame | None:
    return frames_at(track, [location], [on_surface])[0]


def frames_at(
    track: Track, locations: Sequence[Location], on_surface: Sequence[bool]
) -> list[RoadFrame | None]:
    """The road's frame at each location, or None where its road is gone. `on_surface` drops one
    onto the deck, whatever its profile."""
    found: list[RoadFrame | None] = [None] * len(locations)
    for path in track.paths:
        own = [
            number for number, location in enumerate(locations) if location.spline == path.spline
        ]
        if not own:
            continue
        values = np.array([locations[number] for number in own])
        stations, offsets = path.centre.stations(values[:, 1]), values[:, 2:]
        rows, normals = path.at(stations), np.tile((0.0, 1.0), (len(own), 1))
        blends = path.profiles_at(stations.astype(np.int64).clip(0, len(path) - 2))
        for row, (number, blend) in enumerate(zip(own, blends, strict=True)):
            if on_surface[number] and blend:
                (deck,) = profile_points(*surface_lines(blend)[1:], rows.sliced(row, row))
                offsets[row], normals[row] = _onto_deck(deck, offsets[row])
        position, distance = rows.place(offsets[:, None])[:, 0], path.distances(stations).tolist()
        up, width = normals[:, :1] * rows.binormal + normals[:, 1:] * rows.up, rows.width.tolist()
        for number, *frame in zip(own, distance, position, rows.forward, up, width, strict=True):
            found[number] = RoadFrame(path, *frame)
    return found


def _onto_deck(deck: Floats, point: Floats) -> tuple[Floats, Floats]:
    """The nearest place on a deck's cross-section, and the normal there."""
    along = np.diff(deck, axis=0)
    nearest = deck[:-1] + segment_share(point - deck[:-1], along)[:, None] * along
    facet = np.linalg.norm(nearest - point, axis=1).argmin()
    return nearest[facet], along[facet, ::-1] * (-1, 1) / (np.hypot(*along[facet]) + TINY)
