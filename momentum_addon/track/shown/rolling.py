"""Lays Blender's frames on the rows of a center line, as their roll from the level frame."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...common.arrays import Bools, Floats, Ints, dot, ragged, rolled, runs, wrap_angle
from ...common.memo import Memo
from ..curve.bezier import ArcLengths
from ..curve.center import Center, CenterRows
from ..curve.framing import Framing, TwistMethod
from ..curve.spline import Spline
from ..ribbon.frames import carried, level_frame
from .twisting import ShownFrames, shown_frames

STEPS = 1024  # in a span. Such stations are exact, so a segment's are the same wherever it starts
# The columns of a table of frames.
STATION, FORWARD, UP, TURN = 0, slice(1, 4), slice(4, 7), 7
UNKNOWN = np.zeros(1)  # in place of the roll of a segment that is new


@dataclass(frozen=True, eq=False)
class ShownRoll:
    """The roll (rad) that gives a center line Blender's frame, once its own tilt is added."""

    segments: Sequence[Floats]  # each ends with the next one's first row
    keys: Sequence[bytes]  # of the center line's segments
    rules: Hashable
    flips: Floats  # the stations at which the frame turns over
    is_rough: bool  # whether distant road was left as it was before an edit

    @cached_property
    def rows(self) -> Floats:
        return np.concatenate([*(each[:-1] for each in self.segments), self.segments[-1][-1:]])


def stations_of(frames: ShownFrames, spline: Spline, center: Center) -> Floats:
    """Where each frame lies on the spline's center line."""
    start, end = spline.segment_parameters[frames.segment].T
    share = ArcLengths(spline.segments).shares(frames.segment, frames.t)
    return center.stations(start + share * (end - start))


def shown_roll(
    spline: Spline, center: Center, memo: Memo, before: ShownRoll | None = None
) -> ShownRoll:
    """Minimum twist carries an edit along the whole road. Given the roll from `before` the edit,
    only the road near it changes, which is quick enough for a drag but is not exact."""
    frames, framing = shown_frames(spline), spline.framing or Framing()
    stations = np.rint(stations_of(frames, spline, center) * STEPS) / STEPS
    table = _in_order(frames, stations, center)
    keys, rules = [segment.key for segment in center.segments], (framing.rules, center.closed)
    flips = (stations + _ahead(stations, center) / 2)[frames.flips]
    if before and before.rules == rules and framing.method is TwistMethod.MINIMUM:
        known = dict(zip(before.keys, before.segments, strict=True))
        changed = np.array([key not in known for key in keys])
        near = np.pad(changed, 1, "wrap" if center.closed else "constant")
        near = near[:-2] | changed | near[2:]
        if not near.all():
            old = [known.get(key, UNKNOWN) for key in keys]
            return ShownRoll(_spliced(old, near, table, center), keys, rules, flips, is_rough=True)
    return ShownRoll(_remembered(table, center, memo), keys, rules, flips, is_rough=False)


def _ahead(stations: Floats, center: Center) -> Floats:
    return (rolled(stations, -1) - stations) % center.spans


def _in_order(frames: ShownFrames, stations: Floats, center: Center) -> Floats:
    """A table of the frames by station. A closed line's goes on past both of its ends."""
    table = np.column_stack([stations, frames.forward, frames.up, np.rint(frames.turn)])
    if not center.closed:
        return table
    table = rolled(table, -int((stations - rolled(stations, 1)).argmin()))
    table = np.vstack([table[-1:], table, table[:1]])
    table[[0, -1], STATION] += -center.spans, center.spans
    return table


def _frame_before(table: Floats, stations: Ints) -> Ints:
    return (table[:, STATION].searchsorted(stations, "right") - 1).clip(0, len(table) - 2)


def _remembered(table: Floats, center: Center, memo: Memo) -> list[Floats]:
    """Each segment's roll, which is known by its rows and the frames on and beside it."""
    bounds = _frame_before(table, center.joints)
    counts = np.diff(bounds) + 2
    number, index = ragged(counts)
    own = table[bounds[number] + index]
    own[:, STATION] -= center.joints[number]
    data, ends = own.tobytes(), (counts.cumsum() * own.shape[1] * own.itemsize).tolist()
    keys = [
        ("shown", segment.key, data[start:stop])
        for segment, start, stop in zip(center.segments, [0, *ends], ends, strict=False)
    ]
    return memo.many(keys, lambda missing: _rolls(table, center, missing))


def _rolls(table: Floats, center: Center, segments: Ints) -> list[Floats]:
    """The roll of these segments' rows. Between two frames it changes evenly."""
    counts = np.diff(center.joints)[segments] + 1
    number, index = ragged(counts)
    stations = center.joints[segments][number] + index
    rows = CenterRows.joined([CenterRows(center.segments[n].table) for n in segments.tolist()])
    first = _frame_before(table, stations)
    behind, ahead = (table.T.take(first + step, axis=1).T for step in (0, 1))
    level, right = level_frame(rows.forward)

    def roll_of(frame: Floats) -> Floats:
        up = carried(frame[:, UP], frame[:, FORWARD], rows.forward)
        return np.arctan2(dot(up, right), dot(up, level))

    start, turn = roll_of(behind), behind[:, TURN]
    length = np.maximum(ahead[:, STATION] - behind[:, STATION], 1 / STEPS)
    share = ((stations - behind[:, STATION]) / length).clip(0, 1)
    roll = start + share * (turn + wrap_angle(roll_of(ahead) - start - turn)) - rows.tilt
    return np.split(wrap_angle(roll), counts.cumsum()[:-1])


def _spliced(old: Sequence[Floats], is_new: Bools, table: Floats, center: Center) -> list[Floats]:
    """The old rolls, with new ones in some segments that are twisted to meet them."""
    segments, count = list(old), len(old)
    for first, end in runs(is_new, center.closed):
        numbers = np.arange(first, end) % count
        fresh = _rolls(table, center, numbers)
        misfits = np.array([old[first - 1][-1] - fresh[0][0], old[end % count][0] - fresh[-1][-1]])
        if not center.closed and (first == 0 or end == count):
            misfits[:] = misfits[int(first == 0)]
        rows = np.cumsum([0, *(len(roll) - 1 for roll in fresh)])
        for number, start, roll in zip(numbers.tolist(), rows, fresh, strict=False):
            along = start + np.arange(len(roll))
            segments[number] = roll + np.interp(along, rows[[0, -1]], np.unwrap(misfits))
    return segments
