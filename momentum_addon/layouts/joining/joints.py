"""Finds which ends belong together, and brings each pair to one place on one heading."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product
from math import sqrt
from typing import NamedTuple

import numpy as np

from ...common.arrays import Floats, angle_between, norm, unit
from ...track.curve.chaining import DOUBLED_BACK, SMOOTHED
from ...track.ribbon.frames import carried
from .lengths import RoadLength

TOUCHING = 0.05  # m between ends that meet cleanly
LEAST_OVERLAP = 0.5  # m
# The radii of the bends that take up a sideways offset, and a difference of heading.
OFFSET_RADIUS, TURN_RADIUS = 300.0, 100.0  # m
LONG_SEGMENT = 20.0  # m; a cut is placed so as to leave no shorter one, if it can be
SAME_UP = np.radians(2)
ROLL_ROOM, ROOM_PER_ROLL = 20.0, 40.0  # m each way for ups that differ: at least, and per radian

End = tuple[int, bool]  # a length's number, and whether the end is its last point or its first


class Joint(NamedTuple):
    cost: float  # as `chaining` has it: the turn, and the gap as a share of the reach
    ends: tuple[End, End]
    overlap: float = 0.0  # m


def nearest_ends(lengths: Sequence[RoadLength]) -> tuple[float, int, int] | None:
    """Returns the smallest gap between the ends of two open lengths, and the numbers of those
    two."""
    tips = {
        n: each.spline.points[[0, -1]] for n, each in enumerate(lengths) if not each.spline.closed
    }
    gaps = ((float(norm(tips[a][:, None] - tips[b]).min()), a, b) for a, b in combinations(tips, 2))
    return min(gaps, default=None)


def brought_together(lengths: Sequence[RoadLength], reach: float) -> list[RoadLength]:
    """Returns the lengths with overlaps cut away, and with gaps of up to `reach` meters closed.
    Ends that touch, or that meet at a corner, are left as they are."""
    result, taken = list(lengths), set[End]()

    def change(end: End, new: RoadLength) -> None:
        result[end[0]] = new if end[1] else new.turned

    for joint in sorted([*_gaps(lengths, reach), *_overlaps(lengths, reach)]):
        if not taken.isdisjoint(joint.ends):
            continue
        taken.update(joint.ends)
        if joint.overlap:
            first, second = (_ending_at(result, end) for end in joint.ends)
            cuts = _cuts(first, second, joint.overlap)
            for end, meters in zip(joint.ends, cuts, strict=True):
                if 0 < meters < _ending_at(result, end).to_end[0] - LEAST_OVERLAP:
                    change(end, _ending_at(result, end).shortened(meters))
        first, second = (_ending_at(result, end) for end in joint.ends)
        bends, roll_room = _bends(first, second), _roll_room(first, second)
        for end, bend in zip(joint.ends, bends, strict=True):
            own = _ending_at(result, end)
            change(end, (own.bent(*bend) if bend else own).unbanked(roll_room))
    return result


def _ending_at(lengths: Sequence[RoadLength], end: End) -> RoadLength:
    """Returns the length that has this end, reversed if needed so that the end comes last."""
    return lengths[end[0]] if end[1] else lengths[end[0]].turned


def _ends(lengths: Sequence[RoadLength]) -> list[End]:
    numbers = (number for number, each in enumerate(lengths) if not each.spline.closed)
    return list(product(numbers, (False, True)))


def _gaps(lengths: Sequence[RoadLength], reach: float) -> Iterator[Joint]:
    ends = _ends(lengths)
    tips = np.array([_ending_at(lengths, end).spline.points[-1] for end in ends]).reshape(-1, 3)
    gaps = norm(tips[:, None] - tips)
    for a, b in np.argwhere(np.triu(gaps <= reach, 1)).tolist():
        first, second = _ending_at(lengths, ends[a]), _ending_at(lengths, ends[b])
        turn = float(angle_between(first.heading, -second.heading))
        is_past = (tips[a] - tips[b]) @ (first.heading - second.heading) / 2 > LEAST_OVERLAP
        is_stub = ends[a][0] == ends[b][0] and first.to_end[0] < 4 * reach
        if turn < DOUBLED_BACK and not is_stub:
            # If they overlap as well, that is the better joint.
            yield Joint(turn + gaps[a, b] / reach + is_past, (ends[a], ends[b]))


def _overlaps(lengths: Sequence[RoadLength], reach: float) -> Iterator[Joint]:
    """Yields a joint wherever each of two lengths ends on the other, and they run together in
    between."""
    ends = _ends(lengths)
    hulls = [each.spline.segments.reshape(-1, 3) for each in lengths]
    boxes = np.array([(hull.min(axis=0) - reach, hull.max(axis=0) + reach) for hull in hulls])
    for end in ends:
        own = _ending_at(lengths, end)
        tip = own.spline.points[-1]
        is_near = ((boxes[:, 0] <= tip) & (tip <= boxes[:, 1])).all(axis=1)
        for other_end in (each for each in ends if each > end and is_near[each[0]]):
            other = _ending_at(lengths, other_end)
            most = other.to_end[0] / (2 if end[0] == other_end[0] else 1)
            overlap = _beside(other, tip, most)
            if not LEAST_OVERLAP < overlap < min(own.to_end[0], most) - 1:
                continue
            shared = _beside(own, other.spline.points[-1], 2 * overlap + reach)
            shares = np.linspace(0, 1, 9)
            (a, ahead), (b, back) = (
                _before_end(own, shared * shares),
                _before_end(other, overlap * shares[::-1]),
            )
            apart, turn = norm(a - b).max(), angle_between(ahead, -back)
            if apart <= reach and turn.max() < SMOOTHED:
                yield Joint(float(turn.min() + apart / reach), (end, other_end), shared)


def _before_end(length: RoadLength, to_end: Floats) -> tuple[Floats, Floats]:
    """Returns the positions and headings at these distances before a length's end."""
    center = length.center
    stations = center.stations_at(center.length - to_end)
    rows = center.taken(np.rint(stations).astype(np.int64))
    ahead = center.distances(stations) - center.distances(np.rint(stations))
    return rows.position + rows.forward * ahead[:, None], rows.forward


def _beside(length: RoadLength, point: Floats, within: float) -> float:
    """Returns how far before its end a length passes nearest to a point. Only the last `within`
    meters are searched."""
    center = length.center
    first = center.row_from(center.spans, -within)
    rows = center.excerpt(first, center.spans)
    (row,) = rows.nearest_rows(point[None])
    ahead = np.clip((point - rows.position[row]) @ rows.forward[row], -1, 1)
    return float(center.length - center.distances(np.array(first + row)) - ahead)


def _cuts(first: RoadLength, second: RoadLength, overlap: float) -> tuple[float, float]:
    """Returns the meters to cut from each length, so that they end side by side near the overlap's
    middle."""
    shares = 0.5 + 0.05 * np.array([0, -1, 1, -2, 2, -3, 3, -4, 4, -5, 5, -6, 6])
    left = (
        first.last_segment_left(overlap * shares),
        second.last_segment_left(overlap * (1 - shares)),
    )
    cut = overlap * shares[np.minimum(*left).clip(max=LONG_SEGMENT).argmax()]
    return cut, _beside(second, _before_end(first, np.array([cut]))[0][0], 2 * overlap)


def _bends(first: RoadLength, second: RoadLength) -> list[tuple[Floats, Floats, float] | None]:
    """Returns, for each end, the place, heading and meters of bend that join the two in one S. They
    are None if the ends touch or meet at a corner."""
    gap = second.spline.points[-1] - first.spline.points[-1]
    turn = float(angle_between(first.heading, -second.heading))
    if norm(gap) < TOUCHING or turn >= SMOOTHED:
        return [None, None]
    heading = unit(first.heading - second.heading)
    aside = gap - heading * (gap @ heading)
    wanted = max(sqrt(1.5 * norm(aside) * OFFSET_RADIUS), 2 * turn * TURN_RADIUS, float(norm(gap)))
    rooms = first.room(wanted), second.room(wanted)
    heading = unit(heading + 0.75 * aside / max(*rooms, wanted))
    middle = first.spline.points[-1] + gap / 2
    return [(middle, heading, rooms[0]), (middle, -heading, rooms[1])]


def _roll_room(first: RoadLength, second: RoadLength) -> float:
    """Returns the meters on each side of a joint over which the road rolls from one length's up to
    the other's."""
    if not (first.ups and second.ups):
        return 0.0
    _, forward, up = (column[-1] for column in first.ups)
    roll = float(
        angle_between(
            carried(up[None], forward[None], -second.ups.forward[-1:])[0], second.ups.up[-1]
        )
    )
    return max(ROLL_ROOM, roll * ROOM_PER_ROLL) if roll > SAME_UP else 0.0
