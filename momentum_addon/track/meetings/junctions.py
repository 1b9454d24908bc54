"""Joins a branch to the road that its ends lie on.

Near each end the branch is laid onto its parent's deck, carried on sideways, and the parent's
wall is opened. The mesher then cuts away the part of the branch that is inside the parent.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import remainder
from typing import NamedTuple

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
from .decks import PathRange, deck_normals, is_clear, is_edge_over, roll_toward
from .landings import Landing

MAX_LIFT = 12.0  # m that a branch may be moved to meet the deck
MAX_LENGTH = 600.0  # m of shared road
FADE = 40.0  # m past the junction over which the branch returns to its curve, at least
FADE_PER_LIFT = 15.0  # m more for each m that it was moved, or each radian that it was rolled
FLARE = 0.2  # m of width gained per m, by an end that is wider than the room it has
FIRST_LOOK = 160  # rows from an end, within which most branches are clear
BRANCH_SPACING = 0.9  # m between rows, so that they stay within 1 m when moved
NEVER_CLEAR = "never gets clear of the track; move its middle further to the side"
NOT_FLAT = "can join only where both roads are flat, with no gap, tunnel or blend"


class NotJoined(Exception):
    """A spline cannot be a branch. The message completes "Spline 2 ..."."""


@dataclass(frozen=True, eq=False)
class Junction:
    """The road that a branch shares with its parent, at its fork or its merge."""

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


class RibbonMaker(NamedTuple):
    """Makes one spline's ribbon from a center line."""

    make: Callable[[Center, Memo], Ribbon]
    spline: int
    key: Hashable  # all else that the ribbon depends on


class Joined(NamedTuple):
    """A branch whose parents' walls are yet to be opened."""

    ribbon: Ribbon
    branch: Branch
    openings: list[tuple[int, Stretch]]  # each parent, with a stretch that opens its wall


_Ends = list[tuple[Junction, PathRange]]  # the fork and the merge, each with its parent's deck


def join(
    center: Center,
    landings: tuple[Landing, Landing],
    paths: Sequence[Ribbon],
    width: float,
    maker: RibbonMaker,
    memo: Memo,
) -> Joined:
    """Joins a line to the paths that its ends lie on, as the next path. Each step is remembered by
    the road that it reads, so an edit elsewhere repeats none."""
    if _runs_backward(center, landings, paths):
        center = memo.nested(("reversed", maker.spline), center, center.reversed)
        landings = landings[1], landings[0]
    fork, merge = (
        _junction(center, paths[landing.path], landing.station, width, at_end, memo)
        for at_end, landing in zip((False, True), landings, strict=True)
    )
    if fork.rows[1] >= merge.rows[0]:
        raise NotJoined(NEVER_CLEAR)
    ends = [(end, PathRange(paths[end.parent], *end.parent_rows, memo)) for end in (fork, merge)]
    if not all(deck.path.is_flat(deck.start, deck.stop) for _, deck in ends):
        raise NotJoined(NOT_FLAT)
    key = center, maker.key, width, *[(end.rows, end.side, deck.key) for end, deck in ends]
    build = partial(_built, center, ends, width, maker)
    ribbon, openings = memo.nested(("branch", maker.spline), key, build)
    placed = [
        (end.parent, stretch.moved(deck.start))
        for (end, deck), own in zip(ends, openings, strict=True)
        for stretch in own
    ]
    return Joined(ribbon, Branch(len(paths), fork, merge), placed)


def _runs_backward(
    center: Center, landings: tuple[Landing, Landing], paths: Sequence[Ribbon]
) -> bool:
    """Whether a branch was drawn against the direction of the road that it joins."""
    (first, last), tips = landings, center.at_joints.forward
    heading = float(tips[0] @ first.forward + tips[-1] @ last.forward)
    if abs(heading) < 0.5 and first.path == last.path:  # square on: take the shorter way
        road, gain = paths[first.path], last.station - first.station
        heading = remainder(gain, len(road) - 1) if road.closed else gain
    return heading < 0


def _built(
    center: Center, ends: _Ends, width: float, maker: RibbonMaker, memo: Memo
) -> tuple[Ribbon, list[list[Stretch]]]:
    """The branch's ribbon, and for each end the stretches that open its parent's wall. Those count
    from the first row of the deck."""
    ends = [(junction, replace(deck, memo=memo)) for junction, deck in ends]
    index = _rows_in_reach(center, ends[0][0], ends[1][0])
    laid = _laid_on_decks(center.taken(index), ends)
    ribbon = maker.make(center.with_rows(index, laid), memo)
    laid.tilt[:] += _roll_onto_decks(ribbon.taken(index), ends)
    ribbon = maker.make(center.with_rows(index, laid), memo)
    if not all(ribbon.is_flat(*junction.rows) for junction, _ in ends):
        raise NotJoined(NOT_FLAT)
    openings = []
    for junction, deck in ends:
        ribbon = ribbon.overlaid(_narrowing(ribbon, junction, deck, width), np.minimum, memo)
        own, last = PathRange(ribbon, *junction.rows, memo), deck.stop - deck.start
        opened = [
            Stretch("opening", 0, last, _opening(deck, junction.side, own)),
            Stretch("junction", 0, last, 1.0),
            Stretch(OPENER, 0, last - 1, (own.rows, junction.side)),
        ]
        openings.append(opened)
        start, stop = junction.rows
        shared = [
            Stretch("junction", start, stop, 1.0),
            Stretch(PARENT, start, stop - 1, (deck.rows, junction.side)),
        ]
        ribbon = ribbon.overlaid(shared, np.maximum, memo)
    return ribbon, openings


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


def _junction(
    center: Center, parent: Ribbon, station: float, width: float, at_end: bool, memo: Memo
) -> Junction:
    """The road that one end of a branch shares with its parent, on which it lies at `station`."""
    own = memo.one((center, at_end), partial(_from_end, center, at_end, MAX_LENGTH))
    # Only the parent's road that way counts: it may pass by again.
    reach = min(own.channel("step").sum() * 1.2, parent.length / 2 if parent.closed else np.inf)
    behind, ahead = (reach, 3 * width) if at_end else (3 * width, reach)
    first, last = parent.center.widened(round(station), round(station), behind, ahead)
    side, count, low, high = memo.one(
        (own, width, parent.source(first, last)),
        lambda: _measure(own, parent.excerpt(first, last), width),
    )
    return Junction(
        parent=parent.number,
        distance=float(parent.distances(np.array(station))),
        side=side,
        rows=(center.spans - count, center.spans) if at_end else (0, count),
        parent_rows=(first + max(low, 0), min(first + high, last)),
    )


def _measure(own: CenterRows, parent: Rows, width: float) -> tuple[int, int, int, int]:
    """For the rows from one end of a branch: the side on which they leave their parent, how many
    spans they take to get clear of it, and the parent's first and last row beside those."""
    for near in (CenterRows(own.table[:FIRST_LOOK]), own):
        stations, rows, local = parent.project(near.position)
        lateral, height, overhang = local.T
        if (clear := is_clear(near.forward, width * near.radius, rows, lateral)).any():
            break
    else:
        raise NotJoined(NEVER_CLEAR)
    count = int(clear.argmax())
    if np.abs(overhang[: count + 1]).max() > 1:
        raise NotJoined("must leave by the side of the track, and not by its end")
    if np.abs(height[: count + 1]).max() > MAX_LIFT:
        raise NotJoined("climbs or drops too far before it is clear of the track's side")
    margin = int(width * own.radius.max() / 2 + WALL_THICKNESS) + 3
    low, high = int(stations[: count + 1].min()) - margin, int(stations[: count + 1].max()) + margin
    return 1 if lateral[count] > 0 else -1, count, low, high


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
    own = ribbon.taken(_inward(junction))
    _, rows, local = parent.project(own.position)  # only the first counts, but these are remembered
    widest = max(width * center.at_joints.radius.max(), MIN_WIDTH)
    steps = _from_end(center, at_end, widest / 2 / FLARE + 1).channel("step")
    along = np.append(0, np.cumsum(steps[1:] if at_end else steps[:-1]))
    limit = np.full((len(along), 2), np.inf)
    for column, sign in enumerate((-1, 1)):
        outward = sign * junction.side * float(dot(own.binormal[0], rows.binormal[0]))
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
