"""Finds where the center lines of two roads cross, as one of them sees the other from above."""

from collections.abc import Sequence
from functools import partial
from math import cos, radians, remainder
from typing import NamedTuple

import numpy as np

from ...common.arrays import dot, norm
from ...common.memo import Memo
from ..ribbon.blocks import Block
from ..ribbon.ribbon import Ribbon
from ..ribbon.rows import Rows

REACH = 20.0  # m above or below a road within which another is found
PARALLEL = cos(radians(2.0))  # a road is parallel to itself, and so never meets its own rows
SAME_MEETING = 8  # rows
SLACK = 0.25  # of a span, so that a meeting exactly at a row is not missed


class PathRow(NamedTuple):
    path: int  # an index into the track's paths
    row: int


class Meeting(NamedTuple):
    own: PathRow  # on the road that was searched
    other: PathRow
    height: float  # m between the two


def meetings_on(
    paths: Sequence[Ribbon], number: int, start: int, stop: int, memo: Memo
) -> list[Meeting]:
    """The meetings between two rows of a path, which may run round its seam. A fork is not one."""
    path, lap = paths[number], paths[number].center.spans
    firsts = path.borders[:-1]
    chosen = np.flatnonzero(
        ((firsts - start) % lap <= stop - start) | ((start - firsts) % lap < np.diff(path.borders))
    )
    boxes = [each.boxes() for each in paths]
    low, high = boxes[number][chosen].swapaxes(0, 1)[:, :, None]
    found: list[Meeting] = []
    for other, box in zip(paths, boxes, strict=True):
        is_near = ((low < box[:, 1] + REACH) & (high > box[:, 0] - REACH)).all(axis=2)
        for index, second in np.argwhere(is_near).tolist():
            pair = path.blocks[chosen[index]], other.blocks[second]
            for row, there, height in memo.one((*pair, "meetings"), partial(_between, *pair)):
                meeting = Meeting(
                    PathRow(number, row + int(firsts[chosen[index]])),
                    PathRow(other.number, there + int(other.borders[second])),
                    height,
                )
                is_new = not any(is_same(paths, meeting, known) for known in found)
                if is_new and (meeting.own.row - start) % lap <= stop - start:
                    found.append(meeting)
    return found


def is_same(paths: Sequence[Ribbon], first: Meeting, second: Meeting) -> bool:
    """Whether two meetings are one place, from whichever road each was found."""

    def is_near(a: PathRow, b: PathRow) -> bool:
        return a.path == b.path and abs(rows_between(paths[a.path], a.row, b.row)) <= SAME_MEETING

    return any(
        is_near(first.own, own) and is_near(first.other, other)
        for own, other in ((second.own, second.other), (second.other, second.own))
    )


def rows_between(path: Ribbon, start: int, stop: int) -> int:
    """How many rows `stop` is ahead of `start`, taking the shorter way round a closed path."""
    return round(remainder(stop - start, path.center.spans)) if path.closed else stop - start


def _run_one_way(first: Rows, second: Rows) -> bool:
    """Whether the second rows are the first, or carry on from them, and neither turns back."""
    is_next = (first.position[-1] == second.position[0]).all()
    is_next &= first.forward[-1] @ second.forward[0] > PARALLEL
    return bool(first is second or is_next) and all(
        dot(rows.forward, first.forward[-1]).min() > 0 for rows in (first, second)
    )


def _between(first: Block, second: Block) -> list[tuple[int, int, float]]:
    """The span of each block at which they cross, and the meters between them there."""
    own, other = first.rows, second.rows
    if _run_one_way(own, other) or _run_one_way(other, own):
        return []
    a, b = own.position[:-1] - own.position[0], other.position[:-1] - own.position[0]
    is_near = dot(a, a)[:, None] + dot(b, b) - 2 * a @ b.T < REACH**2
    i, j = np.nonzero(is_near & (np.abs(own.forward[:-1] @ other.forward[:-1].T) < PARALLEL))
    before, after = (dot(other.position[k] - own.position[i], own.binormal[i]) for k in (j, j + 1))
    crosses = (before * after <= 0) & (before != after)
    if not crosses.any():
        return []
    i, j, share = i[crosses], j[crosses], before[crosses] / (before - after)[crosses]
    there = other.at(j + share)
    ahead = dot(there.position - own.position[i], own.forward[i]) / own.step[i]
    here = own.at(i + ahead.clip(0, 1))
    is_found = np.abs(ahead - 0.5) < 0.5 + SLACK
    is_found &= np.abs(dot(here.forward, there.forward)) < PARALLEL
    is_found &= here.junction * there.junction == 0
    columns = i, j, norm(there.position - here.position)
    return list(zip(*(column[is_found].tolist() for column in columns), strict=True))
