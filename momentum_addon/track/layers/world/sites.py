"""Where copies may stand: in line along the road, or scattered beside it."""

from functools import lru_cache
from math import pi
from typing import NamedTuple

import numpy as np

from ....common.arrays import Bools, Floats, Ints, dot, ragged
from ....common.findings import MomentumError
from ....common.memo import Hashes, combined, scrambled
from ...build import Track
from ...profile.outline import FLAT_ROAD, ProfileBlend
from ...ribbon.borders import MIN_CHUNK, landmarks
from ...ribbon.ribbon import Ribbon
from ...ribbon.rows import Rows
from ...ribbon.settings import MAX_REPEATS, Section
from ...ribbon.zones import place_sections, section_rows
from .regions import Region

STRETCH = 4  # spacings at least between the control points that the pattern is fitted to
SCATTER_STRIDE = 4  # rows between those that a scattered copy's distance is measured from
MOST_CELLS = 10 * MAX_REPEATS  # of the grid that copies are scattered on


class LinedUp(NamedTuple):
    """Evenly spaced places on a track, with none in a gap."""

    rows: Rows
    blends: list[ProfileBlend]
    paths: Ints  # the number of each one's


def refuse_too_many(count: float, label: str) -> None:
    if count > MAX_REPEATS:
        raise MomentumError(
            f'"{label}" would make {count:,.0f} copies; the limit is {MAX_REPEATS:,}. '
            "Raise its Spacing"
        )


def length_of(track: Track) -> float:
    return sum(path.length for path in track.paths)


def is_within(path: Ribbon, rows: Ints, section: Section | None) -> Bools:
    if section is None or section.spline != path.spline:
        return np.full(len(rows), section is None)
    start, stop = section_rows(path.center, section)
    return (rows - start) % path.center.spans < stop - start


def fitting_length(spacing: float) -> float:
    """The least meters between the control points that a spacing is fitted to."""
    return max(STRETCH * spacing, MIN_CHUNK)


def in_line(
    track: Track,
    spacing: float,
    within: Section | None,
    without: tuple[Section, ...] = (),
    margin: float = 0.0,
    region: Region | None = None,
) -> LinedUp:
    """Places along the road, with the spacing fitted between control points so that an edit moves
    only those near it. None is in a section of `without`, or within `margin` of one, or in a block
    outside the `region`."""
    found = []
    blends: list[ProfileBlend] = []
    for path in track.paths:
        end_rows = landmarks(path.center, fitting_length(spacing), np.empty(0, np.int64))
        ends = path.distances(end_rows.astype(np.float64))
        lengths = np.diff(ends)
        counts = np.maximum(np.round(lengths / spacing), 1).astype(np.int64)
        stretch, index = ragged(counts)
        along = ends[stretch] + (index + 0.5) * (lengths / counts)[stretch]
        for start, length in _extents(path, without) if without else ():
            past = along - start + margin
            past = past % path.length if path.closed else past
            along = along[(past < 0) | (past > length + 2 * margin)]
        stations = path.stations(along)
        stations = stations[is_within(path, stations.astype(np.int64), within)]
        if region:
            stations = stations[
                region.meets_blocks(path)[path.borders[1:-1].searchsorted(stations)]
            ]
        own: list[ProfileBlend | None] = [FLAT_ROAD] * len(stations)
        if path.profile_stretches:
            own = path.profiles_at(stations.astype(np.int64))
            stations = stations[np.array([blend is not None for blend in own], dtype=bool)]
        found.append(path.at(stations))
        blends += filter(None, own)
    return LinedUp(Rows.joined(found), blends, ragged(np.array(list(map(len, found))))[0])


@lru_cache(maxsize=2)  # every repeat of a track asks in turn
def _extents(path: Ribbon, sections: tuple[Section, ...]) -> list[tuple[float, float]]:
    """Meters to the start of each section that is on the path, and its length."""
    own = [section for section in sections if section.spline == path.spline]
    if not own:
        return []
    rows = np.ravel([placed[1:] for placed in place_sections(path.center, own)])
    laps, rows = np.divmod(rows, path.center.spans)
    ends = (path.distances(rows.astype(np.float64)) + laps * path.length).reshape(-1, 2)
    return [(start, stop - start) for start, stop in ends.tolist()]


def at_anchors(track: Track, anchors: Floats, within: Section | None) -> tuple[Floats, Rows, Ints]:
    """The anchors whose nearest road is in the section, with that road and their numbers."""
    rows, is_own = _sampled(track, within)
    nearest = rows.nearest_rows(anchors) if len(anchors) else np.empty(0, dtype=np.int64)
    numbers = np.flatnonzero(is_own[nearest])
    return anchors[numbers], rows.taken(nearest[numbers]), numbers


class Scatter(NamedTuple):
    """Places on a grid that is fixed in track space, so that an edit moves none of them."""

    points: Floats  # at the height of the nearest road
    rows: Rows  # of that road
    sides: Ints
    beyond: Floats  # m from its edge
    cells: Hashes


def scattered(
    track: Track, spacing: float, reach: float, leeway: float, seed: int, within: Section | None
) -> Scatter:
    """The grid's places within `reach` of a road's edge, and some more. Each lies up to half of
    `leeway` from the middle of its cell."""
    found = []
    rows, is_own = _sampled(track, within)
    plan, first = rows.position[:, :2], 0
    for block in (block for path in track.paths for block in path.blocks):
        own = plan[first : (stop := first + len(range(0, len(block.rows), SCATTER_STRIDE)))]
        margin = reach + block.rows.width.max()
        low, high = (own.min(axis=0) - margin) // spacing, (own.max(axis=0) + margin) // spacing
        x, y = (np.arange(low[axis], high[axis] + 1).astype(np.int64) for axis in (0, 1))
        grid = np.column_stack([x.repeat(len(y)), np.tile(y, len(x))])
        cells = hashed(seed, *grid.T)
        points = (grid + 0.5) * spacing + (np.array(draws(cells, 2)).T - 0.5) * leeway
        near, road = points - own[0], own - own[0]
        squares = (road * road).sum(axis=1) - 2 * near @ road.T
        nearest = squares.argmin(axis=1)
        apart = np.hypot(*(points - own[nearest]).T)
        found.append([each[apart < margin] for each in (cells, points, apart, nearest + first)])
        first = stop
    cells, points, apart, nearest = map(np.concatenate, zip(*found, strict=True))
    order = np.lexsort((apart, cells))
    kept = order[np.unique(cells[order], return_index=True)[1]]
    kept = kept[is_own[nearest[kept]]]
    rows = rows.taken(nearest[kept])
    places = np.column_stack([points[kept], rows.position[:, 2]])
    is_right = dot(places - rows.position, rows.binormal) > 0
    beyond = apart[kept] - np.where(is_right, *rows.reach.T[::-1])
    return Scatter(places, rows, 2 * is_right - 1, beyond, cells[kept])


@lru_cache(maxsize=2)
def _sampled(track: Track, within: Section | None) -> tuple[Rows, Bools]:
    """Every few rows of each block, and whether each is in the section."""
    tables, is_own = [], []
    for path in track.paths:
        for block, border in zip(path.blocks, path.borders.tolist(), strict=False):
            tables.append(Rows(block.rows.table[::SCATTER_STRIDE]))
            is_own.append(
                is_within(path, border + SCATTER_STRIDE * np.arange(len(tables[-1])), within)
            )
    return Rows.joined(tables), np.concatenate(is_own)


def refuse_too_wide(track: Track, spacing: float, reach: float, label: str) -> None:
    """Refuses a band that has too many cells to scatter over, before any work."""
    if (2 * length_of(track) + pi * reach) * reach / spacing**2 > MOST_CELLS:
        raise MomentumError(
            f'"{label}" reaches {reach:,.0f} m from the road, which is too far to scatter it every '
            f"{spacing:g} m. Raise its Spacing"
        )


def hashed(seed: int, *columns: Ints) -> Hashes:
    hashes = np.full(len(columns[0]), seed + 1, dtype=np.uint64)
    for column in columns:
        hashes = scrambled(combined(hashes, np.ascontiguousarray(column)))
    return hashes


def draws(hashes: Hashes, count: int, first: int = 0) -> Floats:
    """Numbers from 0 to 1, (count, hashes), that are the same on every machine."""
    bits = scrambled(combined(hashes, np.arange(first, first + count)[:, None]))
    return (bits >> np.uint64(11)) / 2.0**53
