"""Tells whether a saved mesh was built for the track as it is now, when its key cannot say.

A mesh that differs from a fresh one was either changed by the user, and must be kept, or built
before the track changed, and must be replaced. Where the evidence allows both, it is kept.
"""

from collections.abc import Sequence
from math import isclose
from typing import NamedTuple

import numpy as np

from ...common.arrays import Bools, Floats, Ints, norm
from .layer import Instances
from .mesher.mesh import RoadMesh

SAME_PLACE = 5e-4  # m, and as much again for each 2 km out, where float32 is coarser
SAME_UV = 1e-4


class SavedMesh(NamedTuple):
    vertices: Floats
    corners: Ints  # the vertex of each face corner
    uvs: Floats  # per face corner; empty if the user removed them
    figures: tuple[float, ...]  # the rings, triangles and error that it was built with


def recognise(
    saved: Sequence[SavedMesh], fresh: Sequence[RoadMesh], is_edited: bool
) -> dict[int, int]:
    """Maps the index of each saved mesh that is to be kept to that of the fresh mesh it stands for.
    `is_edited` says that the curve is known to have changed since they were built."""
    middles = np.array([_middle(mesh.vertices) for mesh in fresh]).reshape(-1, 3)
    order = [norm(middles - _middle(mesh.vertices)).argsort().tolist() for mesh in saved]
    found: dict[int, int] = {}
    for index, mesh in enumerate(saved):
        for number in order[index][:1]:
            if number not in found.values() and not _moved(mesh, fresh[number]).any():
                found[index] = number
    is_turned = not found  # as the whole track might have been
    doubtful: dict[int, int] = {}
    for index, mesh in enumerate(saved):
        taken = {*found.values(), *doubtful.values()}
        alike = (n for n in order[index] if n not in taken and _has_figures_of(mesh, fresh[n]))
        best = None if index in found else next(alike, None)
        if best is not None and not _is_stale(mesh, fresh[best], is_edited, is_turned):
            doubtful[index] = best
    # An edit reaches a little way into the next chunk, whose border is then the stale one's.
    stale = [mesh for index, mesh in enumerate(saved) if index not in found | doubtful]
    borders = {cell for mesh in stale for cell in _cells(mesh.vertices)} if doubtful else set()
    return found | {
        index: number
        for index, number in doubtful.items()
        if borders.isdisjoint(_cells(_displaced(saved[index], fresh[number])))
    }


def holds_instances(saved: SavedMesh, fresh: Instances, is_edited: bool) -> bool:
    """Whether saved points are these instances, but for a few that the user moved or deleted."""
    if not _moved(saved, fresh.position).any():
        return True
    shared = _cells(saved.vertices) & _cells(fresh.position)
    return not is_edited and len(shared) > max(len(saved.vertices), len(fresh.position)) / 2


def _is_stale(saved: SavedMesh, fresh: RoadMesh, is_edited: bool, is_turned: bool) -> bool:
    """Judges a mesh that was built with the same figures as the fresh one, but differs from it."""
    if len(saved.vertices) != len(fresh.vertices) or len(saved.corners) != fresh.triangles.size:
        return False  # the user has remodelled it
    moved = _moved(saved, fresh)
    if len(saved.uvs):
        # Sculpting leaves UVs alone, while another width, wall or spacing of rings changes them.
        count = len(moved)
        ours = _vertex_uvs(fresh.triangles.ravel(), fresh.uvs, count)
        differs = np.abs(_vertex_uvs(saved.corners, saved.uvs, count) - ours) > SAME_UV
        remapped = differs.any(axis=1)
        is_unwrapped = differs.mean(axis=0).min() > 0.5 or remapped.mean() > 0.9 > moved.mean() * 2
        if (moved & remapped).any() and not is_unwrapped:
            return True
    if moved.mean() <= 0.5:
        return False
    first, second = fresh.triangles.ravel(), np.roll(fresh.triangles, 1, axis=1).ravel()
    old, new = (mesh.vertices[second] - mesh.vertices[first] for mesh in (saved, fresh))
    slack = 2 * _slack(fresh.vertices)
    is_rigid = np.abs(norm(old) - norm(new)).max() < slack
    if is_edited:  # a straight has no error to be known by
        return bool(is_rigid or fresh.error < SAME_PLACE)
    return bool(is_rigid and is_turned and norm(old - new).max() > slack)


def _has_figures_of(saved: SavedMesh, fresh: RoadMesh) -> bool:
    rings, triangles, error = saved.figures
    is_same_size = (rings, triangles) == (fresh.rings, len(fresh.triangles))
    return is_same_size and isclose(error, fresh.error, rel_tol=1e-4, abs_tol=1e-6)


def _moved(saved: SavedMesh, fresh: RoadMesh | Floats) -> Bools:
    """Which vertices are out of place. If their number differs, the answer is a single True."""
    vertices = fresh.vertices if isinstance(fresh, RoadMesh) else fresh
    if len(saved.vertices) != len(vertices):
        return np.array([True])
    return norm(saved.vertices - vertices) > _slack(vertices)


def _displaced(saved: SavedMesh, fresh: RoadMesh) -> Floats:
    """The saved vertices that are known to be out of place."""
    is_comparable = len(saved.vertices) == len(fresh.vertices)
    return saved.vertices[_moved(saved, fresh)] if is_comparable else saved.vertices[:0]


def _vertex_uvs(corners: Ints, uvs: Floats, count: int) -> Floats:
    """The least U and V at each vertex, which do not depend on the order of the triangles."""
    least = np.full((count, 2), 1e9)
    np.minimum.at(least, corners, uvs)
    return least


def _slack(vertices: Floats) -> float:
    return SAME_PLACE * (1 + float(np.abs(vertices).max(initial=0)) / 2000)


def _middle(vertices: Floats) -> Floats:
    return vertices.sum(axis=0) / max(len(vertices), 1)


def _cells(vertices: Floats) -> set[tuple[float, ...]]:
    """The centimetre that each vertex is in."""
    return set(map(tuple, vertices.round(2).tolist()))
