"""The smooth surface that the car rides: the ribbons themselves, not their triangles."""

from collections import defaultdict
from functools import cached_property
from math import floor, sqrt
from typing import NamedTuple

import numpy as np

from ..track.build import Track
from ..track.frames import twist
from ..track.ribbon import Ribbon
from .body import Pose
from .vec import Vec

FIELD_HEIGHT = 5.0  # m above the deck to which the road holds a car
MAX_WALK = 64  # rows that one query may move from its hint
INDEX_STRIDE = 8  # rows between entries of the spatial index


class Place(NamedTuple):
    """Where a point is in relation to the road."""

    path: "Path"
    row: int
    distance: float  # m along the path; beyond its ends, outside 0 to its length
    lateral: float  # m right of the centre line
    height: float  # m above the deck
    normal: Vec
    wall_gap: float  # m to the nearer edge; negative beyond it
    wall_normal: Vec
    wall_height: float

    @property
    def on_road(self) -> bool:
        within_ends = self.path.closed or 0 <= self.distance <= self.path.length
        return within_ends and self.wall_gap >= 0 and -1.0 < self.height < FIELD_HEIGHT


class Path:
    def __init__(self, ribbon: Ribbon, wall_height: float) -> None:
        self.ribbon = ribbon
        self.closed = ribbon.closed
        self.length = ribbon.length
        self._wall_height = wall_height
        axes = [ribbon.position, ribbon.forward, ribbon.binormal, ribbon.up]
        self.frames: list[list[float]] = np.hstack(axes).tolist()
        self._spans: list[list[float]] = np.column_stack(
            [
                ribbon.distance[:-1],
                ribbon.step,
                ribbon.reach[:-1],
                np.diff(ribbon.reach, axis=0),
                twist(ribbon.forward, ribbon.up),
            ]
        ).tolist()

    def pose(self, distance: float) -> Pose:
        """On the centre line."""
        rows = self.ribbon.at(self.ribbon.stations(np.array([distance])))
        return Pose(*(tuple(axis[0].tolist()) for axis in (rows.position, rows.forward, rows.up)))

    def row_at(self, distance: float) -> int:
        return min(int(self.ribbon.distance.searchsorted(distance)), len(self._spans) - 1)

    def locate(self, point: Vec, row: int) -> Place:
        """Walks from a nearby row, so a car stays with its own stretch at a crossing."""
        x, y, z = point
        frames, count = self.frames, len(self._spans)
        direction = 0
        for _ in range(MAX_WALK):
            px, py, pz, fx, fy, fz, bx, by, bz, ux, uy, uz = frames[row]
            qx, qy, qz, gx, gy, gz, cx, cy, cz, vx, vy, vz = frames[row + 1]
            px, py, pz, qx, qy, qz = x - px, y - py, z - pz, x - qx, y - qy, z - qz
            past, short = px * fx + py * fy + pz * fz, -(qx * gx + qy * gy + qz * gz)
            if past < 0 and direction <= 0 and (row or self.closed):
                direction = -1
            elif short < 0 and direction >= 0 and (row + 1 < count or self.closed):
                direction = 1
            else:
                break
            row = (row + direction) % count
        start, step, left, right, left_change, right_change, roll = self._spans[row]
        run = max(past + short, 1e-3)  # m from row to row, this far off the centre line
        share = past / run
        far = 0.0 if share < 0 else 1.0 if share > 1 else share
        near = 1 - far
        lateral = near * (px * bx + py * by + pz * bz) + far * (qx * cx + qy * cy + qz * cz)
        height = near * (px * ux + py * uy + pz * uz) + far * (qx * vx + qy * vy + qz * vz)
        fx, fy, fz = near * fx + far * gx, near * fy + far * gy, near * fz + far * gz

        slope = lateral * roll / run  # a rolling deck is a ramp, away from its centre line
        nx = near * ux + far * vx + slope * fx
        ny = near * uy + far * vy + slope * fy
        nz = near * uz + far * vz + slope * fz
        size = sqrt(nx * nx + ny * ny + nz * nz) or 1.0
        normal = (nx / size, ny / size, nz / size)

        left_gap, right_gap = (
            left + far * left_change + lateral,
            right + far * right_change - lateral,
        )
        if left_gap < right_gap:
            gap, side, flare = left_gap, 1.0, left_change / run
        else:
            gap, side, flare = right_gap, -1.0, right_change / run
        size = sqrt(1 + flare * flare)
        side, flare = side / size, flare / size
        wall_normal = (
            side * (near * bx + far * cx) + flare * fx,
            side * (near * by + far * cy) + flare * fy,
            side * (near * bz + far * cz) + flare * fz,
        )
        distance = start + share * step
        return Place(
            self, row, distance, lateral, height, normal, gap / size, wall_normal, self._wall_height
        )


class Road:
    def __init__(self, track: Track) -> None:
        self.paths = [Path(ribbon, track.settings.wall_height) for ribbon in track.paths]
        self.main = self.paths[0]
        widest = max(float(ribbon.reach.max()) for ribbon in track.paths)
        self._cell = 2 * (widest + FIELD_HEIGHT + INDEX_STRIDE)  # m

    def follow(self, point: Vec, last: Place | None) -> Place | None:
        """The road under a car that was last at `last`, or was flying."""
        if last:
            place = last.path.locate(point, last.row)
            if place.on_road:
                return place
        x, y, z = (floor(value / self._cell) for value in point)
        nearby = (path.locate(point, row) for path, row in self._index.get((x, y, z), ()))
        below = (place for place in nearby if place.on_road and place.height > 0)
        return min(below, key=lambda place: place.height, default=None)

    @cached_property
    def _index(self) -> dict[tuple[int, int, int], list[tuple[Path, int]]]:
        """For each cell of space, rows from which to look for a point in it."""
        index = defaultdict(list)
        for path in self.paths:
            scaled = path.ribbon.position[:-1:INDEX_STRIDE] / self._cell
            for entry, (x, y, z) in enumerate(np.floor(scaled - 0.5).astype(int).tolist()):
                for corner in np.ndindex(2, 2, 2):
                    cell = (x + corner[0], y + corner[1], z + corner[2])
                    index[cell].append((path, entry * INDEX_STRIDE))
        return index
