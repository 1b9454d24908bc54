"""Places on and beside the road, for the things that stand there."""

from collections.abc import Sequence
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
    return frames_at(track, [spot], [on_surface])[0]


def frames_at(
    track: Track, spots: Sequence[Spot], on_surface: Sequence[bool]
) -> list[Frame | None]:
    """None where a spot's road is gone. `on_surface` drops one onto the deck, of whatever shape."""
    found: list[Frame | None] = [None] * len(spots)
    for path in track.paths:
        own = [number for number, spot in enumerate(spots) if spot.spline == path.spline]
        if not own:
            continue
        values = np.array([spots[number] for number in own])
        stations, offsets = path.centre.stations(values[:, 1]), values[:, 2:]
        rows, normals = path.at(stations), np.tile((0.0, 1.0), (len(own), 1))
        looks = path.look_index.take(stations.astype(np.int64), mode="clip")
        for row, number in enumerate(own):
            if on_surface[number] and looks[row] != GAP:
                _, first, second = surface_lines(path.looks[looks[row]])
                line = first + rows.blend[row] * (second - first)
                line[:, 0] *= np.where(line[:, 0] < 0, *rows.reach[row])
                line[:, 1] *= rows.width[row] / 2
                offsets[row], normals[row] = _onto_line(line, offsets[row])
        position, distance = rows.place(offsets[:, None])[:, 0], path.distances(stations).tolist()
        up, width = normals[:, :1] * rows.binormal + normals[:, 1:] * rows.up, rows.width.tolist()
        for number, *frame in zip(own, distance, position, rows.forward, up, width, strict=True):
            found[number] = Frame(path, *frame)
    return found


def _onto_line(line: Floats, point: Floats) -> tuple[Floats, Floats]:
    along = np.diff(line, axis=0)
    size = (along * along).sum(axis=1) + 1e-12
    share = np.clip(((point - line[:-1]) * along).sum(axis=1) / size, 0, 1)
    nearest = line[:-1] + share[:, None] * along
    facet = np.linalg.norm(nearest - point, axis=1).argmin()
    return nearest[facet], along[facet, ::-1] * (-1, 1) / np.sqrt(size[facet])
