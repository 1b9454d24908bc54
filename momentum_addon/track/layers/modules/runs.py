"""Where a module goes: runs of unbroken road, divided into stretches that fit whole copies."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise, product
from math import dist
from typing import NamedTuple

import numpy as np

from ....common.arrays import Bools, Floats, Ints, runs
from ....common.memo import Memo
from ...build import Track
from ...meetings.decks import PathRange, is_edge_over
from ...ribbon.blocks import Block
from ...ribbon.borders import position_ranks, winners
from ...ribbon.ribbon import NewBlocks, Ribbon
from ...ribbon.rows import Rows
from ...ribbon.settings import Section
from ...ribbon.zones import section_rows
from .pieces import Side

MEETING = 4.0  # m between the ends of two barriers that are one


class FittedRows(NamedTuple):
    """Rows of a path that hold a whole number of copies. They may run round a closed seam."""

    start: int
    stop: int
    is_first: bool  # nothing of the module comes before it
    is_last: bool


class _BlockFacts(NamedTuple):
    rank: int  # of the block's first row
    breaks: dict[Side, Bools]  # the spans that cannot have a module, if there are any


def has_room(path: Ribbon, side: Side) -> Bools:
    """Which spans have a deck, or an edge on that side."""
    allowed = np.ones(path.center.spans, dtype=bool)
    for number, survey in enumerate(path.per_block(_surveyed)):
        if side in survey.breaks:
            allowed[path.borders[number] : path.borders[number + 1]] = ~survey.breaks[side]
    return allowed


def covered(path: Ribbon, section: Section) -> Bools:
    start, stop = section_rows(path.center, section) if section.spline == path.spline else (0, 0)
    return np.roll(np.arange(path.center.spans) < stop - start, start)


def in_the_way(track: Track, path: Ribbon, side: Side, outward: float, memo: Memo) -> Ints:
    """The spans at which a barrier, which reaches so many meters outward, would stand on another
    road at a fork, a merge or a crossing."""
    found = [np.empty(0, dtype=np.int64)]
    pairs = [
        ((branch.path, *junction.rows), (junction.parent, *junction.parent_rows))
        for branch in track.branches
        for junction in (branch.fork, branch.merge)
    ]
    for crossing in track.crossings:
        parent, laid = ((road.path, road.start, road.stop) for road in crossing.roads)
        pairs.append((parent, laid))
    for pair in pairs:
        roads = [PathRange(track.paths[number], start, stop, memo) for number, start, stop in pair]
        for own, other in (roads, roads[::-1]):
            if own.path is path:
                key = own.rows, other.rows, side, outward
                spans = memo.one(key, partial(_over, own.rows, other, side, outward))
                found.append((own.start + spans) % path.center.spans)
    return np.concatenate(found)


def _over(own: Rows, other: PathRange, side: Side, outward: float) -> Ints:
    places = {0.0, max(outward, 0.0)}
    is_over = np.any([is_edge_over(own, side, other, beyond) for beyond in places], axis=0)
    return np.flatnonzero(is_over[:-1] | is_over[1:])


def fits_in(path: Ribbon, allowed: Bools, least: float) -> Iterator[FittedRows]:
    """Divides the allowed spans into stretches of `least` meters or more, unless a run is shorter.
    They end at the borders of blocks, so that an edit moves only the copies near it."""
    spans, surveys = path.center.spans, path.per_block(_surveyed)
    borders = np.concatenate([path.borders[:-1], path.borders[:-1] + spans])
    ranks = np.array([survey.rank for survey in surveys] * 2, dtype=np.uint64)
    has_ends = not (path.closed and allowed.all())
    for start, stop in runs(allowed, path.closed):
        inside = (borders > start) & (borders < stop)
        rows = np.concatenate([[start], borders[inside], [stop]])
        rank = np.full(len(rows), 2**64 - 1, dtype=np.uint64)
        rank[1:-1] = ranks[inside]
        along = path.center.millimeters(rows % spans)
        along += rows // spans * path.center.millimeters(np.array([spans]))
        for first, last in pairwise(rows[winners(along, rank, least)].tolist()):
            yield FittedRows(first, last, has_ends and first == start, has_ends and last == stop)


def run_on(fits: list[tuple[Ribbon, FittedRows]], side: Side) -> list[tuple[Ribbon, FittedRows]]:
    """Removes the ends where a barrier goes on along another road, as on the outside of a fork."""

    def edge_at(path: Ribbon, row: int) -> Floats:
        rows = path.excerpt(row, row)
        return (rows.position + side * rows.reach[:, (side + 1) // 2] * rows.binormal)[0]

    starts = {n: edge_at(path, fit.start) for n, (path, fit) in enumerate(fits) if fit.is_first}
    stops = {n: edge_at(path, fit.stop) for n, (path, fit) in enumerate(fits) if fit.is_last}
    found = fits.copy()
    for (after, start), (before, stop) in product(starts.items(), stops.items()):
        if fits[before][0] is not fits[after][0] and dist(start, stop) < MEETING:
            found[before] = fits[before][0], found[before][1]._replace(is_last=False)
            found[after] = fits[after][0], found[after][1]._replace(is_first=False)
    return found


def _surveyed(new: NewBlocks) -> list[_BlockFacts]:
    ranks = position_ranks(np.array([block.rows.position[0] for block in new.blocks])).tolist()
    return [
        _BlockFacts(rank, _breaks(block)) for rank, block in zip(ranks, new.blocks, strict=True)
    ]


def _breaks(block: Block) -> dict[Side, Bools]:
    """The spans without room for each side: gaps, and for an edge also pipes and tunnels."""
    if not block.profiles:
        return {}
    breaks = {side: np.ones(len(block.rows) - 1, dtype=bool) for side in Side}
    for start, stop, blend, *_ in block.parts:
        has_edges = not any(profile.closed or profile.is_tunnel for profile in blend)
        for side, spans in breaks.items():
            spans[start:stop] = side is not Side.DECK and not has_edges
    return {side: spans for side, spans in breaks.items() if spans.any()}
