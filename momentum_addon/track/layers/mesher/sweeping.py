"""Sweeps an outline through rings: triangles, normals and UVs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ....common.arrays import Bools, Floats, Ints, cross, unit
from ...profile.outline import ON_PROFILE, Outline
from .batches import Batch
from .culling import Rings
from .cutting import SweptPart, cut
from .mapping import RingPlaces, cap_uvs, meters_around, numbered_apart, slot_uvs, unrolled_cap
from .mesh import RoadMesh, tidied

NORMAL_REACH = 0.25  # rows each way over which the surface's slope is taken

# A quad's two triangles, for either diagonal: which ring, and which side of the strip.
_RING = np.array([0, 0, 1, 0, 1, 1])
_SIDE = np.array([[0, 1, 1, 0, 1, 0], [0, 1, 0, 1, 1, 0]])


@dataclass(frozen=True, eq=False)
class RingRun:
    """Rings that become one mesh."""

    part: int  # in the batch
    rings: Rings
    ends: tuple[Bools, Bools]  # the points that its first and last ring have
    capped: tuple[bool, bool]


def sweep(
    batch: Batch, outline: Outline, runs: Sequence[RingRun], inner: Bools, solid: bool
) -> Iterator[RoadMesh]:
    """A mesh for each run. Rings between its ends have the `inner` points; one that is left out
    falls onto the one before. A collider is not `solid`."""
    stations = np.concatenate([run.rings.stations for run in runs])
    sizes = np.array([len(run.rings.stations) for run in runs])
    lasts = sizes.cumsum() - 1
    firsts, part = lasts + 1 - sizes, np.array([run.part for run in runs]).repeat(sizes)
    count, width = len(stations), len(outline.smooth)

    behind = np.maximum(stations - NORMAL_REACH, batch.lows[part])
    ahead = np.minimum(stations + NORMAL_REACH, batch.highs[part])
    rows = batch.rows.at(np.concatenate([stations, behind, ahead]))
    sections = outline.section(rows)
    placed = rows.place(sections)
    points = placed[:count]
    normals = _normals(outline, points, placed[2 * count :] - placed[count : 2 * count])

    x, y = (sections[:count, 1:] - sections[:count, :-1]).T
    size = np.sqrt(x * x + y * y).T
    around = np.broadcast_to(meters_around(outline, size), (count, width))

    # A *slot* is one side of one strip of a ring. Every corner takes its values from one.
    slot, ring = np.arange(2 * width - 2), np.arange(count)[:, None]
    point = (slot + 1) // 2
    kept = inner[None].repeat(count, axis=0)
    kept[firsts], kept[lasts] = zip(*(run.ends for run in runs), strict=True)
    if not kept.all():
        shaded_as = np.where(kept[:, point], slot, 2 * _last_kept(kept)[:, point])
        normals = normals.take((shaded_as + ring * len(slot)).ravel(), axis=0)
    kept[:, 1:] &= size > 1e-6
    source = _last_kept(kept)
    distinct, vertex_of = outline.welds
    welded = vertex_of.take(source) + (ring - firsts.repeat(sizes)[:, None]) * len(distinct)
    points, complete = points[:, distinct], kept.all()
    places = RingPlaces(part, batch.along(stations), rows.blend[:count], around, source)
    ring_uvs = slot_uvs(batch, outline, places)
    vertices, uvs = welded[:, point].ravel(), ring_uvs.reshape(count * len(slot), -1)
    quads, surfaces = _quads(outline)
    strips = np.arange(len(outline.drawn)) * 2
    section = np.broadcast_to(sections[:count], (count, width, 2))

    for run, first, last in zip(runs, firsts.tolist(), lasts.tolist(), strict=True):
        slots = quads.take(strips + run.rings.flipped[:, outline.drawn], axis=0)
        slots += ring[first:last, None] * len(slot)
        slots = slots.ravel()
        mesh = RoadMesh(
            points[first : last + 1].reshape(-1, 3),
            vertices.take(slots).reshape(-1, 3),
            normals.take(slots, axis=0),
            uvs.take(slots, axis=0),
            surfaces[None].repeat(last - first, axis=0).ravel(),
        )
        owner = batch.parts[run.part]
        for end, sign, capped in zip((first, last), (-1, 1), run.capped, strict=True):
            if capped:
                cap = outline.cap[:, ::-sign]
                if batch.is_unrolled:
                    flat = unrolled_cap(outline, section[end], cap, ring_uvs[end, 0, 2], sign > 0)
                else:
                    flat = cap_uvs(owner, outline, section[end], cap)
                normal = rows.forward[end] * sign
                mesh = _capped(mesh, welded[end, cap], normal, flat, outline.cap_surface)
        origin = batch.firsts[run.part] - (owner.start - owner.chunk.start)
        if batch.is_unrolled:
            numbered_apart(mesh.uvs, (stations[[first, last]] - origin).tolist())
        if owner.parent or owner.openers:
            own, across = slice(first, last + 1), outline.terms[distinct, 0, ON_PROFILE]
            rings = rows.sliced(first, last), stations[own] - origin, section[own, distinct]
            yield cut(mesh, SweptPart(owner, *rings, across, solid))
        else:
            yield mesh if complete and not any(run.capped) else tidied(mesh)


def _last_kept(kept: Bools) -> Ints:
    return np.maximum.accumulate(kept * np.arange(kept.shape[1]), axis=1)


@lru_cache(maxsize=128)
def _quads(outline: Outline) -> tuple[Ints, Ints]:
    """The six slots of each drawn strip's quad, for one diagonal and then the other; and the
    surface of each triangle in a span."""
    slots = (_RING * len(outline.surfaces) + outline.drawn[:, None, None]) * 2 + _SIDE
    return slots.reshape(-1, 6), outline.surfaces[outline.drawn].repeat(2)


def _normals(outline: Outline, points: Floats, along: Floats) -> Floats:
    """The normal of each slot. It is the true surface's, and so the same in any chunk."""
    across = unit(points[:, 1:] - points[:, :-1])
    joined = outline.smooth[1:-1, None]
    left, right = across.copy(order="F"), across.copy(order="F")
    left[:, 1:] += across[:, :-1] * joined
    right[:, :-1] += across[:, 1:] * joined
    sides = unit(cross(left, along[:, :-1])), unit(cross(right, along[:, 1:]))
    normals = np.empty((*across.shape[:2], 2, 3))
    normals[:, :, 0], normals[:, :, 1] = sides
    return normals.reshape(-1, 3)


def _capped(mesh: RoadMesh, triangles: Ints, normal: Floats, uvs: Floats, surface: int) -> RoadMesh:
    return RoadMesh(
        mesh.vertices,
        np.vstack([mesh.triangles, triangles]),
        np.vstack([mesh.normals, np.tile(normal, (triangles.size, 1))]),
        np.vstack([mesh.uvs, uvs]),
        np.append(mesh.surfaces, np.full(len(triangles), surface)),
    )
