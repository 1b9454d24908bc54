"""A road's bed: the strip under it that the ground must not rise above.

Under an ordinary road that is the deck's own plane. Under a tube, a wall ride or a loop, it is a
level line beneath all that the road and a car on it take up.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import pairwise
from math import ceil
from typing import NamedTuple

import numpy as np

from ...common.arrays import TINY, Bools, Floats, Ints, runs, smoothstep
from ...common.plan_index import PlanIndex
from ...sim.base.vec import Vec
from ..build import Track
from ..profile.blends import sheet_of
from ..profile.outline import FLAT_ROAD, ProfileBlend
from ..profile.surface import blend_of, profile_points
from ..ribbon.ribbon import GAP, Ribbon
from ..ribbon.rows import Rows
from ..world.clearway import HEADROOM
from .settings import VERGE, FitSettings

STEP = 3.0  # m at most between stations, and between samples across the bed
MAX_ACROSS = 32  # samples
RUN_OFF = 6.0  # m of bed past the end of an open road
BANKS = (0.4, 0.7)  # between these Z of a deck's normal, the bed turns from level to banked
# Sines of slopes: a steeper road gets no fill, and a plumb one has no heading.
STEEP, PLUMB = 0.7, 0.95
UNDER_FLIGHT = 6.0  # m that the bed drops in a gap, which a short jump or a swing dips into
RAMP, LANDING = 30.0, 200.0  # m before and after a gap in which a car may be high in the air
FAR = 1e6  # m that stand for infinity
PER_GROUP, GROUP_TURN = 8, 0.3  # the most stations, and rad of turn, in one group


class Beside(NamedTuple):
    """Pairs of a point and a place on a bed that is directly beside, over or under it."""

    point: Ints
    station: Ints
    share: Floats  # of the way to the next station
    lateral: Floats  # m along `Beds.right`
    outside: Floats  # m from the bed's edge, or zero over it

    def read(self, values: Floats) -> Floats:
        """Interpolates values that are given for each station, at each pair's place."""
        here = values[self.station]
        return here + self.share * (values[self.station + 1] - here)


@dataclass(frozen=True, eq=False)
class Beds:
    """The beds of some roads as one table, with a row for each station of each path."""

    path: Ints
    distance: Floats  # m along its path
    lap: Floats  # m around a closed path, or `FAR` for an open one
    position: Floats  # of the center line
    axes: Floats  # (stations, 3, xyz): the road's right, up and forward
    room: Floats  # (stations, 4): m to the left, right, bottom and top of the road with its cars
    right: Floats  # (stations, xy): a unit vector across the bed, which never flips
    extent: Floats  # (stations, 2): m along `right` to the bed's edges
    height: Floats  # of the bed, under the center line
    slope: Floats  # m that the bed rises for each meter along `right`
    may_fill: Bools
    may_tunnel: Bools
    is_tip: Bools  # the road ends here or is vertical, so the bed has a rounded end
    depth: Floats  # m; this and the fields below are the track's `FitSettings`
    margin: Floats
    falloff: Floats
    max_fill: Floats
    max_cut: Floats

    def __len__(self) -> int:
        return len(self.path)

    @cached_property
    def paths(self) -> list[slice]:
        starts = np.flatnonzero(np.diff(self.path, prepend=-1)).tolist()
        return [slice(*ends) for ends in pairwise([*starts, len(self)])]

    @cached_property
    def samples(self) -> Floats:
        """Points on the bed: (stations, across, xyz)."""
        low, high = self.extent.T[..., None]
        count = min(ceil((high - low).max() / STEP) + 1, MAX_ACROSS)
        lateral = low + (high - low) * np.linspace(0, 1, count)
        plan = self.position[:, None, :2] + lateral[..., None] * self.right[:, None]
        return np.dstack([plan, self.height[:, None] + lateral * self.slope[:, None]])

    def runs(self, mask: Bools) -> Iterator[slice]:
        """The runs of stations in a mask. None goes on from one path to the next."""
        for own in self.paths:
            yield from (slice(own.start + a, own.start + b) for a, b in runs(mask[own]))

    def meters_to(self, mask: Bools) -> Floats:
        """The meters along the road from each station to the nearest one in the mask."""
        paths = ((self.distance[own], mask[own], self.lap[own.start]) for own in self.paths)
        return np.concatenate([_meters_to(*each) for each in paths])

    def bounds(self, reach: Floats | float) -> tuple[Floats, Floats]:
        """For each group of stations, a rectangle that holds everything within `reach` of its
        bed."""
        first, last = self._groups
        beyond = np.broadcast_to(reach, len(self))[:, None]
        ends = (self.extent + beyond * (-1, 1))[..., None] * self.right[:, None]
        ends += self.position[:, None, :2]
        grown = STEP + beyond * np.where(self.is_tip, 1, GROUP_TURN**2)[:, None]
        low, high = ends.min(axis=1) - grown, ends.max(axis=1) + grown
        return (
            np.minimum(np.minimum.reduceat(low, first), low[last]),
            np.maximum(np.maximum.reduceat(high, first), high[last]),
        )

    @cached_property
    def _groups(self) -> tuple[Ints, Ints]:
        """The first and last station of each short and nearly straight length of bed."""
        turn = np.hypot(*np.diff(self.right, axis=0, prepend=self.right[:1]).T)
        count = np.floor(np.cumsum(1 / PER_GROUP + turn / GROUP_TURN))
        is_border = (np.diff(count, prepend=-1) > 0) | self.is_tip
        for own in self.paths:
            is_border[[own.start, own.stop - 1]] = True
        borders = np.flatnonzero(is_border)
        first, last = borders[:-1], borders[1:]
        is_joined = self.path[first] == self.path[last]
        return first[is_joined], last[is_joined]

    def beside(self, points: Floats, reach: Floats | float) -> Beside:
        """Each place where a bed passes a point, if that may be within reach of its edge.

        Only the road abreast of a point counts. On a slope, the road just ahead is as near but
        lower, and would dig the ground away from under this.
        """
        point, group = PlanIndex(*self.bounds(reach)).pairs(points, points)
        x, y = (axis.take(point) for axis in points.T[:2])
        (right_x, right_y), (center_x, center_y) = self.right.T, self.position.T[:2]
        offset = center_y * right_x - center_x * right_y

        def ahead(station: Ints) -> Floats:
            return y * right_x.take(station) - x * right_y.take(station) - offset.take(station)

        low, high = (each[group] for each in self._groups)
        a, b = ahead(low), ahead(high)
        is_between = (a < 0) != (b < 0)
        is_past = np.where(np.abs(a) < np.abs(b), self.is_tip[low], self.is_tip[high])
        kept = np.flatnonzero(is_between | is_past)
        point, low, high = point[kept], low[kept], high[kept]
        x, y, a, b = x[kept], y[kept], a[kept], b[kept]
        for _ in range(PER_GROUP.bit_length()):
            middle = (low + high) // 2
            here = ahead(middle)
            is_later = np.where((a < 0) != (b < 0), (here < 0) == (a < 0), np.abs(b) < np.abs(a))
            is_later |= middle == low
            low, a = np.where(is_later, middle, low), np.where(is_later, here, a)
            high, b = np.where(is_later, high, middle), np.where(is_later, b, here)
        share = (a / (a - b + TINY)).clip(0, 1)
        found = Beside(point, low, share, share, share)
        lateral = (x - found.read(center_x)) * found.read(right_x)
        lateral += (y - found.read(center_y)) * found.read(right_y)
        left, right = map(found.read, self.extent.T)
        outside = np.hypot(np.maximum(left - lateral, lateral - right).clip(0), a + share * (b - a))
        return found._replace(lateral=lateral, outside=outside)


def _meters_to(distance: Floats, mask: Bools, lap: float) -> Floats:
    places = np.concatenate(
        [[-2 * FAR], *(distance[mask] + k * lap for k in (-1, 0, 1)), [3 * FAR]]
    )
    after = places.searchsorted(distance)
    return np.minimum(places[after] - distance, distance - places[after - 1])


class PlacedRoad(NamedTuple):
    track: Track
    origin: Floats  # of its track space
    settings: FitSettings
    anchors: tuple[Vec, ...] = ()  # in track space; the ground must not hide them
    hook_range: float = 0.0  # m


def beds_of(roads: Sequence[PlacedRoad]) -> Beds:
    paths = [(road, path) for road in roads for path in road.track.paths]
    parts = [_bed(road, path, number) for number, (road, path) in enumerate(paths)]
    return Beds(*(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(Beds)))


def _bed(road: PlacedRoad, path: Ribbon, number: int) -> Beds:
    distance = np.linspace(0, path.length, ceil(path.length / STEP) + 1)
    has_ends = not path.closed and all(b.path != path.number for b in road.track.branches)
    if has_ends:
        run_off = np.arange(STEP, RUN_OFF + 1, STEP)
        distance = np.concatenate([-run_off[::-1], distance, path.length + run_off])
    on_road = distance.clip(0, path.length)
    stations = path.stations(on_road)
    rows, count = path.at(stations), len(distance)
    position = rows.position + rows.forward * (distance - on_road)[:, None] + road.origin
    profile = path.profile_index[stations.astype(np.int64).clip(0, len(path) - 2)]

    right, is_plumb = _across(rows), np.abs(rows.forward[:, 2]) > PLUMB
    extent, room = np.empty((count, 2)), np.empty((count, 4))
    drop, slope, is_closed = np.empty(count), np.empty(count), np.full(count, False)
    for index in np.unique(profile):
        own = np.flatnonzero(profile == index)
        blend, alike = FLAT_ROAD if index == GAP else path.profiles[index], rows.taken(own)
        is_closed[own] = blend.closed
        extent[own], drop[own], slope[own], room[own] = _under(alike, blend, right[own])

    is_gap, lap = profile == GAP, path.length if path.closed else FAR
    height = position[:, 2] + drop - road.settings.depth
    is_flown = np.full(count, False)
    for start, stop in runs(is_gap, path.closed):
        own = np.arange(max(start - 1, -path.closed), min(stop + 1, count * (1 + path.closed)))
        _clear_flight(own % count, position, right, extent, height)
        into = (distance - distance[start] + RAMP) % lap
        is_flown |= into < RAMP + (stop - start) * STEP + LANDING
    is_upright = (is_closed | (rows.up[:, 2] > -0.1)) & (np.abs(rows.forward[:, 2]) < STEEP)
    is_tip = is_plumb.copy()
    is_tip[[0, -1]] |= has_ends
    return Beds(
        path=np.full(count, number),
        distance=distance,
        lap=np.full(count, lap),
        position=position,
        axes=np.stack([rows.binormal, rows.up, rows.forward], axis=1),
        room=room,
        right=right,
        extent=extent,
        height=height,
        slope=slope,
        may_fill=is_upright & ~is_gap,
        may_tunnel=~is_flown,
        is_tip=is_tip,
        **{name: np.full(count, float(value)) for name, value in vars(road.settings).items()},
    )


def _across(rows: Rows) -> Floats:
    """Level unit vectors across the road, each on the same side as the one before it."""
    is_plumb = np.abs(rows.forward[:, 2:]) > PLUMB
    right = np.where(is_plumb, rows.binormal[:, :2], rows.forward[:, 1::-1] * (1, -1))
    right /= np.hypot(*right.T)[:, None]
    turns_back = (right[1:] * right[:-1]).sum(axis=1) < 0  # as a road does over a loop
    right[1:] *= 1 - 2 * (turns_back.cumsum()[:, None] % 2)
    return right


def _under(rows: Rows, blend: ProfileBlend, right: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """The `extent`, height above the center line, `slope` and `room` of the bed under rows that
    share a profile."""
    sheet, is_closed = sheet_of(blend), blend.closed
    section = profile_points(sheet.points, rows)
    if blend.is_outer:  # cars need room on all sides of a pipe
        section = np.hstack([section, section + HEADROOM * blend_of(sheet.normals, rows.blend)])
    (left, bottom), (far, top) = section.min(axis=1).T, section.max(axis=1).T
    if blend.is_tunnel:
        _, top = blend.heights(rows.width)
    is_covered = is_closed or blend.is_tunnel or blend.is_outer
    top = top + VERGE if is_covered else np.maximum(top + rows.walls.max(axis=1), HEADROOM) + 0.3
    room = np.column_stack([left, far, bottom, top])
    if is_closed:  # a pipe's bed is level, however the pipe rolls
        lean = np.zeros(len(rows))
        tilt = -rows.forward * rows.forward[:, 2:]
        tilt[:, 2] += 1
        normal = tilt / (np.linalg.norm(tilt, axis=1, keepdims=True) + TINY)
    else:
        lean, normal = 1 - smoothstep((rows.up[:, 2] - BANKS[0]) / np.ptp(BANKS)), rows.up
        overhead = np.stack([room[:, [0, 3]], room[:, [1, 3]]], axis=1)
        overhead[..., 1] *= lean[:, None]
        section = np.concatenate([section, overhead], axis=1)
    gradient = -normal[:, :2] * ((1 - lean) / normal[:, 2].clip(BANKS[0]))[:, None]
    offsets = rows.place(section) - rows.position[:, None]
    lateral, rise = ((offsets[..., :2] * way[:, None]).sum(axis=2) for way in (right, gradient))
    extent = np.column_stack([lateral.min(axis=1) - VERGE, lateral.max(axis=1) + VERGE])
    return extent, (offsets[..., 2] - rise).min(axis=1), (gradient * right).sum(axis=1), room


def _clear_flight(
    own: Ints, position: Floats, right: Floats, extent: Floats, height: Floats
) -> None:
    """Widens and lowers the bed from a lip to its landing. A jump stays over the straight line
    between them, and a swing follows the curve."""
    share = np.linspace(0, 1, len(own))
    lip, landing = own[[0, -1]]
    line = position[lip] + share[:, None] * (position[landing] - position[lip])
    aside = ((line - position[own])[:, :2] * right[own]).sum(axis=1)
    extent[own] += np.column_stack([aside.clip(max=0), aside.clip(min=0)])
    from_road = (np.minimum(share, 1 - share) * (len(own) - 1) - 2).clip(0) * STEP
    chord = height[lip] + share * (height[landing] - height[lip])
    height[own] = np.minimum(height[own], chord) - np.minimum(from_road / 2, UNDER_FLIGHT)
