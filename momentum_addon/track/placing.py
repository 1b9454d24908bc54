"""Places on and beside the road, for the things that stand there."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..common.arrays import Floats, Ints, cross, norm, unit
from .build import Track
from .profile.outline import ProfileBlend
from .profile.profiles import polyline_of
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
def surface_lines(look: ProfileBlend) -> tuple[Floats, Floats, Floats]:
    """Shared `across` values, and the points of both shapes there, in half-widths."""
    first, second = (polyline_of(shape) for shape in look)
    across = np.union1d(first.across.round(9), second.across.round(9))
    return across, first.at(across, first.points), second.at(across, second.points)


def surface(ribbon: Ribbon, spans: Ints, across: Floats) -> tuple[Floats, Floats]:
    """Points and normals, (spans, across, 3). `across` rises from -1 to 1, edge to edge."""
    rows = ribbon.taken(spans)
    section = np.zeros((len(spans), len(across), 2))
    section[..., 0] = across
    for number, look in enumerate(ribbon.profiles):
        own = ribbon.profile_index[spans] == number
        lines = polyline_of(look.first), polyline_of(look.second)
        before, after = (line.at(across, line.points) for line in lines)
        section[own] = before + rows.blend[own, None, None] * (after - before)
    section[..., 0] *= np.where(across < 0, rows.reach[:, :1], rows.reach[:, 1:])
    section[..., 1] *= rows.width[:, None] / 2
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


def frame_at(track: Track, spot: Location, on_surface: bool = False) -> RoadFrame | None:
    return frames_at(track, [spot], [on_surface])[0]


def frames_at(
    track: Track, spots: Sequence[Location], on_surface: Sequence[bool]
) -> list[RoadFrame | None]:
    """None where a spot's road is gone. `on_surface` drops one onto the deck, of whatever shape."""
    found: list[RoadFrame | None] = [None] * len(spots)
    for path in track.paths:
        own = [number for number, spot in enumerate(spots) if spot.spline == path.spline]
        if not own:
            continue
        values = np.array([spots[number] for number in own])
        stations, offsets = path.centre.stations(values[:, 1]), values[:, 2:]
        rows, normals = path.at(stations), np.tile((0.0, 1.0), (len(own), 1))
        looks = path.profile_index.take(stations.astype(np.int64), mode="clip")
        for row, number in enumerate(own):
            if on_surface[number] and looks[row] != GAP:
                _, first, second = surface_lines(path.profiles[looks[row]])
                line = first + rows.blend[row] * (second - first)
                line[:, 0] *= np.where(line[:, 0] < 0, *rows.reach[row])
                line[:, 1] *= rows.width[row] / 2
                offsets[row], normals[row] = _onto_line(line, offsets[row])
        position, distance = rows.place(offsets[:, None])[:, 0], path.distances(stations).tolist()
        up, width = normals[:, :1] * rows.binormal + normals[:, 1:] * rows.up, rows.width.tolist()
        for number, *frame in zip(own, distance, position, rows.forward, up, width, strict=True):
            found[number] = RoadFrame(path, *frame)
    return found


def _onto_line(line: Floats, point: Floats) -> tuple[Floats, Floats]:
    along = np.diff(line, axis=0)
    size = (along * along).sum(axis=1) + 1e-12
    share = np.clip(((point - line[:-1]) * along).sum(axis=1) / size, 0, 1)
    nearest = line[:-1] + share[:, None] * along
    facet = np.linalg.norm(nearest - point, axis=1).argmin()
    return nearest[facet], along[facet, ::-1] * (-1, 1) / np.sqrt(size[facet])
