"""The centre line: a spline sampled by true distance, before it has a side or an up."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from ...common.arrays import Floats, Ints, ragged
from ...common.memo import Memo, row_bytes
from ..ribbon.rows import FORWARD, POSITION, STEP
from . import bezier, monotone
from .spline import Spline

ROW_SPACING = 0.999  # m at most; under 1 m even after rounding for export
ROW_TURN = 0.1  # rad per row, on average over a segment

TILT, RADIUS = 7, 8


@dataclass(frozen=True, eq=False)
class Centre:
    """If it is closed, its last row repeats its first."""

    table: Floats  # position, forward, step, tilt and radius; a column is contiguous
    closed: bool
    joints: Ints  # the row of each of the spline's points, and the last row
    parameters: Floats  # at the start and end of each segment
    control_count: int
    backward: bool = False  # the rows run against the curve

    @property
    def spans(self) -> int:
        return len(self.table) - 1

    @property
    def length(self) -> float:
        return float(self.table[:-1, STEP].sum())

    @property
    def position(self) -> Floats:
        return self.table[:, POSITION]

    @property
    def forward(self) -> Floats:
        return self.table[:, FORWARD]

    @property
    def step(self) -> Floats:
        """Metres, per span."""
        return self.table[:-1, STEP]

    @property
    def tilt(self) -> Floats:
        return self.table[:, TILT]

    @property
    def radius(self) -> Floats:
        return self.table[:, RADIUS]

    @cached_property
    def millimetres(self) -> Ints:
        """Distance to each row. Whole numbers add up the same wherever the count starts."""
        along = np.zeros(len(self.table), dtype=np.int64)
        along[1:] = self.table[:-1, STEP] * 1000
        along[1:] += 1
        return along.cumsum(out=along)

    @property
    def joint_rows(self) -> Ints:
        return self.spans - self.joints[::-1] if self.backward else self.joints

    def rows_from(self, rows: Ints, metres: float) -> Ints:
        """The rows at least so far ahead or behind. On a closed line they may pass its ends."""
        along = self.millimetres
        laps, rows = np.divmod(rows, self.spans) if self.closed else (0 * rows, rows)
        wanted = along[rows] + round(metres * 1000)
        if self.closed:
            more, wanted = np.divmod(wanted, along[-1])
            laps = laps + more
        found = (
            along.searchsorted(wanted) if metres >= 0 else along.searchsorted(wanted, "right") - 1
        )
        return np.minimum(np.maximum(found, 0), self.spans) + laps * self.spans

    def indices(self, start: int, stop: int) -> Ints:
        """Rows from `start` to `stop` inclusive, round the seam if need be."""
        rows = np.arange(start, stop + 1)
        return rows % self.spans if self.closed else rows

    def stations(self, parameters: Floats) -> Floats:
        if not len(parameters):
            return parameters
        starts, ends = self.parameters.T
        if self.closed:
            parameters = (parameters - starts[0]) % self.control_count + starts[0]
        segment = np.maximum(starts.searchsorted(parameters, "right") - 1, 0)
        share = np.clip((parameters - starts[segment]) / (ends - starts)[segment], 0, 1)
        stations = self.joints[segment] + share * np.diff(self.joints)[segment]
        return self.spans - stations if self.backward else stations

    def parameters_at(self, stations: Floats) -> Floats:
        stations = self.spans - stations if self.backward else stations
        segment = np.clip(self.joints.searchsorted(stations, "right") - 1, 0, len(self.joints) - 2)
        share = (stations - self.joints[segment]) / np.diff(self.joints)[segment]
        starts, ends = self.parameters[segment].T
        found = starts + share * (ends - starts)
        return found % self.control_count if self.closed else found

    def reversed(self) -> "Centre":
        table = self.table[::-1].copy(order="F")
        table[:, FORWARD] *= -1
        table[:, TILT] *= -1
        table[:, STEP] = np.roll(table[:, STEP], -1)
        return replace(self, table=table, backward=not self.backward)


def segment_sizes(segments: Floats, memo: Memo) -> Floats:
    """The length and the total turning of each."""

    def measure(missing: Ints) -> list[bytes]:
        arcs = bezier.ArcLengths(segments[missing])
        return row_bytes(np.array([arcs.lengths, arcs.turning]).T)

    return np.frombuffer(b"".join(memo.many(row_bytes(segments), measure))).reshape(-1, 2)


def sample(spline: Spline, memo: Memo, spacing: float = ROW_SPACING) -> Centre:
    """Rows are spaced within each segment, so an edit leaves distant rows bit for bit."""
    segments = spline.segments
    lengths, turning = segment_sizes(segments, memo).T
    counts = np.ceil(np.maximum(lengths / spacing, turning / ROW_TURN)).astype(np.int64)
    tilt, radius = (
        monotone.cubics(spline.tilt, lengths, angular=True),
        monotone.cubics(spline.radius, lengths),
    )

    def rows_of(missing: Ints) -> list[tuple[Floats, Floats]]:
        """Of each segment, and the one at its far end."""
        own, index = ragged(counts[missing] + 1)
        segment = missing[own]
        fraction = index / counts[segment]
        t = bezier.ArcLengths(segments[missing]).parameter(own, fraction * lengths[segment])
        t[fraction == 1] = 1.0
        control = segments.T.take(segment, axis=2).T
        rows = np.empty((len(own), 9), order="F")
        rows[:, POSITION], rows[:, FORWARD] = bezier.point(control, t), bezier.tangent(control, t)
        rows[:, STEP] = (lengths / counts)[segment]
        rows[:, TILT] = monotone.evaluate(tilt.take(segment, axis=0), fraction)
        rows[:, RADIUS] = monotone.evaluate(radius.take(segment, axis=0), fraction)
        ends = (counts[missing] + 1).cumsum().tolist()
        return [
            (rows[start : stop - 1], rows[stop - 1 : stop]) for start, stop in pairwise([0, *ends])
        ]

    inputs = np.column_stack([segments.reshape(-1, 12), tilt, radius, counts])
    blocks, ends = zip(*memo.many(row_bytes(inputs), rows_of), strict=True)
    joints = np.concatenate([[0], np.cumsum(counts)])
    table = np.empty((joints[-1] + 1, 9), order="F")
    np.concatenate([*blocks, blocks[0][:1] if spline.closed else ends[-1]], out=table)
    return Centre(table, spline.closed, joints, spline.segment_parameters, spline.control_count)
