"""Joins a branch to the road that its ends lie on.

Near each end the branch is laid onto its parent's deck, carried on sideways, and the parent's
wall is opened. The mesher then cuts away the part of the branch that is inside the parent.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import remainder

import numpy as np

from ...common.arrays import Floats, Ints, dot, norm, smoothstep, unit
from ...common.memo import Memo
from ..curve.center import Center, CenterRows
from ..profile.outline import WALL_THICKNESS
from ..ribbon.blocks import OPENER, PARENT
from ..ribbon.ribbon import Ribbon
from ..ribbon.rows import Rows
from ..ribbon.settings import MIN_WIDTH
from ..ribbon.stretches import Stretch
from .decks import ON_DECK, PathRange, deck_normals, is_clear, is_edge_over, roll_toward

MAX_LIFT = 12.0  # m that a branch may be moved to meet the deck
MAX_LENGTH = 600.0  # m of shared road
FADE = 40.0  # m past the junction over which the branch returns to its curve, at least
FADE_PER_LIFT = 15.0  # m more for each m that it was moved, or each radian that it was rolled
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


_Ends = list[tuple[Junction, PathRange]]  # the fork and the merge, each with its parent's deck


def join(
    center: Center,
    paths: Sequence[Ribbon],
    width: float,
    finish: Callable[[Center], Ribbon],
    memo: Memo,
) -> tuple[list[Ribbon], Branch]:
    """Returns the paths, with the parents' walls opened and the branch's ribbon added, which is
    made with `finish`."""
    tips = center.at_joints
    landings = [_landing(paths, tips.position[row], memo) for row in (0, -1)]
    if not landings[0] or not landings[1]:
        loose = (
            "ends are" if not any(landings) else "last end is" if landings[0] else "first end is"
        )
        raise NotJoined(f"is not a branch, because its {loose} not on the track")
    headings = [
        float(tips.forward[row] @ paths[parent].taken(np.array([round(station)])).forward[0])
        for row, (parent, station) in zip((0, -1), (landings[0], landings[1]), strict=True)
    ]
    ends = [landings[0], landings[1]]
    if abs(sum(headings)) < 0.5 and ends[0][0] == ends[1][0]:  # square on: take the shorter way
        road, gain = paths[ends[0][0]], ends[1][1] - ends[0][1]
        headings = [remainder(gain, len(road) - 1) if road.closed else gain]
    if sum(headings) < 0:
        center, ends = center.reversed(memo), ends[::-1]

    fork, merge = (
        _measure(center, paths, *end, width, at_end, memo)
        for at_end, end in zip((False, True), ends, strict=True)
    )
    if fork.rows[1] >= merge.rows[0]:
        raise NotJoined("never gets clear of the track; move its middle further to the side")
    junctions = [(j, PathRange(paths[j.parent], *j.parent_rows, memo)) for j in (fork, merge)]
    index = _rows_in_reach(center, fork, merge)
    laid = _laid_on_decks(center.taken(index), junctions)
    ribbon = finish(center.with_rows(index, laid))
    laid.tilt[:] += _roll_onto_decks(ribbon.taken(index), junctions)
    ribbon = finish(center.with_rows(index, laid))

    for junction, deck in junctions:
        if not (ribbon.is_flat(*junction.rows) and deck.path.is_flat(*junction.parent_rows)):
            raise NotJoined("can join only where both roads are flat, with no gap, tunnel or blend")
    joined = list(paths)
    for junction, deck in junctions:
        ribbon = ribbon.overlaid(_narrowing(ribbon, junction, deck, width), np.minimum, memo)
        own, (first, last) = PathRange(ribbon, *junction.rows, memo), junction.parent_rows
        opened = [
            Stretch("opening", first, last, _opening(deck, junction.side, own)),
            Stretch("junction", first, last, 1.0),
            Stretch(OPENER, first, last - 1, (own.rows, junction.side)),
        ]
        joined[junction.parent] = joined[junction.parent].overlaid(opened, np.maximum, memo)
        start, stop = junction.rows
        shared = [
            Stretch("junction", start, stop, 1.0),
            Stretch(PARENT, start, stop - 1, (deck.rows, junction.side)),
        ]
        ribbon = ribbon.overlaid(shared, np.maximum, memo)
    return [*joined, ribbon], Branch(len(paths), fork, merge)


def _landing(paths: Sequence[Ribbon], point: Floats, memo: Memo) -> tuple[int, float] | None:
    for number, path in enumerate(paths):
        (row,) = path.nearest_rows(point[None]).tolist()
        first = max(row - LANDING_ROWS, 0)
        near = PathRange(path, first, min(row + LANDING_ROWS, len(path) - 1), memo)
        (station,), rows, ((lateral, height, ahead),) = near.project(point[None])
        left, right = rows.reach[0] + WALL_THICKNESS
        if -left <= lateral <= right and abs(height) < ON_DECK and abs(ahead) < 1:
            return number, first + station
    return None


def _inward(junction: Junction) -> Ints:
    """The branch's rows in a junction, starting from its end. A merge's count back from -1."""
    rows = np.arange(junction.rows[1] - junction.rows[0] + 1)
    return -1 - rows if junction.rows[0] else rows


def _rows_in_reach(center: Center, fork: Junction, merge: Junction) -> Ints:
    """The branch's rows that its junctions can move. The middle of a long branch is left out."""
    reach = 1.1 * (FADE + FADE_PER_LIFT * MAX_LIFT)
    head, tail = center.row_from(fork.rows[1], reach), center.row_from(merge.rows[0], -reach)
    return np.append(np.arange(head), np.arange(max(head, tail), len(center)))


def _from_end(center: Center, at_end: bool, meters: float) -> CenterRows:
    """The rows within so many meters of one end of a branch, starting from that end."""
    if at_end:
        first = center.row_from(center.spans, -1.1 * meters)
        rows = center.excerpt(first, center.spans).table[::-1]
    else:
        rows = center.excerpt(0, center.row_from(0, 1.1 * meters)).table
    return CenterRows(rows[: CenterRows(rows).channel("step").cumsum().searchsorted(meters) + 1])


def _measure(
    center: Center,
    paths: Sequence[Ribbon],
    parent: int,
    station: float,
    width: float,
    at_end: bool,
    memo: Memo,
) -> Junction:
    path, row = paths[parent], round(station)
    own = _from_end(center, at_end, MAX_LENGTH)
    # Only the parent's road that way counts: it may pass by again.
    reach = min(own.channel("step").sum() * 1.2, path.length / 2 if path.closed else np.inf)
    behind, ahead = (reach, 3 * width) if at_end else (3 * width, reach)
    first = path.center.row_from(row, -behind)
    near = PathRange(path, first, path.center.row_from(row, ahead), memo)

    stations, rows, local = near.project(own.position)
    lateral, height, overhang = local.T
    clear = is_clear(own.forward, width * own.radius, rows, lateral)
    if not clear.any():
        raise NotJoined("never gets clear of the track; move its middle further to the side")
    count = int(clear.argmax())
    if np.abs(overhang[: count + 1]).max() > 1:
        raise NotJoined("must leave by the side of the track, and not by its end")
    if np.abs(height[: count + 1]).max() > MAX_LIFT:
        raise NotJoined("climbs or drops too far before it is clear of the track's side")
    margin = int(width * own.radius.max() / 2 + WALL_THICKNESS) + 3
    low, high = int(stations[: count + 1].min()) - margin, int(stations[: count + 1].max()) + margin
    return Junction(
        parent=parent,
        distance=float(path.distances(np.array(station))),
        side=1 if lateral[count] > 0 else -1,
        rows=(center.spans - count, center.spans) if at_end else (0, count),
        parent_rows=(first + max(low, 0), min(first + high, near.stop)),
    )


def _faded(values: Floats, junctions: _Ends, step: Floats) -> Floats:
    """Carries what is set in the junctions on along the branch, dying away without a kink."""
    result = values.copy()
    fork_end, merge_end = (_inward(junction)[-1] for junction, _ in junctions)
    between = np.arange(fork_end + 1, len(values) + merge_end)
    for (junction, _), rows in zip(junctions, (between, between[::-1]), strict=True):
        before, last = _inward(junction)[-2:]
        along = np.cumsum(step[rows])
        size = np.linalg.norm(values[last])
        fade = 1 - smoothstep(along / min(FADE + FADE_PER_LIFT * size, step[between].sum() + 1e-9))
        slope = (values[last] - values[before]) / step[last]
        result[rows] += fade[:, None] * (values[last] + slope * along[:, None])
    return result


def _laid_on_decks(own: CenterRows, junctions: _Ends) -> CenterRows:
    """Moves the branch's rows onto its parents' decks, in place, and returns them."""
    shift = np.zeros((len(own), 3))
    for junction, parent in junctions:
        index = _inward(junction)
        _, rows, local = parent.project(own.position[index])
        shift[index] = -local[:, 1:2] * rows.up
    shift = _faded(shift, junctions, own.channel("step"))
    velocity = own.forward + np.gradient(shift, np.append(0, np.cumsum(own.step)), axis=0)
    own.position[:] += shift
    own.forward[:] = unit(velocity)
    own.step[:] *= (norm(velocity[:-1]) + norm(velocity[1:])) / 2
    return own


def _roll_onto_decks(own: Rows, junctions: _Ends) -> Floats:
    """The tilt to add to the branch's rows, so that they lie flat on its parents' decks."""
    roll = np.zeros((len(own), 1))
    for junction, parent in junctions:
        index = _inward(junction)
        _, rows, local = parent.project(own.position[index])
        normals = deck_normals(rows, local[:, 0])
        roll[index, 0] = roll_toward(own.forward[index], own.up[index], normals)
    return _faded(roll, junctions, own.channel("step"))[:, 0]


def _narrowing(
    ribbon: Ribbon, junction: Junction, parent: PathRange, width: float
) -> list[Stretch]:
    """The most reach that keeps both corners of the branch's end inside the parent."""
    center, at_end = ribbon.center, junction.rows[0] > 0
    end = ribbon.taken(_inward(junction)[:1])
    _, rows, local = parent.project(end.position)
    widest = max(width * center.at_joints.radius.max(), MIN_WIDTH)
    steps = _from_end(center, at_end, widest / 2 / FLARE + 1).channel("step")
    along = np.append(0, np.cumsum(steps[1:] if at_end else steps[:-1]))
    limit = np.full((len(along), 2), np.inf)
    for column, sign in enumerate((-1, 1)):
        outward = sign * junction.side * float(dot(end.binormal[0], rows.binormal[0]))
        if outward > 0.05:
            room = rows.reach[0, (junction.side + 1) // 2] - junction.side * local[0, 0]
            limit[:, column] = max(room / outward, 0.0) + FLARE * along
    if at_end:
        return [Stretch("reach", len(center) - len(limit), center.spans, limit[::-1])]
    return [Stretch("reach", 0, len(limit) - 1, limit)]


def _opening(deck: PathRange, side: int, branch: PathRange) -> Floats:
    """The parent's `opening` channel: 1 where its wall would stand on the branch."""
    inside = is_edge_over(deck.rows, side, branch)
    inside[1:-1] &= inside[:-2] & inside[2:]  # as saved footprints have it
    return inside[:, None] * np.eye(2)[(side + 1) // 2]
