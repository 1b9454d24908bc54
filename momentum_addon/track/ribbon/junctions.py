"""Joins a branch to the road that its ends lie on.

Near each end the branch is laid onto its parent's deck, carried on sideways, and the parent's
wall is opened. The mesher then cuts away the part of the branch that is inside the parent.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import remainder

import numpy as np

from ...common.arrays import Floats, Ints, cross, dot, norm, smoothstep, unit
from ...common.memo import Memo
from ..curve.centre import RADIUS, TILT, Centre
from ..profile.outline import WALL_THICKNESS, ProfileBlend
from ..profile.profiles import FLAT
from .ribbon import Ribbon
from .rows import FORWARD, JUNCTION, POSITION, STEP, TWIST, Rows

ON_DECK = 2.0  # m above or below the deck within which an end lies on it
CLEARANCE = 3.0  # m between the two decks at which a junction ends
MAX_LIFT = 12.0  # m that a branch may be moved to meet the deck
MAX_LENGTH = 600.0  # m of shared road
FADE = 40.0  # m past the junction over which the branch returns to its curve, at least
FLARE = 0.2  # m of width gained per m, by an end that is wider than the room it has
LANDING_ROWS = 8  # each way from the row nearest to an end, within which its foot lies
BRANCH_SPACING = 0.9  # m between rows, so that they stay within 1 m when moved


class NotJoined(Exception):
    """The message says why, and completes "Spline 2 ..."."""


@dataclass(frozen=True, eq=False)
class Junction:
    parent: int  # an index into the track's paths
    distance: float  # m along the parent at which the branch ends
    side: int  # -1 if the branch is to the parent's left, 1 to its right
    rows: tuple[int, int]  # of the branch, inclusive
    parent_rows: tuple[int, int]  # may pass the ends of a closed parent


@dataclass(frozen=True, eq=False)
class Branch:
    path: int
    fork: Junction
    merge: Junction


@dataclass(frozen=True, eq=False)
class _Stretch(Rows):
    """Remembers what is projected onto it. That is most of the work of a junction, and an edit
    elsewhere leaves it the same."""

    memo: Memo

    @classmethod
    def of(cls, path: Ribbon, start: int, stop: int, memo: Memo) -> "_Stretch":
        return cls(path.excerpt(start, stop).table, memo)

    def project(self, points: Floats) -> tuple[Floats, Rows, Floats]:
        key = self.table.tobytes(order="F"), points.tobytes()
        return self.memo.one(key, partial(super().project, points))


def beyond_edge(parent: Rows, side: int, points: Floats) -> tuple[Floats, Floats]:
    """Metres outside the parent's edge on that side, and above its deck."""
    _, rows, local = parent.project(points)
    return side * local[:, 0] - rows.reach[:, (side + 1) // 2], local[:, 1]


def join(
    centre: Centre,
    paths: Sequence[Ribbon],
    width: float,
    finish: Callable[[Centre], Ribbon],
    memo: Memo,
) -> tuple[Ribbon, Branch]:
    """Makes the branch's ribbon with `finish`, and opens the walls of its parents in `paths`."""
    landings = [_landing(paths, centre.table[row, POSITION], memo) for row in (0, -1)]
    if not landings[0] or not landings[1]:
        loose = (
            "ends are" if not any(landings) else "last end is" if landings[0] else "first end is"
        )
        raise NotJoined(f"is not a branch, because its {loose} not on the track")
    headings = [
        float(centre.table[row, FORWARD] @ paths[parent].forward[round(station)])
        for row, (parent, station) in zip((0, -1), (landings[0], landings[1]), strict=True)
    ]
    ends = [landings[0], landings[1]]
    if abs(sum(headings)) < 0.5 and ends[0][0] == ends[1][0]:  # square on: take the shorter way
        road, gain = paths[ends[0][0]], ends[1][1] - ends[0][1]
        headings = [remainder(gain, len(road) - 1) if road.closed else gain]
    if sum(headings) < 0:
        centre, ends = centre.reversed(), ends[::-1]

    fork, merge = (
        _measure(centre, paths, *end, width, at_end, memo) for at_end, end in enumerate(ends)
    )
    if fork.rows[1] >= merge.rows[0]:
        raise NotJoined("never gets clear of the track; move its middle further to the side")
    junctions: list[tuple[Junction, Rows]] = [
        (j, _Stretch.of(paths[j.parent], *j.parent_rows, memo)) for j in (fork, merge)
    ]
    centre = _laid_on_decks(centre, junctions)
    ribbon = finish(centre)
    centre.table[:, TILT] += _roll_onto_decks(ribbon, junctions)
    ribbon = finish(centre)

    for junction, _ in junctions:
        for path, (start, stop) in (
            (ribbon, junction.rows),
            (paths[junction.parent], junction.parent_rows),
        ):
            used = np.unique(path.profile_index[path.centre.indices(start, stop - 1)])
            if any(index < 0 or path.profiles[index] != ProfileBlend(FLAT, FLAT) for index in used):
                raise NotJoined("can join only where both roads are flat and have no gap")
    for junction, parent in junctions:
        _narrow_end(ribbon, junction, parent)
        _open_wall(ribbon, junction, paths[junction.parent], parent, memo)
    return ribbon, Branch(len(paths), fork, merge)


def _landing(paths: Sequence[Ribbon], point: Floats, memo: Memo) -> tuple[int, float] | None:
    for number, path in enumerate(paths):
        (row,) = path.nearest_rows(point[None]).tolist()
        first = max(row - LANDING_ROWS, 0)
        near = _Stretch.of(path, first, min(row + LANDING_ROWS, len(path) - 1), memo)
        (station,), rows, ((lateral, height, ahead),) = near.project(point[None])
        left, right = rows.reach[0] + WALL_THICKNESS
        if -left <= lateral <= right and abs(height) < ON_DECK and abs(ahead) < 1:
            return number, first + station
    return None


def _inward(junction: Junction) -> Ints:
    """The branch's rows in a junction, starting from its end."""
    rows = np.arange(junction.rows[0], junction.rows[1] + 1)
    return rows[::-1] if junction.rows[0] else rows


def _measure(
    centre: Centre,
    paths: Sequence[Ribbon],
    parent: int,
    station: float,
    width: float,
    at_end: int,
    memo: Memo,
) -> Junction:
    path, row = paths[parent], round(station)
    table = centre.table[::-1] if at_end else centre.table
    table = table[: np.cumsum(table[:, STEP]).searchsorted(MAX_LENGTH) + 1]
    # Only the parent's road that way counts: it may pass by again.
    reach = min(table[:, STEP].sum() * 1.2, path.length / 2 if path.closed else np.inf)
    behind, ahead = (reach, 3 * width) if at_end else (3 * width, reach)
    first = int(path.centre.rows_from(np.array(row), -behind))
    near = _Stretch.of(path, first, int(path.centre.rows_from(np.array(row), ahead)), memo)

    stations, rows, local = near.project(table[:, POSITION])
    lateral, height, overhang = local.T
    half_width = width * table[:, RADIUS] / 2 + WALL_THICKNESS
    sideways = half_width * np.abs(dot(table[:, FORWARD], rows.forward))
    clear = np.abs(lateral) - sideways - rows.width / 2 > CLEARANCE + 0.5
    if not clear.any():
        raise NotJoined("never gets clear of the track; move its middle further to the side")
    count = int(clear.argmax())
    if np.abs(overhang[: count + 1]).max() > 1:
        raise NotJoined("must leave by the side of the track, and not by its end")
    if np.abs(height[: count + 1]).max() > MAX_LIFT:
        raise NotJoined("climbs or drops too far before it is clear of the track's side")
    margin = int(half_width.max()) + 3
    low, high = int(stations[: count + 1].min()) - margin, int(stations[: count + 1].max()) + margin
    return Junction(
        parent=parent,
        distance=float(path.distances(np.array(station))),
        side=1 if lateral[count] > 0 else -1,
        rows=(centre.spans - count, centre.spans) if at_end else (0, count),
        parent_rows=(first + max(low, 0), first + min(high, len(near) - 1)),
    )


def _faded(values: Floats, junctions: list[tuple[Junction, Rows]], step: Floats) -> Floats:
    """Carries what is set in the junctions on along the branch, dying away without a kink."""
    result = values.copy()
    between = np.arange(junctions[0][0].rows[1] + 1, junctions[1][0].rows[0])
    for (junction, _), rows in zip(junctions, (between, between[::-1]), strict=True):
        before, last = _inward(junction)[-2:]
        along = np.cumsum(step[rows])
        size = np.linalg.norm(values[last])
        fade = 1 - smoothstep(along / min(FADE + 15 * size, step[between].sum() + 1e-9))
        slope = (values[last] - values[before]) / step[last]
        result[rows] += fade[:, None] * (values[last] + slope * along[:, None])
    return result


def _laid_on_decks(centre: Centre, junctions: list[tuple[Junction, Rows]]) -> Centre:
    table = centre.table.copy(order="F")
    shift = np.zeros((len(table), 3))
    for junction, parent in junctions:
        index = _inward(junction)
        _, rows, local = parent.project(table[index, POSITION])
        shift[index] = -local[:, 1:2] * rows.up
    shift = _faded(shift, junctions, table[:, STEP])
    along = np.append(0, np.cumsum(table[:-1, STEP]))
    velocity = table[:, FORWARD] + np.gradient(shift, along, axis=0)
    table[:, POSITION] += shift
    table[:, FORWARD] = unit(velocity)
    table[:-1, STEP] *= (norm(velocity[:-1]) + norm(velocity[1:])) / 2
    return replace(centre, table=table)


def _roll_onto_decks(ribbon: Ribbon, junctions: list[tuple[Junction, Rows]]) -> Floats:
    roll = np.zeros((len(ribbon), 1))
    for junction, parent in junctions:
        index = _inward(junction)
        _, rows, local = parent.project(ribbon.position[index])
        slope = local[:, 0] * rows.table[:, TWIST] / rows.table[:, STEP]
        normal = rows.up + slope[:, None] * rows.forward
        up = ribbon.up[index]
        side = cross(ribbon.forward[index], up)
        roll[index, 0] = np.unwrap(np.arctan2(dot(normal, side), dot(normal, up)))
    return _faded(roll, junctions, ribbon.table[:, STEP])[:, 0]


def _narrow_end(ribbon: Ribbon, junction: Junction, parent: Rows) -> None:
    """No corner of the branch's end may stick out of the parent."""
    index = _inward(junction)
    end = index[0]
    _, rows, local = parent.project(ribbon.position[end, None])
    along = np.abs(ribbon.distance - ribbon.distance[end])
    for column, sign in enumerate((-1, 1)):
        outward = sign * junction.side * float(dot(ribbon.binormal[end], rows.binormal[0]))
        if outward > 0.05:
            room = rows.reach[0, (junction.side + 1) // 2] - junction.side * local[0, 0]
            limit = max(room / outward, 0.0) + FLARE * along
            ribbon.reach[:, column] = np.minimum(ribbon.reach[:, column], limit)


def _open_wall(ribbon: Ribbon, junction: Junction, path: Ribbon, parent: Rows, memo: Memo) -> None:
    column = (junction.side + 1) // 2
    edge = parent.position + junction.side * parent.reach[:, column, None] * parent.binormal
    _, rows, local = _Stretch.of(ribbon, *junction.rows, memo).project(edge)
    inside = (np.abs(local[:, 2]) < 0.01) & (local[:, 0] < rows.reach[:, 1])
    inside &= local[:, 0] > -rows.reach[:, 0]
    inside[1:-1] &= inside[:-2] & inside[2:]  # the wall ramps down inside the opening
    index = path.centre.indices(*junction.parent_rows)
    path.opening[index[inside], column] = 1.0
    path.table[index, JUNCTION] = 1.0
    if path.closed:
        path.table[-1] = path.table[0]
    ribbon.table[_inward(junction), JUNCTION] = 1.0
