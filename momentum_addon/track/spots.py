"""Places on and beside the road, for the things that stand there."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from .arrays import Floats, norm
from .build import Track
from .outline import Look
from .ribbon import GAP, Ribbon
from .shapes import line_of


class Spot(NamedTuple):
    spline: int
    parameter: float
    lateral: float = 0.0  # m right of the centre line
    height: float = 0.0  # m above it


class Frame(NamedTuple):
    path: Ribbon
    distance: float  # m along the path
    position: Floats
    forward: Floats
    up: Floats
    width: float


@lru_cache(maxsize=64)
def surface_lines(look: Look) -> tuple[Floats, Floats, Floats]:
    """Shared `across` values, and the points of both shapes there, in half-widths."""
    first, second = (line_of(shape) for shape in look)
    across = np.union1d(first.across.round(9), second.across.round(9))
    return across, first.at(across, first.points), second.at(across, second.points)


def spot_near(track: Track, point: Floats, main_only: bool = False) -> Spot:
    def on(path: Ribbon) -> tuple[float, Spot]:
        stations, _, ((lateral, height, ahead),) = path.project(point[None])
        parameter = float(path.centre.parameters_at(stations)[0])
        return float(norm(np.array([lateral, height, ahead]))), Spot(
            path.spline, parameter, lateral, height
        )

    return min(map(on, track.paths[:1] if main_only else track.paths))[1]


def frame_at(track: Track, spot: Spot, on_surface: bool = False) -> Frame | None:
    """None if the spot's road is gone. `on_surface` drops it onto the deck, of whatever shape."""
    path = track.path_of(spot.spline)
    if path is None:
        return None
    stations = path.centre.stations(np.array([spot.parameter]))
    rows = path.at(stations)
    offset, normal = np.array([spot.lateral, spot.height]), np.array([0.0, 1.0])
    index = path.look_index[min(int(stations[0]), len(path) - 2)]
    if on_surface and index != GAP:
        _, first, second = surface_lines(path.looks[index])
        line = first + rows.blend[0] * (second - first)
        line[:, 0] *= np.where(line[:, 0] < 0, *rows.reach[0])
        line[:, 1] *= rows.width[0] / 2
        offset, normal = _onto_line(line, offset)
    return Frame(
        path=path,
        distance=float(path.distances(stations)[0]),
        position=rows.place(offset[None, None])[0, 0],
        forward=rows.forward[0],
        up=normal[0] * rows.binormal[0] + normal[1] * rows.up[0],
        width=float(rows.width[0]),
    )


def _onto_line(line: Floats, point: Floats) -> tuple[Floats, Floats]:
    along = np.diff(line, axis=0)
    size = (along * along).sum(axis=1) + 1e-12
    share = np.clip(((point - line[:-1]) * along).sum(axis=1) / size, 0, 1)
    nearest = line[:-1] + share[:, None] * along
    facet = np.linalg.norm(nearest - point, axis=1).argmin()
    return nearest[facet], along[facet, ::-1] * (-1, 1) / np.sqrt(size[facet])
