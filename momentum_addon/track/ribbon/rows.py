"""Rows of a ribbon: the columns, and how to read between them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...common.arrays import Floats, Ints, cross, dot, unit

POSITION, FORWARD, STEP = slice(0, 3), slice(3, 6), 6
UP, BEND, PITCH, TWIST = slice(7, 10), 10, 11, 12
REACH, WIDTH, WALLS, OPENING = slice(13, 15), 15, slice(16, 18), slice(18, 20)
BLEND, TOLERANCE, JUNCTION, HOOP = 20, 21, 22, 23
COLUMNS = 24
SECTION = slice(REACH.start, BLEND + 1)  # all that shapes the cross-section


@dataclass(frozen=True, eq=False)
class Rows:
    """Consecutive places on a path. A *span* lies between two rows, and a *station* is a row
    number with a fraction."""

    table: Floats

    def __len__(self) -> int:
        return len(self.table)

    @property
    def position(self) -> Floats:
        return self.table[:, POSITION]

    @property
    def forward(self) -> Floats:
        return self.table[:, FORWARD]

    @property
    def up(self) -> Floats:
        return self.table[:, UP]

    @cached_property
    def binormal(self) -> Floats:
        """To the driver's right."""
        return cross(self.forward, self.up)

    @property
    def reach(self) -> Floats:
        """Metres of deck to the left and right: half the width, or less in a tight corner."""
        return self.table[:, REACH]

    @property
    def width(self) -> Floats:
        return self.table[:, WIDTH]

    @property
    def walls(self) -> Floats:
        """Heights on the left and right, before a branch opens them."""
        return self.table[:, WALLS]

    @property
    def opening(self) -> Floats:
        """1 where a branch has opened the left or right wall."""
        return self.table[:, OPENING]

    @property
    def blend(self) -> Floats:
        """From 0 to 1 along a change of shape."""
        return self.table[:, BLEND]

    @property
    def tolerance(self) -> Floats:
        """Metres that triangles may stray from the true surface."""
        return self.table[:, TOLERANCE]

    @property
    def junction(self) -> Floats:
        """1 where the road is shared with a branch or a parent."""
        return self.table[:, JUNCTION]

    @property
    def step(self) -> Floats:
        """Metres, per span."""
        return self.table[:-1, STEP]

    @property
    def bend(self) -> Floats:
        """Radians to the right, per span."""
        return self.table[:-1, BEND]

    @property
    def pitch(self) -> Floats:
        """Radians toward the road's own up, per span: positive in a loop, negative on a crest."""
        return self.table[:-1, PITCH]

    @property
    def twist(self) -> Floats:
        """Radians of roll, per span."""
        return self.table[:-1, TWIST]

    @cached_property
    def distance(self) -> Floats:
        return np.concatenate([[0.0], np.cumsum(self.step)])

    @cached_property
    def _numbers(self) -> Floats:
        return np.arange(float(len(self)))

    @property
    def section_terms(self) -> Floats:
        """What an outline's terms multiply."""
        terms = np.ones((len(self), 8), order="F")
        terms[:, :2], terms[:, 2] = self.reach, self.width / 2
        terms[:, 4:6], terms[:, 6:] = self.walls * (1 - self.opening), self.opening
        return terms

    def stations(self, distances: Floats) -> Floats:
        return np.interp(distances, self.distance, self._numbers)

    def distances(self, stations: Floats) -> Floats:
        return np.interp(stations, self._numbers, self.distance)

    def taken(self, rows: Ints) -> "Rows":
        return Rows(self.table.T.take(rows, axis=1).T)

    def at(self, stations: Floats) -> "Rows":
        """Between rows, the centre line is a cubic and the rest is linear."""
        row = np.minimum(stations.astype(np.int64), len(self) - 2)
        x = (stations - row)[:, None]
        y = 1 - x
        a, b = self.taken(row).table, self.taken(row + 1).table
        table = b - a
        chord, step = table[:, POSITION].copy(order="F"), a[:, STEP, None]
        table *= x
        table += a  # what is the same in both rows stays exactly that
        lead, trail = a[:, FORWARD] * step - chord, b[:, FORWARD] * step - chord
        table[:, POSITION] += x * y * (y * lead - x * trail)
        forward = unit(table[:, FORWARD])
        up = table[:, UP]
        table[:, FORWARD] = forward
        table[:, UP] = unit(up - forward * dot(up, forward)[:, None])
        return Rows(table)

    def place(self, section: Floats) -> Floats:
        """Track-space points from (rows, points, 2) metres to the right and up."""
        x, y = section.T
        return (self.position.T[:, None] + x * self.binormal.T[:, None] + y * self.up.T[:, None]).T

    def nearest_rows(self, points: Floats) -> Ints:
        position = self.position - points[0]
        size = dot(position, position)
        blocks = np.array_split(points - points[0], 1 + len(points) * len(self) // 4_000_000)
        return np.concatenate([(size - 2 * block @ position.T).argmin(axis=1) for block in blocks])

    def project(self, points: Floats) -> tuple[Floats, "Rows", Floats]:
        """For each point: its station, the road there, and metres right, up and ahead of that."""
        stations = self.nearest_rows(points).astype(np.float64)
        last = len(self) - 1
        for _ in range(3):
            rows = self.at(stations)
            offset = points - rows.position
            span = np.minimum(stations.astype(np.int64), last - 1)
            inward = dot(offset, self.forward[span + 1] - self.forward[span])
            run = np.maximum(self.step[span] - inward, self.step[span] / 4)
            stations = np.clip(stations + dot(offset, rows.forward) / run, 0, last)
        rows = self.at(stations)
        offset = points - rows.position
        local = [dot(offset, axis) for axis in (rows.binormal, rows.up, rows.forward)]
        return stations, rows, np.column_stack(local)
