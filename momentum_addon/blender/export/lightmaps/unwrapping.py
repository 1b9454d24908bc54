"""Unwraps any mesh for a lightmap.

Neighboring faces that point along the same axis form an island, which is projected along that axis.
An island that is too long, or that overlaps itself as a spiral does, is halved repeatedly.
"""

from typing import NamedTuple

import bpy
import numpy as np
from mathutils.bvhtree import BVHTree

from ....common.arrays import Bools, Floats, Ints, cross, norm
from ...base.curve_data import column, indices
from .packing import pack

HALVINGS = 8  # of an island that covers itself, before each of its faces is put alone
LONGEST = 0.5  # of an island, in sides of a square with the mesh's area
MIN_FILL = 0.3  # of its rectangle that a large island must cover
LARGE = 0.002  # of the mesh's area, for an island's rectangle
INSET = 0.01  # of a triangle; those that only touch do not overlap


class _Faces(NamedTuple):
    """A mesh's faces, as arrays."""

    triangles: Ints  # the three corners of each triangle
    owners: Ints  # the face of each triangle
    areas: Floats
    middles: Floats
    of_corner: Ints
    twins: Ints  # for each corner, the one whose edge runs back along its own, or -1


def unwrap(mesh: bpy.types.Mesh) -> tuple[Floats, int]:
    """Returns the lightmap UVs of a mesh's corners, and the lightmap's size in texels."""
    vertices = indices(mesh.loops, "vertex_index")
    points = column(mesh.vertices, "co", 3)[vertices]
    faces, normals = _read(mesh, points, vertices)
    axes = np.abs(normals).argmax(axis=1)
    is_back = np.take_along_axis(normals, axes[:, None], 1)[:, 0] < 0
    seen = np.take_along_axis(points, (axes[faces.of_corner, None] + (1, 2)) % 3, 1)
    seen[is_back[faces.of_corner], 0] *= -1

    groups, total = 2 * axes + is_back, faces.areas.sum()
    for attempt in range(HALVINGS + 2):
        islands = _connected(faces, groups)
        flat, sizes = _laid_flat(faces, islands, seen)
        if attempt > HALVINGS:
            break
        is_bad = _cover_themselves(faces, islands, flat)
        if attempt < HALVINGS:
            boxes = sizes.prod(axis=1)
            is_bad |= sizes.max(axis=1) > LONGEST * np.sqrt(total)
            is_bad |= boxes > np.maximum(
                np.bincount(islands, faces.areas) / MIN_FILL, LARGE * total
            )
        is_bad &= np.bincount(islands) > 1
        if not is_bad.any():
            break
        parts = _halves(faces, islands) if attempt < HALVINGS else np.arange(len(islands))
        groups = islands * len(islands) + parts * is_bad[islands]
    packing = pack(sizes)
    return packing.place(islands[faces.of_corner], flat, sizes), packing.size


def _read(mesh: bpy.types.Mesh, points: Floats, vertices: Ints) -> tuple[_Faces, Floats]:
    """Returns a mesh's faces, and their normals."""
    counts = indices(mesh.polygons, "loop_total")
    of_corner, firsts = np.arange(len(counts)).repeat(counts), counts.cumsum() - counts
    triangles = indices(mesh.loop_triangles, "loops", 3)
    owners, (a, b, c) = of_corner[triangles[:, 0]], points[triangles.T]
    spans = cross(b - a, c - a)
    sums = np.zeros((len(counts), 4))
    np.add.at(sums, owners, np.column_stack([spans, norm(spans) / 2]))
    normals, areas = sums[:, :3], sums[:, 3]

    # By place and not by index, so that an imported mesh with split vertices holds together.
    welded = np.unique(column(mesh.vertices, "co", 3) + 0.0, axis=0, return_inverse=True)[1]
    starts, after = welded.ravel()[vertices], np.arange(len(vertices)) + 1
    after[firsts + counts - 1] = firsts
    edges, backs = starts << 32 | starts[after], starts[after] << 32 | starts
    known, corners, uses = np.unique(edges, return_index=True, return_counts=True)
    back = known.searchsorted(backs).clip(max=len(known) - 1)
    is_paired = (known[back] == backs) & (uses[back] == 1) & (uses[known.searchsorted(edges)] == 1)
    middles = np.add.reduceat(points, firsts) / counts[:, None]
    twins = np.where(is_paired, corners[back], -1)
    return _Faces(triangles, owners, areas, middles, of_corner, twins), normals


def _connected(faces: _Faces, groups: Ints) -> Ints:
    """Numbers the sets of faces that hang together within a group."""
    a, b = faces.of_corner, faces.of_corner[faces.twins]
    joined = (faces.twins >= 0) & (groups[a] == groups[b])
    a, b, roots = a[joined], b[joined], np.arange(len(groups))
    while (apart := roots[a] != roots[b]).any():
        a, b = a[apart], b[apart]
        np.minimum.at(roots, roots[a], roots[b])
        while not np.array_equal(higher := roots[roots], roots):
            roots = higher
    return np.unique(roots, return_inverse=True)[1]


def _laid_flat(faces: _Faces, islands: Ints, seen: Floats) -> tuple[Floats, Floats]:
    """Each corner's place in its island's rectangle, and the rectangles' sizes. An island has its
    true area, and is turned along its length if that makes its rectangle smaller."""
    own = islands[faces.of_corner]
    order = own.argsort(kind="stable")
    firsts = own[order].searchsorted(np.arange(islands.max() + 1))
    points = seen[:, 0] + 1j * seen[:, 1]
    points -= (np.add.reduceat(points[order], firsts) / np.bincount(own))[own]
    a, b, c = points[faces.triangles.T]
    shown = np.bincount(islands[faces.owners], np.abs(((b - a).conj() * (c - a)).imag) / 2)
    points *= np.sqrt((np.bincount(islands, faces.areas) / (shown + 1e-30)).clip(1, 3))[own]

    def boxed(points: np.ndarray) -> tuple[Floats, Floats]:
        flat = np.column_stack([points.real, points.imag])
        lows, highs = (
            extreme.reduceat(flat[order], firsts) for extreme in (np.minimum, np.maximum)
        )
        return flat - lows[own], highs - lows

    lengthwise = np.exp(-0.5j * np.angle(np.add.reduceat(points[order] ** 2, firsts)))
    (flat, sizes), (turned, turned_sizes) = boxed(points), boxed(points * lengthwise[own])
    is_better = (turned_sizes.prod(axis=1) < 0.99 * sizes.prod(axis=1))[:, None]
    return np.where(is_better[own], turned, flat), np.where(is_better, turned_sizes, sizes)


def _cover_themselves(faces: _Faces, islands: Ints, flat: Floats) -> Bools:
    """Whether each island overlaps itself.

    One that does has a flipped triangle, or a triangle that the island's own rim passes over. To
    find those with a BVH tree, each island is laid at its own height, and a fence is stood on its
    rim.
    """
    own = islands[faces.owners]
    a, b, c = flat[faces.triangles.T]
    areas = (b - a)[:, 0] * (c - a)[:, 1] - (b - a)[:, 1] * (c - a)[:, 0]
    found = np.bincount(own, areas < -1e-9) > 0
    # An island of three faces or fewer cannot wind over itself.
    is_tried = (np.bincount(islands)[own] > 3) & (areas > 1e-9)
    triangles, own = faces.triangles[is_tried], own[is_tried]
    twins = faces.twins[triangles]
    on_rim = ((twins < 0) | (islands[faces.of_corner[twins]] != own[:, None])).any(axis=1)
    if not on_rim.any():
        return found
    floors = np.unique(own, return_inverse=True)[1] * 1.0
    corners = np.dstack([flat[triangles], floors[:, None].repeat(3, axis=1)])
    middles = corners.mean(axis=1, keepdims=True)
    posts = (corners + 2 * INSET * (middles - corners))[on_rim]
    ends, up = np.roll(posts, 1, axis=1), np.array([0, 0, 0.25])
    # The ends of a fence rise from below the floor to above it, so that all of its length crosses.
    fences = np.stack([posts - up, posts + up, ends - up, ends - up, posts + up, ends + up], axis=2)
    pairs = _tree(corners + INSET * (middles - corners)).overlap(_tree(fences))
    under, over = np.array(pairs, dtype=np.int64).reshape(-1, 2).T
    found[own[under[under != np.flatnonzero(on_rim)[over // 6]]]] = True
    return found


def _tree(corners: Floats) -> BVHTree:
    points = corners.reshape(-1, 3)
    triangles = np.arange(len(points)).reshape(-1, 3)
    return BVHTree.FromPolygons(points.tolist(), triangles.tolist(), all_triangles=True)


def _halves(faces: _Faces, islands: Ints) -> Ints:
    """For each face, which half of its island it is in, along the axis in which that is longest."""
    counts = np.bincount(islands)
    means = np.column_stack([np.bincount(islands, axis) / counts for axis in faces.middles.T])
    offsets = faces.middles - means[islands]
    spreads = np.column_stack([np.bincount(islands, axis * axis) for axis in offsets.T])
    along = np.take_along_axis(offsets, spreads.argmax(axis=1)[islands, None], 1)[:, 0]
    return (along > 0).astype(np.int64)
