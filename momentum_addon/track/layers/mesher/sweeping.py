"""Sweeps an outline through rings: triangles, normals and UVs.

A *slot* is one side of one strip of a ring. Each corner of a triangle takes its vertex, its normal
and its UV from a slot, or from a corner of a cap, which is numbered after the slots.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ....common.arrays import Bools, Floats, Ints, cross, unit
from ...profile.outline import ON_PROFILE, Outline
from ...ribbon.chunks import Part
from .batches import Batch
from .culling import Rings
from .cutting import SweptPart, cut
from .mapping import RingPlaces, at_slots, cap_uvs, meters_around, slot_uvs
from .mesh import RoadMesh, has_three_vertices

NORMAL_REACH = 0.25  # rows each way over which the surface's slope is taken
SAME_POINT = 1e-6  # m

# A quad's two triangles, for either diagonal: which ring, and which side of the strip.
_RING = np.array([0, 0, 1, 0, 1, 1])
_SIDE = np.array([[0, 1, 1, 0, 1, 0], [0, 1, 0, 1, 1, 0]])


@dataclass(frozen=True, eq=False)
class RingRun:
    """Rings that are joined by quads."""

    part: int  # in the batch
    rings: Rings
    ends: tuple[Bools, Bools]  # the points that its first and last ring have
    capped: tuple[bool, bool]


class _Corners(NamedTuple):
    """The values of slots, or of the corners of caps."""

    vertices: Ints
    normals: Floats
    uvs: Floats

    def followed_by(self, more: "_Corners") -> "_Corners":
        return _Corners(
            np.concatenate([self.vertices, more.vertices]),
            np.concatenate([self.normals, more.normals]),
            np.concatenate([self.uvs, more.uvs]),
        )


class _RingTriangles(NamedTuple):
    """Triangles in the order of their rings."""

    corners: Ints  # (triangles, 3)
    surfaces: Ints
    borders: list[int]  # the first triangle of each part of the batch, and then their count

    def of_part(self, number: int) -> tuple[Ints, Ints]:
        own = slice(*self.borders[number : number + 2])
        return self.corners[own], self.surfaces[own]


def sweep(
    batch: Batch, outline: Outline, runs: Sequence[RingRun], inner: Bools, solid: bool
) -> Iterator[tuple[Part, RoadMesh]]:
    """A mesh for each part that has runs, which are given in the order of their parts. Rings
    between a run's ends have only the `inner` points. A collider is not `solid`."""
    if not runs:
        return
    swept = _SweptRings(batch, outline, runs, inner)
    corners, groups = swept.slots(), [swept.quads()]
    if any(True in run.capped for run in runs):
        cap_corners, caps = swept.caps(len(corners.vertices))
        corners = corners.followed_by(cap_corners)
        groups.append(caps)

    for number in sorted({run.part for run in runs}):
        own = [group.of_part(number) for group in groups]
        index, surfaces = map(np.concatenate, zip(*own, strict=True)) if own[1:] else own[0]
        first, stop = swept.vertex_borders[number : number + 2]
        mesh = RoadMesh(
            swept.vertices[first:stop],
            corners.vertices.take(index),
            corners.normals.take(index.ravel(), axis=0),
            corners.uvs.take(index.ravel(), axis=0),
            surfaces,
        )
        part = batch.parts[number]
        yield part, cut(mesh, swept.part(number, solid)) if part.parent or part.openers else mesh


class _SweptRings:
    """The rings of all runs, one after another. A point that a ring does not have, or that is in
    the same place as the one before it, *falls* onto that one."""

    def __init__(
        self, batch: Batch, outline: Outline, runs: Sequence[RingRun], inner: Bools
    ) -> None:
        self._batch, self._outline, self._runs = batch, outline, runs
        stations = np.concatenate([run.rings.stations for run in runs])
        sizes = np.array([len(run.rings.stations) for run in runs])
        parts, count = np.array([run.part for run in runs]).repeat(sizes), len(stations)
        self._ends = sizes.cumsum()[:, None] - 1 - (sizes - 1)[:, None] * (1, 0)  # of each run
        self._borders = parts.searchsorted(np.arange(len(batch.parts) + 1))  # first ring of a part

        behind = np.maximum(stations - NORMAL_REACH, batch.lows[parts])
        ahead = np.minimum(stations + NORMAL_REACH, batch.highs[parts])
        self._rows = batch.rows.at(np.concatenate([stations, behind, ahead]))
        sections = outline.section(self._rows)
        placed = self._rows.place(sections)
        self._sections, self._points = sections[:count], placed[:count]
        self._along = placed[2 * count :] - placed[count : 2 * count]

        x, y = (self._sections[:, 1:] - self._sections[:, :-1]).T
        widths = np.sqrt(x * x + y * y).T
        self._wanted = inner[None].repeat(count, axis=0)
        self._wanted[self._ends] = [run.ends for run in runs]
        self._kept = self._wanted.copy()
        self._kept[:, 1:] &= widths > SAME_POINT
        fallen = _last_chosen(self._kept)

        self._is_vertex = self._kept & ~outline.is_first_again
        numbers = self._is_vertex.cumsum().reshape(count, -1) - 1
        self.vertices = self._points.reshape(-1, 3).compress(self._is_vertex.ravel(), axis=0)
        firsts = np.concatenate([numbers[:, 0], [len(self.vertices)]])[self._borders]
        self.vertex_borders: list[int] = firsts.tolist()  # the first of each part, then their count
        numbers[:, outline.is_first_again] = numbers[:, :1]
        self._vertex_of = (numbers - firsts[parts, None]).take(fallen)  # counted in its part

        around = np.empty(fallen.shape)
        around[:] = meters_around(outline, widths)
        ends = stations[self._ends].repeat(sizes, axis=0)
        blend = self._rows.blend[:count]
        self._places = RingPlaces(parts, stations, ends, blend, around, around.take(fallen))

    def slots(self) -> _Corners:
        uvs = slot_uvs(self._batch, self._outline, self._places)
        vertices = at_slots(self._vertex_of).ravel()
        return _Corners(vertices, self._normals(), uvs.reshape(len(vertices), -1))

    def quads(self) -> _RingTriangles:
        """The triangles between rings, without those that fallen points leave with no area."""
        drawn, slots = self._outline.drawn, 2 * len(self._outline.surfaces)
        has_next = np.full(len(self._kept), True)
        has_next[self._ends[:, 1]] = False
        (near,) = has_next.nonzero()
        flipped = np.concatenate([run.rings.flipped for run in self._runs]).take(drawn, axis=1)
        quads, surfaces = _quads(self._outline)
        corners = quads.take(np.arange(0, len(quads), 2) + flipped, axis=0)
        corners += (near * slots)[:, None, None]
        corners, surfaces = corners.reshape(-1, 3), surfaces[None].repeat(len(near), 0).ravel()
        if not self._kept.all():  # one triangle has a side in the near ring, and one in the far
            has_side = self._kept.take(drawn + 1, axis=1)
            whole = np.stack([has_side[near], has_side[near + 1]], axis=2).ravel()
            corners, surfaces = corners.compress(whole, axis=0), surfaces.compress(whole)
        borders = corners[:, 0].searchsorted(self._borders * slots)
        return _RingTriangles(corners, surfaces, borders.tolist())

    def caps(self, first_corner: int) -> tuple[_Corners, _RingTriangles]:
        """The triangles that close the ends of runs, and their corners."""
        outline = self._outline
        run, is_last = np.nonzero([run.capped for run in self._runs])
        rings = self._ends[run, is_last]
        points = np.where(is_last[:, None, None], outline.cap[:, ::-1], outline.cap)
        points = points.reshape(len(rings), -1)
        vertices = self._vertex_of[rings[:, None], points].ravel()
        normals = self._rows.forward[rings] * (2 * is_last - 1)[:, None]
        flat = self._section_at(rings[:, None], points)
        uvs = cap_uvs(self._batch, outline, self._places.taken(rings), flat)
        (whole,) = has_three_vertices(vertices.reshape(-1, 3)).nonzero()
        borders = rings[whole // len(outline.cap)].searchsorted(self._borders)
        return (
            _Corners(vertices, normals.repeat(points.shape[1], 0), uvs.reshape(len(vertices), -1)),
            _RingTriangles(
                first_corner + 3 * whole[:, None] + np.arange(3),
                np.full(len(whole), outline.cap_surface),
                borders.tolist(),
            ),
        )

    def part(self, number: int, solid: bool) -> SweptPart:
        first, stop = self._borders[number : number + 2]
        rings, points = self._is_vertex[first:stop].nonzero()
        rings += first
        return SweptPart(
            self._batch.parts[number],
            self._rows.taken(rings),
            self._places.stations[rings] - self._batch.chunk_start(number),
            self._section_at(rings, points),
            self._outline.terms[points, 0, ON_PROFILE],
            solid,
        )

    def _section_at(self, rings: Ints, points: Ints) -> Floats:
        return np.broadcast_to(self._sections, (*self._kept.shape, 2))[rings, points]

    def _normals(self) -> Floats:
        """The normal of each slot. It is the true surface's, and so the same in any chunk."""
        points, strips, of_slot = _shading(self._outline)
        placed = self._points.T
        across = unit((placed[:, 1:] - placed[:, :-1]).T).T
        tangents = across.take(strips[0], axis=1) + across.take(strips[1], axis=1)
        normals = unit(cross(tangents.T, self._along.T.take(points, axis=1).T))
        normals = normals.take(of_slot, axis=1).reshape(-1, 3)
        if self._wanted.all():
            return normals
        # A point that is left out is shaded as the right side of the one that it falls onto.
        right_sides = 2 * _last_chosen(self._wanted) - 2 * np.arange(len(self._wanted))[:, None]
        own = np.arange(len(normals)).reshape(len(right_sides), -1)
        shaded_as = np.where(at_slots(self._wanted), own, at_slots(right_sides))
        return normals.take(shaded_as.ravel(), axis=0)


def _last_chosen(chosen: Bools) -> Ints:
    """For each point of each ring, the flat index of the last chosen point up to it."""
    index = np.arange(chosen.size) * chosen.ravel()
    return np.maximum.accumulate(index).reshape(chosen.shape)


@lru_cache(maxsize=128)
def _quads(outline: Outline) -> tuple[Ints, Ints]:
    """The six slots of each drawn strip's quad, for one diagonal and then the other; and the
    surface of each triangle in a span."""
    slots = (_RING * len(outline.surfaces) + outline.drawn[:, None, None]) * 2 + _SIDE
    return slots.reshape(-1, 6), outline.surfaces[outline.drawn].repeat(2)


@lru_cache(maxsize=128)
def _shading(outline: Outline) -> tuple[Ints, Ints, Ints]:
    """A ring has one normal at a smooth point, and two at a crease. Returns the point of each
    normal, the two strips whose directions it averages, and the normal of each slot."""
    own = np.arange(2 * len(outline.surfaces)) // 2
    points = at_slots(np.arange(len(outline.smooth))[None])[0]
    other = np.where(outline.smooth[points], 2 * points - 1 - own, own).clip(0, own[-1])
    sides = np.array([points, np.minimum(own, other), np.maximum(own, other)])
    distinct, of_slot = np.unique(sides, axis=1, return_inverse=True)
    return distinct[0], distinct[1:], of_slot.ravel()
