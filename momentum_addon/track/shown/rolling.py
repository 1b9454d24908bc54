"""Lays Blender's frames on the rows of a center line, as their roll from the level frame."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from ...common.arrays import Floats, Ints, clamped, dot, rolled, wrap_angle
from ..curve.bezier import ArcLengths
from ..curve.center import Center
from ..curve.framing import Framing
from ..curve.spline import Spline
from ..ribbon.frames import carried, level_frame
from .twisting import ShownFrames, shown_frames

STEPS = 1024  # in a span. Such stations are exact, so a segment's are the same wherever it starts
# The columns of a table of frames.
STATION, FORWARD, UP, TURN = 0, slice(1, 4), slice(4, 7), 7


@dataclass(frozen=True, eq=False)
class ShownRoll:
    """Blender's frames along a center line."""

    center: Center
    table: Floats  # a row for each frame, in order of station
    rules: Hashable  # the `Framing.rules` that they were worked out by
    flips: Floats  # the stations at which the frame turns over

    def at(self, stations: Ints) -> Floats:
        """The roll (rad) that gives these rows Blender's frame, once their own tilt is added.
        Between two frames it changes evenly."""
        table, rows = self.table, self.center.taken(stations)
        first = clamped(table[:, STATION].searchsorted(stations, "right") - 1, 0, len(table) - 2)
        behind, ahead = (table.T.take(first + step, axis=1).T for step in (0, 1))
        level, right = level_frame(rows.forward)

        def roll_of(frame: Floats) -> Floats:
            up = carried(frame[:, UP], frame[:, FORWARD], rows.forward)
            return np.arctan2(dot(up, right), dot(up, level))

        start, turn = roll_of(behind), behind[:, TURN]
        length = np.maximum(ahead[:, STATION] - behind[:, STATION], 1 / STEPS)
        share = clamped((stations - behind[:, STATION]) / length, 0, 1)
        roll = start + share * (turn + wrap_angle(roll_of(ahead) - start - turn))
        return wrap_angle(roll - rows.tilt)


def stations_of(frames: ShownFrames, spline: Spline, center: Center) -> Floats:
    """Where each frame lies on the spline's center line."""
    start, end = spline.segment_parameters[frames.segment].T
    share = ArcLengths(spline.segments).shares(frames.segment, frames.t)
    return center.stations(start + share * (end - start))


def shown_roll(spline: Spline, center: Center) -> ShownRoll:
    frames, framing = shown_frames(spline), spline.framing or Framing()
    stations = np.rint(stations_of(frames, spline, center) * STEPS) / STEPS
    flips = (stations + _ahead(stations, center) / 2)[frames.flips]
    table = np.asfortranarray(_in_order(frames, stations, center))
    return ShownRoll(center, table, framing.rules, flips)


def _ahead(stations: Floats, center: Center) -> Floats:
    """The rows from each station to the next."""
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
