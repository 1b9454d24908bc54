"""All of a track's paths as one surface."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import product
from math import floor

import numpy as np

from ...track.build import Track
from ..base.vec import Vec
from .path import FIELD_HEIGHT, Contact, Path

INDEX_STRIDE = 8  # rows between entries of the spatial index
SAME_DECK = 1.0  # m between two roads' surfaces, within which a junction joins them
CUBE = tuple(product((0, 1), repeat=3))


class Road:
    def __init__(self, track: Track) -> None:
        self.paths = [Path(ribbon, number) for number, ribbon in enumerate(track.paths)]
        self.main = self.paths[0]
        widest = max(float(ribbon.width.max()) for ribbon in track.paths)
        self._cell = 2 * (widest + FIELD_HEIGHT + INDEX_STRIDE)  # m; a tube is a width high
        # For each branch: where it starts on the main line, and what a metre of it is worth there.
        self._on_main = {0: (0.0, 1.0)}
        for branch in track.branches:
            path = self.paths[branch.path]
            ends = []
            for junction in (branch.fork, branch.merge):
                parent = self.paths[junction.parent]
                _link(path, np.arange(*junction.rows), parent, junction.parent_rows)
                start, rate = self._on_main[junction.parent]
                ends.append(start + rate * junction.distance)
            gain = (ends[1] - ends[0]) % self.main.length if self.main.closed else ends[1] - ends[0]
            self._on_main[branch.path] = (ends[0], gain / path.length)

    def main_distance(self, place: Contact) -> float | None:
        """How far round the main line this counts as. None on a road that joins nothing."""
        on_main = self._on_main.get(place.path.number)
        return on_main[0] + on_main[1] * place.distance if on_main else None

    def locate(self, point: Vec, near: Contact) -> Contact:
        """In a junction the decks are one: a wall is there only where both roads end."""
        place = near.path.locate(point, near.row, near.across)
        if place.row not in near.path.beside:
            return place
        for path, row in near.path.beside[place.row]:
            other = path.locate(point, row)
            if other.solid and abs(other.height - place.height) < SAME_DECK:
                rooms = (other.wall_gap, place.wall_gap if place.solid else -1e9)
                roomier = other if rooms[0] > rooms[1] else place
                parent = other if path.number < place.path.number else place
                place = parent if parent.wall_gap >= 0 else roomier
                place.wall_gap, place.wall_normal = roomier.wall_gap, roomier.wall_normal
                place.wall_height = roomier.wall_height
        return place

    def find(self, point: Vec) -> Contact | None:
        """The road that holds something that was flying."""
        place = self.below(point)
        return place if place and place.on_road else None

    def below(self, point: Vec) -> Contact | None:
        """The nearest road under a point, which is found up to the top of its walls at least."""
        below = (place for place in self.around(point) if place.is_inside)
        return min(below, key=lambda place: place.height, default=None)

    def around(self, point: Vec) -> Iterator[Contact]:
        """Where a point is in relation to each stretch near it; some come more than once."""
        (x, y, z), cell = point, self._cell
        entries = self._index.get((floor(x / cell), floor(y / cell), floor(z / cell)), ())
        for path, row, (px, py, pz, fx, fy, fz) in entries:
            if abs((x - px) * fx + (y - py) * fy + (z - pz) * fz) < INDEX_STRIDE:
                yield path.locate(point, row)

    @cached_property
    def _index(self) -> dict[tuple[int, int, int], list[tuple[Path, int, list[float]]]]:
        """For each cell of space, rows from which to look for a point in it."""
        index = defaultdict(list)
        for path in self.paths:
            rows = np.append(np.arange(0, path.spans, INDEX_STRIDE), path.spans - 1)
            ribbon = path.ribbon
            heights = np.arange(0.0, max(float(ribbon.walls.max()), 1.0), FIELD_HEIGHT)[:, None]
            points = ribbon.position[rows, None] + heights * ribbon.up[rows, None]
            cells = np.floor(points / self._cell - 0.5).astype(int)
            for row, stack in zip(rows.tolist(), cells.tolist(), strict=True):
                for cell in {(x + i, y + j, z + k) for x, y, z in stack for i, j, k in CUBE}:
                    index[cell].append((path, row, path.frames[row][:6]))
        return index


def _link(branch: Path, rows: np.ndarray, parent: Path, parent_range: tuple[int, int]) -> None:
    parent_rows = parent.ribbon.centre.indices(parent_range[0], parent_range[1] - 1)
    offsets = branch.ribbon.position[rows, None] - parent.ribbon.position[parent_rows]
    apart = (offsets * offsets).sum(axis=2)
    for row, other in zip(rows.tolist(), parent_rows[apart.argmin(axis=1)].tolist(), strict=True):
        branch.beside.setdefault(row, []).append((parent, other))
    for row, other in zip(parent_rows.tolist(), rows[apart.argmin(axis=0)].tolist(), strict=True):
        parent.beside.setdefault(row, []).append((branch, other))
