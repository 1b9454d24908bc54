"""The solid cross-section that is swept along the road: deck, walls, underside and rails."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property, lru_cache
from math import ceil
from typing import NamedTuple

import numpy as np

from ...common.arrays import TINY, Bools, Floats, Ints
from ...sim.road.profile import SLAB_THICKNESS
from .profiles import FLAT, Polyline, Profile, ProfileKind, polyline_of
from .surface import ProfileRows, profile_points

WALL_THICKNESS = 0.4  # m
STRIP_WIDTH = 0.35  # m of neon along each edge of the deck, at a radius of 1
BAND = 0.85  # of a wall's height, above which it is neon
CHAMFER = 0.1  # m that an opened wall's outer edge drops, to lie under a branch's deck
RAIL_SIZE = 0.25  # m from the middle of a cage's rail to its corners
# A twisted quad errs in proportion to its width, so narrow lanes save rings.
LANE_WIDTH = 4.0  # m
MAX_LANES = 4  # per half-width

# A point has a 2D vector for each of these terms. The first is its place on the profile, in
# half-widths. The others are added to that, each times a metre, a wall's height or its opening.
ON_PROFILE, METRE, LEFT_WALL, RIGHT_WALL, LEFT_OPENING, RIGHT_OPENING = range(6)
TERMS = 6
NOT_DRAWN = -1


class Surface(IntEnum):
    """The material slots of a chunk."""

    DECK = 0
    EDGE = 1
    WALL = 2
    RAIL = 3


class ProfileBlend(NamedTuple):
    """A profile, or a blend from one to another."""

    first: Profile
    second: Profile

    @property
    def is_blend(self) -> bool:
        return self.first != self.second

    @property
    def is_cage(self) -> bool:
        return not self.is_blend and self.first.kind is ProfileKind.CAGE


FLAT_ROAD = ProfileBlend(FLAT, FLAT)


@dataclass(frozen=True, eq=False)
class Outline:
    """Points in order, clockwise as the driver sees them. Strip k joins points k and k + 1."""

    terms: Floats  # (points, 2, TERMS), or twice the terms for a blend
    surfaces: Ints  # per strip
    smooth: Bools  # per point: shaded without a crease
    middle: int  # the point on the centre line
    cap: Ints  # triangles that close an end, facing backward
    own: tuple[Bools, Bools]  # in a blend, the points that each profile has by itself
    rank: Ints  # a point is left out of this LOD and those beyond
    shares: Floats  # (2, strips, 2): how far across its surface each side is, for each profile
    sag: float = 0.0  # half-widths

    def section(self, rows: ProfileRows) -> Floats:
        """Metres to the right and up: (rows, points, 2), or one row if they are all alike."""
        sizes = rows.added_by(ProfileRows)
        if (sizes == sizes[:1]).all():
            return _even_section(self, tuple(sizes[0].tolist()))
        return self.section_by_row(rows)

    def section_by_row(self, rows: ProfileRows) -> Floats:
        weights = np.ones((TERMS - 1, len(rows)))
        weights[1:3], weights[3:] = (rows.walls * (1 - rows.opening)).T, rows.opening.T
        if self.terms.shape[2] > TERMS:
            weights = np.vstack([weights * (1 - rows.blend), weights * rows.blend])
        # Not `@`: BLAS rounds a row by its place in the matrix, and borders must match exactly.
        added = np.multiply(self._added, weights[:, None, None], order="C").sum(axis=0).T
        on_profiles = self.terms[..., ON_PROFILE::TERMS]
        return profile_points(on_profiles[..., 0], on_profiles[..., -1], rows) + added

    @cached_property
    def _added(self) -> Floats:
        """The terms that are added to a point of the profile: (terms, 2, points, 1)."""
        return np.delete(self.terms, np.s_[ON_PROFILE::TERMS], axis=2).T[..., None]

    @cached_property
    def outermost(self) -> Ints:
        """The four points that reach farthest toward the corners, on a road of any usual size."""
        usual = np.zeros(TERMS)
        usual[ON_PROFILE], usual[[METRE, LEFT_WALL, RIGHT_WALL]] = 8.0, 1.0
        section = self.terms @ np.resize(usual, self.terms.shape[2])
        return (section.round(6) @ np.array([(1, 1, -1, -1), (1, -1, 1, -1)])).argmax(axis=0)

    @cached_property
    def corners(self) -> Ints:
        """The points that do not always lie between their neighbours, and so can err more."""
        steps = np.diff(self.terms.reshape(len(self.terms), -1), axis=0)
        steps /= np.linalg.norm(steps, axis=1, keepdims=True) + TINY
        straight = (steps[:-1] * steps[1:]).sum(axis=1) > 1 - 1e-9
        x = self.terms[:, 0, ON_PROFILE::TERMS]
        straight &= (x[:-2] * x[2:] >= 0).all(axis=1)  # each side is trimmed by itself
        return np.flatnonzero(~np.pad(straight, 1))

    @cached_property
    def welds(self) -> tuple[Ints, Ints]:
        """The points that are vertices, and each point's vertex. The last point of a shell is
        its first again, with other UVs."""
        own = (self.terms != self.terms[0]).any(axis=(1, 2))
        return np.append(0, np.flatnonzero(own)), own.cumsum() * own

    @cached_property
    def drawn(self) -> Ints:
        return np.flatnonzero(self.surfaces != NOT_DRAWN)

    @cached_property
    def islands(self) -> Ints:
        """For each strip, the number of its band: the road's top, or a solid piece of the rest."""
        kinds = np.digitize(self.surfaces, (Surface.DECK, Surface.WALL))
        return ((np.diff(kinds, prepend=0) != 0) & (kinds > 0)).cumsum()


@lru_cache(maxsize=128)
def _even_section(outline: Outline, sizes: tuple[float, ...]) -> Floats:
    row = ProfileRows.zeros(1)
    row.added_by(ProfileRows)[:] = sizes
    return outline.section_by_row(row)


@lru_cache(maxsize=128)
def road_outline(blend: ProfileBlend, width: float) -> Outline:
    return _cage(width) if blend.is_cage else _shell(blend, width)


@cache
def hoop_outline() -> Outline:
    """The outline of a cage's hoop. It lies just outside the floor, so the two do not flicker."""
    line = polyline_of(Profile(ProfileKind.CAGE))
    outward = -mitres(line.points, closed=True)
    terms = np.concatenate([_on_profile(line.points), _on_profile(line.points)[::-1]])
    terms[:, :, METRE] = np.vstack([outward * 0.03, outward[::-1] * (SLAB_THICKNESS + 0.1)])
    count = len(line.points)
    surfaces = np.full(2 * count - 1, Surface.RAIL)
    surfaces[count - 1] = NOT_DRAWN
    inner = np.arange(count)
    shares = _sides(np.concatenate([line.across, line.across[::-1]]) / 2 + 0.5)
    return _plain(terms, surfaces, count // 2, _quads(inner, 2 * count - 1 - inner), shares)


@lru_cache(maxsize=128)
def collision_outline(blend: ProfileBlend, width: float) -> Outline:
    """The outline of only what a car can touch: the deck and the inside of the walls."""
    own = [_lanes(polyline_of(profile), width) for profile in blend]
    across = np.union1d(*own)
    versions = []
    for profile in blend[: 1 + blend.is_blend]:
        inner, _, wall, _ = _parts(profile, across)
        versions.append(np.concatenate([inner[:1] + wall[0], inner, inner[-1:] + wall[1]]))
    surfaces = np.array([Surface.WALL, *[Surface.DECK] * (len(across) - 1), Surface.WALL])
    first, second = (np.pad(np.isin(across, points), 1, constant_values=True) for points in own)
    count = len(across) + 2
    return Outline(
        terms=np.concatenate(versions, axis=2),
        surfaces=surfaces,
        smooth=np.full(count, False),
        middle=1 + int(np.abs(across).argmin()),
        cap=np.empty((0, 3), dtype=np.int64),
        own=(first, second),
        rank=np.full(count, 9),
        shares=np.array([np.vstack([(1, 0), _sides(across / 2 + 0.5), (0, 1)])] * 2),
        sag=max(polyline_of(profile).sag for profile in blend),
    )


def _shell(blend: ProfileBlend, width: float) -> Outline:
    lines = [polyline_of(profile) for profile in blend]
    edges = [round(1 - min(STRIP_WIDTH / (line.half_length * width / 2), 0.1), 6) for line in lines]
    own_under = [_lanes(line, width) for line in lines]
    own_top = [np.union1d(lanes, (-e, e)) for lanes, e in zip(own_under, edges, strict=True)]
    top, under = np.union1d(*own_top), np.union1d(*own_under)[::-1]

    versions = []
    for profile in blend[: 1 + blend.is_blend]:
        inner, _, wall, lip = _parts(profile, top)
        outer, normal, _, _ = _parts(profile, under)
        outer[:, :, METRE] = -SLAB_THICKNESS * normal
        outer[[-1, 0]] += lip
        chamfer = np.zeros_like(lip)
        chamfer[0, 1, LEFT_OPENING] = chamfer[1, 1, RIGHT_OPENING] = -CHAMFER
        foot = inner[[0, -1]]
        left, right = np.stack([foot + BAND * wall, foot + wall, foot + wall + lip + chamfer], 1)
        versions.append(np.concatenate([outer[-1:], left[::-1], inner, right, outer]))

    def arranged(on_top: Bools, beneath: Bools, on_walls: bool) -> Bools:
        return np.concatenate([[on_walls] * 4, on_top, [on_walls] * 3, beneath])

    side = NOT_DRAWN if all(profile.closed for profile in blend) else Surface.WALL
    wall_strips = [Surface.WALL, Surface.RAIL, Surface.RAIL, side]
    deck = np.where(np.abs(top[:-1] + top[1:]) / 2 > edges[0], Surface.EDGE, Surface.DECK)
    creases = np.concatenate([line.across[~line.smooth] for line in lines] + [[-1, 1]]).round(6)
    smooth = arranged(~np.isin(top, creases), ~np.isin(under, creases), False)
    first, second = (
        arranged(np.isin(top, a), np.isin(under, b), True)
        for a, b in zip(own_top, own_under, strict=True)
    )

    # Far away, a round profile does with every second or fourth of its points.
    rank = np.full(len(smooth), 9)
    if not blend.is_blend and blend.first.kind in (ProfileKind.HALF_PIPE, ProfileKind.TUBE):
        number = np.abs(np.arange(len(under)) - len(under) // 2)
        level = np.where(number % 2, 1, np.where(number % 4, 2, 9))
        level[[0, -1]] = 9
        rank[4 + np.searchsorted(top, under)] = rank[-len(under) :] = level

    above = 4 + np.arange(len(top))
    below = len(smooth) - 1 - np.searchsorted(under[::-1], top)
    below[len(top) // 2 :] = (
        len(smooth) - np.searchsorted(under[::-1], top, "right")[len(top) // 2 :]
    )
    end = above[-1]
    wall_caps = [(0, 3, 4), (0, 2, 3), (0, 1, 2)]
    wall_caps += [(end, end + 1, end + 4), (end + 1, end + 2, end + 4), (end + 2, end + 3, end + 4)]
    return Outline(
        terms=np.concatenate(versions, axis=2),
        surfaces=np.concatenate(
            [wall_strips[::-1], deck, wall_strips, [Surface.WALL] * (len(under) - 1)]
        ).astype(np.int64),
        smooth=smooth,
        middle=4 + int(np.abs(top).argmin()),
        cap=np.vstack([_quads(above, below), np.array(wall_caps)[:, ::-1]]),
        own=(first, second),
        rank=rank,
        shares=np.array([_shell_shares(top, under, deck, edges[0], edge) for edge in edges]),
        sag=max(line.sag for line in lines),
    )


def _shell_shares(top: Floats, under: Floats, deck: Ints, strip: float, edge: float) -> Floats:
    """The deck and the underside run from left to right, edges outward, walls upward, and rails up
    and then outward. Across the profile, the edges start at `strip` and the deck ends at `edge`."""
    outward = _sides((np.abs(top) - strip) / (1 - strip))
    on_top = np.where((deck == Surface.DECK)[:, None], _sides(top / edge / 2 + 0.5), outward)
    right = np.array([(0, 1), (0, 0.5), (0.5, 1), (1, 0)])
    return np.vstack([right[::-1, ::-1], on_top, right, _sides(under / 2 + 0.5)])


def _sides(values: Floats) -> Floats:
    """From a value for each point, those at both sides of each strip."""
    return np.column_stack([values[:-1], values[1:]])


def _cage(width: float) -> Outline:
    """A floor, and a rail along each corner. The other five faces are open to look through."""
    edge = 0.5 - min(STRIP_WIDTH / (width / 2), 0.05)
    floor = _on_profile(
        np.array([(x, 0.0) for x in (-0.5, -edge, 0, edge, 0.5, 0.5, 0, -0.5, -0.5)])
    )
    floor[5:8, 1, METRE] = -SLAB_THICKNESS
    loops = [floor]
    surfaces: list[int] = [
        Surface.EDGE,
        Surface.DECK,
        Surface.DECK,
        Surface.EDGE,
        *[Surface.WALL] * 4,
    ]
    cap = [(0, 7, 1), (1, 7, 6), (1, 6, 2), (2, 6, 3), (3, 6, 5), (3, 5, 4)]
    shares = [np.array([(2, 0), (0, 1), (1, 2), (0, 2), (2, 0), (2, 1), (1, 0), (0, 2)]) / 2]
    line = polyline_of(Profile(ProfileKind.CAGE))
    diamond = np.array([(-1, 0), (0, 1), (1, 0), (0, -1), (-1, 0)]) * RAIL_SIZE
    for corner, inward in zip(line.points, mitres(line.points, closed=True), strict=True):
        if corner[0]:
            first = sum(map(len, loops))
            loops.append(_on_profile(np.tile(corner, (len(diamond), 1))))
            loops[-1][:, :, METRE] = diamond - inward * RAIL_SIZE * 0.7
            surfaces += [NOT_DRAWN, *[Surface.RAIL] * 4]
            shares.append(_sides(np.array([0, 0, 1, 2, 3, 4]) / 4))
            cap += [(first, first + 2, first + 1), (first, first + 3, first + 2)]
    return _plain(np.concatenate(loops), np.array(surfaces), 2, np.array(cap), np.vstack(shares))


def _plain(terms: Floats, surfaces: Ints, middle: int, cap: Ints, shares: Floats) -> Outline:
    every, rank = np.full(len(terms), True), np.full(len(terms), 9)
    return Outline(
        terms, surfaces, ~every, middle, cap, (every, every), rank, np.array([shares] * 2)
    )


def _lanes(line: Polyline, width: float) -> Floats:
    """Where the polyline's own points lie across it, and more on its long facets."""
    lane = max(LANE_WIDTH / (width / 2), 1 / MAX_LANES)
    lengths = np.linalg.norm(np.diff(line.points, axis=0), axis=1)
    parts = [
        np.linspace(start, stop, ceil(length / lane - 1e-6) + 1)
        for start, stop, length in zip(line.across, line.across[1:], lengths, strict=False)
    ]
    return np.unique(np.concatenate(parts).round(6))


def _parts(profile: Profile, across: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """Terms of the deck, its normals, and for each side terms of the wall's rise and thickness."""
    line = polyline_of(profile)
    line = Polyline(line.across.round(6), line.points, line.smooth, line.sag)
    normals = mitres(line.points, profile.closed)
    wall, lip = np.zeros((2, 2, 2, TERMS))
    if not profile.closed:
        wall[0, :, LEFT_WALL], wall[1, :, RIGHT_WALL] = normals[[0, -1]]
        lip[:, :, METRE] = normals[[0, -1], ::-1] * ((-1, 1), (1, -1)) * WALL_THICKNESS
    return _on_profile(line.at(across, line.points)), line.at(across, normals), wall, lip


def _on_profile(points: Floats) -> Floats:
    terms = np.zeros((len(points), 2, TERMS))
    terms[..., ON_PROFILE] = points
    return terms


def mitres(points: Floats, closed: bool) -> Floats:
    """At each point of a section, or of many, the step that takes both of its facets a metre
    toward the car."""
    along = np.diff(points, axis=-2)
    along[..., 0] += TINY * ~along.any(axis=-1)  # a tight corner can trim one side to nothing
    normal = along[..., ::-1] * (-1, 1) / np.linalg.norm(along, axis=-1, keepdims=True)
    normal = normal.take(range(-1, points.shape[-2]), axis=-2, mode="wrap" if closed else "clip")
    before, after = normal[..., :-1, :], normal[..., 1:, :]
    return (before + after) / np.maximum(1 + (before * after).sum(axis=-1, keepdims=True), 0.5)


def _quads(above: Ints, below: Ints) -> Ints:
    first = np.column_stack([above[:-1], below[:-1], below[1:]])
    return np.vstack([first, np.column_stack([above[:-1], below[1:], above[1:]])])
