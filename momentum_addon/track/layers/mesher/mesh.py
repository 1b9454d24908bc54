"""A triangle mesh, and what can be done to one."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from ....common.arrays import Bools, Floats, Ints, unit

SLIVER = 1e-3  # m; a vertex that is nearer to a cut than this is cut away


@dataclass(frozen=True, eq=False)
class RoadMesh:
    vertices: Floats
    triangles: Ints
    normals: Floats  # per triangle corner
    uvs: Floats  # per triangle corner
    surfaces: Ints  # per triangle
    rings: int = 0  # not counting one shared with the next chunk
    error: float = 0.0  # m


EMPTY = RoadMesh(
    np.empty((0, 3)), np.empty((0, 3), int), np.empty((0, 3)), np.empty((0, 2)), np.empty(0, int)
)


def join(parts: Iterable[RoadMesh]) -> RoadMesh:
    meshes = list(parts)
    if len(meshes) <= 1:
        return meshes[0] if meshes else EMPTY
    offsets = np.cumsum([0] + [len(mesh.vertices) for mesh in meshes[:-1]])
    return RoadMesh(
        vertices=np.vstack([mesh.vertices for mesh in meshes]),
        triangles=np.vstack([m.triangles + n for m, n in zip(meshes, offsets, strict=True)]),
        normals=np.vstack([mesh.normals for mesh in meshes]),
        uvs=np.vstack([mesh.uvs for mesh in meshes]),
        surfaces=np.concatenate([mesh.surfaces for mesh in meshes]),
        rings=sum(mesh.rings for mesh in meshes),
        error=max(mesh.error for mesh in meshes),
    )


def only(mesh: RoadMesh, chosen: Bools) -> RoadMesh:
    """The chosen triangles, with all of the vertices."""
    corners = np.repeat(chosen, 3)
    return replace(
        mesh,
        triangles=mesh.triangles.compress(chosen, axis=0),
        normals=mesh.normals.compress(corners, axis=0),
        uvs=mesh.uvs.compress(corners, axis=0),
        surfaces=mesh.surfaces[chosen],
    )


def has_three_vertices(triangles: Ints) -> Bools:
    a, b, c = triangles.T
    return (a != b) & (b != c) & (c != a)


def tidied(mesh: RoadMesh) -> RoadMesh:
    """The mesh without triangles that use a vertex twice, or vertices that nothing uses."""
    whole = has_three_vertices(mesh.triangles)
    if not whole.all():
        mesh = only(mesh, whole)
    used = np.zeros(len(mesh.vertices), dtype=bool)
    used[mesh.triangles.ravel()] = True
    renumbered = (used.cumsum() - 1).take(mesh.triangles)
    return replace(mesh, vertices=mesh.vertices.compress(used, axis=0), triangles=renumbered)


def clipped(mesh: RoadMesh, outside: Floats) -> RoadMesh:
    """The part of a mesh where `outside`, given per vertex and linear between, is positive."""
    outside = np.where(np.abs(outside) < SLIVER, -SLIVER, outside)
    kept = (outside > 0)[mesh.triangles]
    count = kept.sum(axis=1)
    corners = np.arange(mesh.triangles.size).reshape(-1, 3)
    # Each triangle that is cut is turned so that its odd corner comes first.
    cut = np.flatnonzero((count == 1) | (count == 2))
    odd = (kept[cut] == (count[cut] == 1)[:, None]).argmax(axis=1)
    a, b, c = (corners[cut, (odd + k) % 3] for k in range(3))
    start, end = np.concatenate([a, a]), np.concatenate([b, c])

    vertex = mesh.triangles.ravel()
    near, far = outside[vertex[start]], outside[vertex[end]]
    share = (near / (near - far))[:, None]

    def extended(values: Floats) -> Floats:
        return np.vstack([values, values[start] + share * (values[end] - values[start])])

    edges = np.sort([vertex[start], vertex[end]], axis=0)
    _, first, which = np.unique(edges[0] * len(outside) + edges[1], True, True)
    behind, beyond = mesh.vertices[vertex[start[first]]], mesh.vertices[vertex[end[first]]]
    new_vertices = behind + share[first] * (beyond - behind)
    vertex = np.concatenate([vertex, len(outside) + which])
    ab, ac = corners.size + np.arange(2 * len(cut)).reshape(2, -1)
    tip = count[cut] == 1
    pieces = [np.column_stack(three) for three in ((a, ab, ac), (ab, b, c), (ab, c, ac))]
    result = np.vstack([corners[count == 3], pieces[0][tip], pieces[1][~tip], pieces[2][~tip]])
    source = np.concatenate([np.flatnonzero(count == 3), cut[tip], cut[~tip], cut[~tip]])
    return tidied(
        replace(
            mesh,
            vertices=np.vstack([mesh.vertices, new_vertices]),
            triangles=vertex[result],
            normals=unit(extended(mesh.normals)[result.ravel()]),
            uvs=extended(mesh.uvs)[result.ravel()],
            surfaces=mesh.surfaces[source],
        )
    )
