"""Rows of a road: its channels, and how to read between rows."""

from functools import cached_property

import numpy as np

from ...common.arrays import Floats, Ints, clamped, cross, dot, unit
from ..curve.channels import Channel, ChannelTable
from ..profile.surface import ProfileRows


class Rows(ProfileRows):
    """Places on a road. To add a channel, add a line here; it is zero until something sets it."""

    up = Channel(3)
    bend = Channel(per_span=True)  # rad to the right
    pitch = Channel(per_span=True)  # rad toward its own up: positive in a loop, negative on a crest
    twist = Channel(per_span=True)  # rad of roll
    roll = Channel()  # rad from the level frame, before smoothing and tilt
    tolerance = Channel()  # m that triangles may stray from the true surface
    junction = Channel()  # 1 where the road is shared: at a fork, a merge or a crossing
    hoop = Channel()  # 1 where a cage has a hoop

    @cached_property
    def binormal(self) -> Floats:
        """The unit vectors to the driver's right."""
        return cross(self.forward, self.up)

    @cached_property
    def distance(self) -> Floats:
        """Meters from the first row."""
        return np.concatenate([[0.0], np.cumsum(self.step)])

    @cached_property
    def _numbers(self) -> Floats:
        return np.arange(float(len(self)))

    def stations(self, distances: Floats) -> Floats:
        return np.interp(distances, self.distance, self._numbers)

    def distances(self, stations: Floats) -> Floats:
        return np.interp(stations, self._numbers, self.distance)

    def taken(self, rows: Ints) -> "Rows":
        return Rows(self.table.T.take(rows, axis=1).T)

    def sliced(self, start: int, stop: int) -> "Rows":
        """A view of these rows, inclusive."""
        return Rows(self.table[start : stop + 1])

    def at(self, stations: Floats) -> "Rows":
        """The road at these stations. Between rows, position is a cubic and the rest is linear."""
        rows = Rows(_between(*self._around(stations), self.column_count).table)
        rows.up[:] = unit(rows.up - rows.forward * dot(rows.up, rows.forward)[:, None])
        return rows

    def _around(self, stations: Floats) -> tuple["Rows", "Rows", Floats]:
        """The rows before and after each station, and its share of the way between them."""
        row = np.minimum(stations.astype(np.int64), len(self) - 2)
        return self.taken(row), self.taken(row + 1), stations - row

    def place(self, section: Floats) -> Floats:
        """Track-space points from (rows, points, 2) meters to the right and up."""
        x, y = section.T
        points = x * self.binormal.T[:, None]
        points += self.position.T[:, None]
        points += y * self.up.T[:, None]
        return points.T

    def project(self, points: Floats) -> tuple[Floats, "Rows", Floats]:
        """For each point: its station, the road there, and meters right, up and ahead of that."""
        stations = self.nearest_rows(points).astype(np.float64)
        for _ in range(3):
            before, after, share = self._around(stations)
            line = _between(before, after, share, ChannelTable.column_count)
            offset, step = points - line.position, before.channel("step")
            run = np.maximum(step - dot(offset, after.forward - before.forward), step / 4)
            stations = clamped(stations + dot(offset, line.forward) / run, 0, len(self) - 1)
        rows = self.at(stations)
        offset = points - rows.position
        local = [dot(offset, axis) for axis in (rows.binormal, rows.up, rows.forward)]
        return stations, rows, np.array(local).T


def _between(before: Rows, after: Rows, share: Floats, columns: int) -> ChannelTable:
    """The first so many columns, at a share of the way from some rows to the ones after them."""
    x, start = share[:, None], before.table[:, :columns]
    y = 1 - x
    line = ChannelTable(after.table[:, :columns] - start)
    position, forward = line.position, line.forward
    step = before.channel("step")[:, None]
    lead, trail = before.forward * step - position, after.forward * step - position
    line.table *= x
    line.table += start  # what is the same in both rows stays exactly that
    position += x * y * (y * lead - x * trail)
    forward[:] = unit(forward)
    return line
