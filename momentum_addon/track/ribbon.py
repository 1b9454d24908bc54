"""The ribbon: a path as a table by true distance. Everything else is derived from it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from . import bezier, frames, keys, trimming
from .arrays import Floats, Ints, cross, dot, ragged, unit
from .profile import WALL_THICKNESS
from .settings import MIN_WIDTH, TrackSettings
from .spline import Spline

ROW_SPACING = 0.999  # m at most; under 1 m even after rounding for export
ROW_TURN = 0.1  # rad per row, on average over a segment

POSITION, FORWARD, UP, REACH = slice(0, 3), slice(3, 6), slice(6, 9), slice(9, 11)
WIDTH, STEP = 11, 12


@dataclass(frozen=True, eq=False)
class Rows:
    """Consecutive places on a path. A *station* is a row number with a fraction."""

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
    def step(self) -> Floats:
        """Metres from each row to the next; one fewer than there are rows."""
        return self.table[:-1, STEP]

    @cached_property
    def distance(self) -> Floats:
        return np.concatenate([[0.0], np.cumsum(self.step)])

    def at(self, stations: Floats) -> "Rows":
        """Between rows, the centre line is a cubic and the rest is linear."""
        row = np.clip(stations.astype(np.int64), 0, len(self) - 2)
        x = (stations - row)[:, None]
        y = 1 - x
        a, b = self.table[row], self.table[row + 1]
        table = y * a + x * b
        chord, step = b[:, POSITION] - a[:, POSITION], a[:, STEP, None]
        lead, trail = a[:, FORWARD] * step - chord, b[:, FORWARD] * step - chord
        table[:, POSITION] += x * y * (y * lead - x * trail)
        forward = unit(table[:, FORWARD])
        up = table[:, UP]
        table[:, FORWARD] = forward
        table[:, UP] = unit(up - forward * dot(up, forward)[:, None])
        return Rows(table)

    def place(self, section: Floats) -> Floats:
        """Track-space points from (rows, points, 2) metres to the right and up."""
        return (
            self.position[:, None]
            + section[..., :1] * self.binormal[:, None]
            + section[..., 1:] * self.up[:, None]
        )


@dataclass(frozen=True, eq=False)
class Ribbon(Rows):
    """A whole path. If it is closed, its last row repeats its first."""

    closed: bool
    joints: Ints  # the row of each control point, and the last row

    @property
    def length(self) -> float:
        return float(self.distance[-1])

    def stations(self, distances: Floats) -> Floats:
        return np.interp(distances, self.distance, np.arange(len(self)))


def make_ribbon(spline: Spline, settings: TrackSettings) -> Ribbon:
    """Rows are spaced within each segment, so an edit leaves distant rows bit for bit."""
    segments = spline.segments
    arcs = bezier.ArcLengths(segments)
    lengths = arcs.lengths
    counts = np.ceil(np.maximum(lengths / ROW_SPACING, arcs.turning / ROW_TURN)).astype(np.int64)
    segment, index = ragged(counts)
    fraction = np.append(index / counts[segment], 0.0 if spline.closed else 1.0)
    segment = np.append(segment, 0 if spline.closed else len(segments) - 1)

    t = arcs.parameter(segment, fraction * lengths[segment])
    control = segments[segment]
    position, forward = bezier.point(control, t), bezier.tangent(control, t)
    step = (lengths / counts)[segment]
    tilt = keys.interpolate(spline.tilt, lengths, segment, fraction, angular=True)
    up = frames.up_vectors(forward, position[:, 2], step[:-1], tilt, spline.closed)
    radius = keys.interpolate(spline.radius, lengths, segment, fraction)
    width = np.maximum(settings.width * radius, MIN_WIDTH)
    reach = trimming.reach(
        position, cross(forward, up), step[:-1], width / 2, WALL_THICKNESS, spline.closed
    )
    table = np.column_stack([position, forward, up, reach, width, step])
    return Ribbon(table, spline.closed, np.concatenate([[0], np.cumsum(counts)]))
