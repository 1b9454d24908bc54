"""Outlines: the solid cross-sections that are swept along the road."""

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from ...common.arrays import TINY, Bools, Floats, Ints, ragged
from ...sim.road.roof import EAVES, RISE
from .profiles import FLAT, Profile, ProfileKind, polyline_of
from .surface import ProfileRows, blend_of, sized

WALL_THICKNESS = 0.4  # m
STRIP_WIDTH = 0.35  # m of neon along each edge of the deck, at a radius of 1
WALL_ROOM = 0.9  # of the way to the middle that a wall may lean in

# A point has a 2D vector for each of these terms. The first is its place on the profile, in
# half-widths. The others are added to that, each times a meter, a wall's height or its opening.
ON_PROFILE, METER, LEFT_WALL, RIGHT_WALL, LEFT_OPENING, RIGHT_OPENING = range(6)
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

    @property
    def is_tunnel(self) -> bool:
        """Whether it is a tunnel, which starts at its mouth and is never part of a blend."""
        return self.first.is_tunnel

    @property
    def is_flat(self) -> bool:
        """Whether its deck is flat, as a tunnel's is too."""
        return self.first.deck == self.second.deck == FLAT

    @property
    def is_outer(self) -> bool:
        """Whether it is the outside of a pipe, or a blend to or from that."""
        return self.first.is_outer or self.second.is_outer

    @property
    def closed(self) -> bool:
        """Whether its edges meet all along. From a pipe's inside to its outside, it opens out."""
        first, second = self
        return first.closed and second.closed and first.is_outer == second.is_outer

    def heights(self, width: Floats) -> tuple[Floats, Floats]:
        """Meters from the center line up to the lowest and the highest point of either profile,
        for each road width. A tunnel's highest point is the top of its roof's lining."""
        half = width / 2
        if self.is_tunnel:
            return np.zeros_like(half), EAVES + RISE * half
        rises = np.concatenate([polyline_of(profile).points[:, 1] for profile in self])
        return rises.min() * half, rises.max() * half


FLAT_ROAD = ProfileBlend(FLAT, FLAT)


@dataclass(frozen=True, eq=False)
class Outline:
    """Points in order, clockwise as the driver sees them. Strip k joins points k and k + 1."""

    terms: Floats  # (points, 2, TERMS), and as many again for each further control point of a blend
    surfaces: Ints  # per strip
    smooth: Bools  # per point: shaded without a crease
    middle: int  # the point on the center line
    cap: Ints  # triangles that close an end, facing backward
    own: tuple[Bools, Bools]  # in a blend, the points that each profile has by itself
    rank: Ints  # a point is left out of this LOD and those beyond
    shares: Floats  # (2, strips, 2): how far across its surface each side is, for each profile
    sags: tuple[float, float] = (0.0, 0.0)  # half-widths that each profile's facets cut inside it
    cap_surface: Surface = Surface.WALL

    def section(self, rows: ProfileRows) -> Floats:
        """Meters to the right and up: (rows, points, 2), or one row if they are all alike."""
        sizes = rows.added_by(ProfileRows)
        if (sizes == sizes[:1]).all():
            return _even_section(self, tuple(sizes[0].tolist()))
        return self.section_by_row(rows)

    def section_by_row(self, rows: ProfileRows) -> Floats:
        """Meters to the right and up: (rows, points, 2)."""
        controls, owners = self._vectors
        vectors, count = blend_of(controls, rows.blend), len(self.terms)
        section = sized(vectors[:, :count], rows)
        weights = np.ones((TERMS, len(rows), 1, 1))
        weights[LEFT_WALL:LEFT_OPENING, :, 0, 0] = (rows.walls * (1 - rows.opening)).T
        weights[LEFT_OPENING:, :, 0, 0] = rows.opening.T
        added = np.zeros_like(section)
        for term, points in owners:
            own, count = vectors[:, count : count + len(points)], count + len(points)
            if term in self._leaning:
                top = self._leaning[term]
                room = _wall_room(section[:, points[top], 0], own[:, top, 0])
                weights[term, :, 0, 0] = np.minimum(weights[term, :, 0, 0], room)
            added[:, points] += own * weights[term]
        return section + added

    @cached_property
    def _vectors(self) -> tuple[Floats, list[tuple[int, Ints]]]:
        """The control points of each point's place on the profile, and then of each added term for
        the points that have it: (controls, vectors, 2). Also each such term, with those points."""
        controls = self.terms.reshape(len(self.terms), 2, -1, TERMS).transpose(3, 2, 0, 1)
        having = [np.flatnonzero(own.any(axis=(0, 2))) for own in controls]
        owners = [(term, having[term]) for term in range(METER, TERMS) if len(having[term])]
        added = [controls[term][:, points] for term, points in owners]
        return np.concatenate([controls[ON_PROFILE], *added], axis=1), owners

    @cached_property
    def _leaning(self) -> dict[int, int]:
        """For the term of each wall that does not stand upright, which of its points is its top."""
        leans = {
            term: np.abs(self.terms[points, 0, term::TERMS]).sum(axis=1)
            for term, points in self._vectors[1]
            if term in (LEFT_WALL, RIGHT_WALL)
        }
        return {term: int(lean.argmax()) for term, lean in leans.items() if lean.any()}

    @cached_property
    def every_point(self) -> Bools:
        return np.full(len(self.terms), True)

    @cached_property
    def outermost(self) -> Ints:
        """The four points that reach farthest toward the corners, on a road of any usual size."""
        usual = np.zeros(TERMS)
        usual[ON_PROFILE], usual[[METER, LEFT_WALL, RIGHT_WALL]] = 8.0, 1.0
        section = self.terms @ np.resize(usual, self.terms.shape[2])
        return (section.round(6) @ np.array([(1, 1, -1, -1), (1, -1, 1, -1)])).argmax(axis=0)

    @cached_property
    def corners(self) -> Ints:
        """The points that can lie off the line between their neighbors. No other errs more."""
        steps = np.diff(self.terms.reshape(len(self.terms), -1), axis=0)
        steps /= np.linalg.norm(steps, axis=1, keepdims=True) + TINY
        straight = (steps[:-1] * steps[1:]).sum(axis=1) > 1 - 1e-9
        x = self.terms[:, 0, ON_PROFILE::TERMS]
        straight &= (x[:-2] * x[2:] >= 0).all(axis=1)  # each side is trimmed by itself
        return np.flatnonzero(~np.pad(straight, 1))

    @cached_property
    def is_first_again(self) -> Bools:
        """The points that are the first one's vertex with other UVs, as a shell's last point is."""
        return np.append(False, (self.terms[1:] == self.terms[0]).all(axis=(1, 2)))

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


def _wall_room(foot: Floats, lean: Floats) -> Floats:
    """The height at which a wall that leans in stops short of the other one. Its foot is so many
    meters to the right, and it leans so far to the right in each meter."""
    inward = lean * -np.sign(foot)
    return np.where(inward > TINY, WALL_ROOM * np.abs(foot) / np.maximum(inward, TINY), np.inf)


def plain_outline(terms: Floats, surfaces: Ints, middle: int, cap: Ints, shares: Floats) -> Outline:
    """An outline that has a crease at every point, and keeps them all at every LOD."""
    every, rank = np.full(len(terms), True), np.full(len(terms), 9)
    return Outline(
        terms, surfaces, ~every, middle, cap, (every, every), rank, np.array([shares] * 2)
    )


def subdivided(outline: Outline, pieces: Ints) -> Outline:
    """The outline with each strip cut into so many equal pieces. The new points belong to neither
    profile of a blend."""
    point, piece = ragged(np.append(pieces, 1))  # the old point before each new one
    strip, is_old = point[:-1], piece == 0
    sides = (piece[:-1, None] + (0, 1)) / pieces[strip, None]  # of each new strip, across its old
    terms = outline.terms[point]
    terms[:-1] += sides[:, :1, None] * np.diff(outline.terms, axis=0)[strip]
    renumbered = np.flatnonzero(is_old)
    return replace(
        outline,
        terms=terms,
        surfaces=outline.surfaces[strip],
        smooth=outline.smooth[point] | ~is_old,
        middle=int(renumbered[outline.middle]),
        cap=renumbered[outline.cap],
        own=(outline.own[0][point] & is_old, outline.own[1][point] & is_old),
        rank=outline.rank[point],
        shares=outline.shares[:, strip, :1] + sides * np.diff(outline.shares)[:, strip],
    )


def on_profile(points: Floats) -> Floats:
    """The terms of points that lie on the profile."""
    terms = np.zeros((len(points), 2, TERMS))
    terms[..., ON_PROFILE] = points
    return terms


def strip_sides(values: Floats) -> Floats:
    """From a value for each point, those at both sides of each strip."""
    return np.column_stack([values[:-1], values[1:]])


def miters(points: Floats, closed: bool) -> Floats:
    """At each point of a section, or of many, the step that takes both of its facets a meter
    toward the car."""
    along = np.diff(points, axis=-2)
    along[..., 0] += TINY * ~along.any(axis=-1)  # a tight corner can trim one side to nothing
    normal = along[..., ::-1] * (-1, 1) / np.linalg.norm(along, axis=-1, keepdims=True)
    normal = normal.take(range(-1, points.shape[-2]), axis=-2, mode="wrap" if closed else "clip")
    before, after = normal[..., :-1, :], normal[..., 1:, :]
    return (before + after) / np.maximum(1 + (before * after).sum(axis=-1, keepdims=True), 0.5)


def cap_between(above: Ints, below: Ints) -> Ints:
    """The triangles between two lines of points that run from left to right."""
    first = np.column_stack([above[:-1], below[:-1], below[1:]])
    return np.vstack([first, np.column_stack([above[:-1], below[1:], above[1:]])])


def band_outline(inner: Floats, outer: Floats, across: Floats, surface: Surface) -> Outline:
    """A solid band between two lines of points, which are given as terms. `across` is from 0 to 1
    along them. The band is on the right of the inner line, as a deck's slab is."""
    count, numbers = len(inner), np.arange(len(inner))
    surfaces = np.full(2 * count - 1, surface)
    surfaces[count - 1] = NOT_DRAWN
    outline = plain_outline(
        np.concatenate([inner, outer[::-1]]),
        surfaces,
        count // 2,
        cap_between(numbers, 2 * count - 1 - numbers),
        strip_sides(np.concatenate([across, across[::-1]])),
    )
    return replace(outline, cap_surface=surface)
