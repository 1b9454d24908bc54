"""The center line: a spline sampled by true distance, before it has a side or an up."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, repeat
from struct import pack
from typing import NamedTuple

import numpy as np

from ...common.arrays import Bools, Floats, Ints, clamped, norm, ragged
from ...common.memo import Hashes, Memo, combined, row_bytes
from . import bezier, monotone
from .channels import Channel, ChannelTable, SplitTable
from .spline import Spline

ROW_SPACING = 0.999  # m at most; under 1 m even after rounding for export
ROW_TURN = 0.1  # rad per row, on average over a segment
AT_ONCE = 6000  # rows, roughly, to work out together; more would not fit the processor's cache
FEW_POINTS = 16  # up to which it pays to rule out segments before searching their rows


class CenterRows(ChannelTable):
    tilt = Channel()  # rad
    radius = Channel()


class SampledSegment(NamedTuple):
    """The rows from one of a spline's points to the next, with the figures that each edit reads.

    The figures are bytes, which join into an array several times faster than numbers do.
    """

    table: Floats
    key: bytes  # a 64-bit hash of its source, good for this run only
    first_row: bytes
    steepest: bytes  # the sine of its greatest slope

    @classmethod
    def of(cls, table: Floats, source: bytes) -> "SampledSegment":
        """The segment with these rows. `source` is all that they were made from."""
        steepest = np.abs(CenterRows(table).forward[:, 2]).max()
        return cls(table, pack("q", hash(source)), table[0].tobytes(), pack("d", steepest))


@dataclass(frozen=True, eq=False)
class Center(CenterRows):
    """A whole line, kept segment by segment. Reading a channel joins them; its methods do not.

    If it is closed, its last row repeats its first.
    """

    segments: Sequence[SampledSegment]  # in the order of the rows
    closed: bool
    joints: Ints  # the row of each of the spline's points, and the last row
    parameters: Floats  # at the start and end of each segment
    control_count: int
    backward: bool = False  # the rows run against the curve
    uneven: frozenset[int] = frozenset()  # segments whose steps differ, as rows were moved
    # For As the Curve: gives rows' roll (rad) from the level frame, in the curve's own direction.
    shown_roll: Callable[[Ints], Floats] | None = None

    def __len__(self) -> int:
        return self.spans + 1

    @cached_property
    def table(self) -> Floats:  # type: ignore[override]
        return self._split.excerpt(0, self.spans)

    @cached_property
    def spans(self) -> int:
        return int(self.joints[-1])

    @property
    def length(self) -> float:
        return float(self._ruler.meters[-1])

    @cached_property
    def joint_rows(self) -> Ints:
        """The rows at which segments meet, in rising order even if the line runs backward."""
        return self.spans - self.joints[::-1] if self.backward else self.joints

    @cached_property
    def at_joints(self) -> CenterRows:
        """The rows at which segments meet, with both ends."""
        rows = [segment.first_row for segment in self.segments]
        rows.append(rows[0] if self.closed else self.segments[-1].table[-1].tobytes())
        return CenterRows(np.frombuffer(b"".join(rows)).reshape(len(rows), -1))

    @property
    def steepest(self) -> Floats:
        """The sine of each segment's greatest slope."""
        return np.frombuffer(b"".join([segment.steepest for segment in self.segments]))

    @cached_property
    def _keys(self) -> Hashes:
        return np.frombuffer(b"".join([segment.key for segment in self.segments]), np.uint64)

    @cached_property
    def _split(self) -> SplitTable:
        segments = self.segments
        return SplitTable(lambda number: segments[number].table, self.joint_rows, self.closed)

    @cached_property
    def _ruler(self) -> "_Ruler":
        rows, steps = self.joint_rows, self.at_joints.step
        if self.uneven:
            counts, uneven = np.ones(len(steps), np.int64), list(self.uneven)
            counts[uneven] = np.diff(rows)[uneven]
            segment, index = ragged(counts)
            rows, steps = np.append(rows[segment] + index, self.spans), steps[segment]
            for number in uneven:
                steps[segment == number] = CenterRows(self.segments[number].table).step
        lengths = np.zeros((2, len(rows)))
        lengths[:, 1:] = np.array([steps, np.floor(steps * 1000) + 1]) * (rows[1:] - rows[:-1])
        return _Ruler(rows.astype(np.float64), *lengths.cumsum(axis=1))

    def excerpt(self, start: int, stop: int) -> CenterRows:
        """A copy of these rows, inclusive; round the seam if need be."""
        return CenterRows(self._split.excerpt(start, stop))

    def taken(self, rows: Ints) -> CenterRows:
        return CenterRows(self._split.taken(rows))

    def keys(self, starts: Ints, stops: Ints) -> Hashes:
        """A hash of each range of rows, inclusive, which depends only on the segments in it."""
        laps, rows = self._laps(np.array([starts, stops]))
        first, last = self.joint_rows[:-1].searchsorted(rows, "right") - 1
        sums = self._keys.cumsum()
        total = sums[last] - sums[first] + (laps[1] - laps[0]).view(np.uint64) * sums[-1]
        return combined(total, self._keys[first], rows[0] - self.joint_rows[first], stops - starts)

    def key(self, start: int, stop: int) -> int:
        return int(self.keys(np.array([start]), np.array([stop]))[0])

    def rows_in(self, other: "Center") -> Ints:
        """Each row's number in another line that has the same segment, or a negative number if
        that has none. A closed line's last row is left out."""
        firsts = dict(zip(other._keys.tolist(), other.joint_rows.tolist(), strict=False))
        starts = np.array(list(map(firsts.get, self._keys.tolist(), repeat(-len(self)))))
        counts = np.diff(self.joint_rows)
        counts[-1] += not self.closed
        return (starts - self.joint_rows[:-1]).repeat(counts) + np.arange(counts.sum())

    def nearest_rows(self, points: Floats) -> Ints:
        if len(points) > FEW_POINTS:
            return super().nearest_rows(points)
        joints = self.joint_rows
        apart = norm(self.at_joints.position - points[:, None])
        # No row of a segment is nearer than this, given how far its ends are and how long it is.
        least = (apart[:, :-1] + apart[:, 1:] - np.diff(self.distances(joints))) / 2
        near = np.flatnonzero((least < apart.min(axis=1, keepdims=True) + 1).any(axis=0))
        ranges = list(zip(joints[near].tolist(), joints[near + 1].tolist(), strict=True))
        rows = np.concatenate([self.indices(*own) for own in ranges])
        return rows[CenterRows.joined([self.excerpt(*own) for own in ranges]).nearest_rows(points)]

    def distances(self, stations: Floats | Ints) -> Floats:
        return np.interp(stations, self._ruler.rows, self._ruler.meters)

    def stations_at(self, distances: Floats) -> Floats:
        return np.interp(distances, self._ruler.meters, self._ruler.rows)

    def millimeters(self, rows: Ints) -> Ints:
        """The distance to each row, with every step rounded up to a millimeter. Unlike meters, the
        difference between two rows is then exactly the same after an edit elsewhere."""
        return np.interp(rows, self._ruler.rows, self._ruler.millimeters).astype(np.int64)

    def rows_at(self, millimeters: Ints, behind: Bools | bool = False) -> Ints:
        """The first row at or past each distance. With `behind`, the last at or before it."""
        stations = np.interp(millimeters, self._ruler.millimeters, self._ruler.rows)
        return (stations + np.where(behind, 1e-6, 1 - 1e-6)).astype(np.int64)

    def rows_from(self, rows: Ints, meters: Floats | float) -> Ints:
        """The nearest rows that are at least so many meters ahead of these, or behind if that is
        negative. They stop at an open line's ends, and may pass a closed line's."""
        laps, rows = self._laps(rows)
        wanted = self.millimeters(rows) + np.rint(meters * 1000).astype(np.int64)
        if self.closed:
            more, wanted = np.divmod(wanted, int(self._ruler.millimeters[-1]))
            laps = laps + more
        return self.rows_at(wanted, behind=meters < 0) + laps * self.spans

    def row_from(self, row: int, meters: float) -> int:
        return int(self.rows_from(np.array(row), meters))

    def widened(self, start: int, stop: int, behind: float, ahead: float) -> tuple[int, int]:
        """The first and last row of a range that reaches so many meters further each way."""
        first, last = self.rows_from(np.array([start, stop]), np.array([-behind, ahead])).tolist()
        return first, last

    def _laps(self, rows: Ints) -> tuple[Ints, Ints]:
        return np.divmod(rows, self.spans) if self.closed else (0 * rows, rows)

    def indices(self, start: int, stop: int) -> Ints:
        """Rows from `start` to `stop` inclusive, round the seam if need be."""
        rows = np.arange(start, stop + 1)
        return rows % self.spans if self.closed else rows

    def spans_in(self, stretches: Iterable[tuple[int, int]]) -> Bools:
        """Flags the spans between each pair of rows, which may lie past the line's ends."""
        flags = np.full(self.spans, False)
        for start, stop in stretches:
            flags.put(np.arange(start, stop), True, mode="wrap" if self.closed else "clip")
        return flags

    @property
    def control_stations(self) -> Floats:
        """The station of each of the spline's control points."""
        return self.stations(np.arange(float(self.control_count)))

    def stations(self, parameters: Floats) -> Floats:
        """The station at each of these parameters of the spline."""
        if not len(parameters):
            return parameters
        starts, ends = self.parameters.T
        if self.closed:
            parameters = (parameters - starts[0]) % self.control_count + starts[0]
        segment = np.maximum(starts.searchsorted(parameters, "right") - 1, 0)
        share = clamped((parameters - starts[segment]) / (ends - starts)[segment], 0, 1)
        stations = self.joints[segment] + share * np.diff(self.joints)[segment]
        return self.spans - stations if self.backward else stations

    def parameters_at(self, stations: Floats) -> Floats:
        stations = self.spans - stations if self.backward else stations
        segment = self.joints[1:-1].searchsorted(stations, "right")
        first = self.joints[segment]
        share = (stations - first) / (self.joints[segment + 1] - first)
        starts, ends = self.parameters.take(segment, axis=0).T
        found = starts + share * (ends - starts)
        return found % self.control_count if self.closed else found

    def reversed(self, memo: Memo) -> "Center":
        """A copy of an open line that runs from its other end."""

        def turn(missing: Ints) -> list[SampledSegment]:
            turned = []
            for start, stop in self.joint_rows[missing[:, None] + (0, 1)].tolist():
                rows = CenterRows(self.excerpt(start, stop).table[::-1])
                rows.forward[:] *= -1
                rows.tilt[:] *= -1
                rows.step[0] = rows.channel("step")[-1]
                turned.append(SampledSegment.of(rows.table, rows.table.tobytes()))
            return turned

        keys = self.keys(self.joint_rows[:-1], self.joint_rows[1:]).tolist()
        segments = memo.many([("reversed", key) for key in keys], turn)
        return replace(self, segments=segments[::-1], backward=not self.backward)

    def with_rows(self, index: Ints, rows: CenterRows) -> "Center":
        """A copy of an open line, with the rows at `index` replaced."""
        segments = list(self.segments)
        numbers, within = self._split.locate(index)
        changed = set(numbers.tolist())
        for number in changed:
            own, table = numbers == number, segments[number].table.copy(order="F")
            table[within[own]] = rows.table[own]
            segments[number] = SampledSegment.of(table, table.tobytes())
        return replace(self, segments=segments, uneven=self.uneven | changed)


class _Ruler(NamedTuple):
    """The distance to each row at which the step may change. Between those it is linear."""

    rows: Floats
    meters: Floats
    millimeters: Floats


def segment_sizes(segments: Floats, memo: Memo) -> Floats:
    """The length and the total turning of each Bezier segment."""

    def measure(missing: Ints) -> list[bytes]:
        arcs = bezier.ArcLengths(segments[missing])
        return row_bytes(np.array([arcs.lengths, arcs.turning]).T)

    return np.frombuffer(b"".join(memo.many(row_bytes(segments), measure))).reshape(-1, 2)


def sample(spline: Spline, memo: Memo, spacing: float = ROW_SPACING) -> Center:
    """A spline's center line. Rows are spaced within each segment, so an edit leaves those of
    other segments exactly as they were."""
    segments = spline.segments
    lengths, turning = segment_sizes(segments, memo).T
    counts = np.ceil(np.maximum(lengths / spacing, turning / ROW_TURN)).astype(np.int64)
    tilt, radius = (
        monotone.cubics(spline.tilt, lengths, angular=True),
        monotone.cubics(spline.radius, lengths),
    )
    columns = segments.reshape(-1, 12), tilt, radius, counts[:, None]
    inputs = row_bytes(np.concatenate(columns, axis=1))

    def rows_of(missing: Ints) -> list[SampledSegment]:
        sizes = counts[missing] + 1
        own, index = ragged(sizes)
        segment = missing[own]
        fraction = index / counts[segment]
        t = bezier.ArcLengths(segments[missing]).parameter(own, fraction * lengths[segment])
        t[fraction == 1] = 1.0
        control = segments.T.take(segment, axis=2).T
        rows = CenterRows.zeros(len(own))
        rows.position[:], rows.forward[:] = bezier.point(control, t), bezier.tangent(control, t)
        rows.channel("step")[:] = (lengths / counts)[segment]
        rows.tilt[:] = monotone.evaluate(tilt.take(segment, axis=0), fraction)
        rows.radius[:] = monotone.evaluate(radius.take(segment, axis=0), fraction)
        ends = sizes.cumsum().tolist()
        return [
            SampledSegment.of(rows.table[start:stop], inputs[number])
            for number, (start, stop) in zip(missing.tolist(), pairwise([0, *ends]), strict=True)
        ]

    def in_groups(missing: Ints) -> list[SampledSegment]:
        groups = counts[missing].cumsum() // AT_ONCE
        return [s for n in dict.fromkeys(groups.tolist()) for s in rows_of(missing[groups == n])]

    sampled = memo.many(inputs, in_groups)
    joints = np.concatenate([[0], counts.cumsum()])
    return Center(sampled, spline.closed, joints, spline.segment_parameters, spline.control_count)
