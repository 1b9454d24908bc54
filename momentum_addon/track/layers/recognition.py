"""Tells whether a saved mesh was built for the track as it is now, when its key cannot say.

A mesh that differs from a fresh one was either changed by the user, and must be kept, or built
before the track changed, and must be replaced. Where the evidence allows both, it is kept.
"""

from collections.abc import Sequence
from dataclasses import replace
from math import isclose
from typing import NamedTuple

import numpy as np

from ...common.arrays import Bools, Floats, Ints, norm
from ..ribbon.chunks import Chunk
from ..ribbon.settings import TILE
from .layer import Instances
from .mesher.mesh import RoadMesh

SAME_PLACE = 5e-4  # m, and as much again for each 2 km out, where float32 is coarser
SAME_UV = 1e-4
SAME_GIRTH = 0.01  # m, of all the rings of a mesh together
SLIGHT, BY_HAND, FAR = 0.05, 1.0, 20.0  # m


class SavedMesh(NamedTuple):
    vertices: Floats
    corners: Ints  # the vertex of each face corner
    uvs: Floats  # per face corner; empty if the user removed them
    figures: tuple[float, ...]  # the rings, triangles and error that it was built with
    surfaces: Ints  # the material slot of each face


def as_first_built(chunk: Chunk) -> Chunk:
    """The chunk as releases without stamps built it. They spent no rings on straight UVs, ramped
    opened walls down in place of a miter, and moved each point of a blend in a straight line."""
    settings = replace(chunk.block.settings, uv_tolerance=0.0)
    block = replace(chunk.block, settings=settings, tiling=None, derived={})
    return replace(chunk, block=replace(block, openers=(), is_first_built=True))


def has_blend(chunk: Chunk) -> bool:
    """Whether a chunk has a profile blend, where an old file's deck may be meters from today's."""
    return any(part.profile.is_blend for part in chunk.block.parts)


def recognize(
    saved: Sequence[SavedMesh], fresh: Sequence[RoadMesh], is_edited: bool
) -> dict[int, int]:
    """Maps the index of each saved mesh that is to be kept to that of the fresh mesh it stands for.
    `is_edited` says that the curve is known to have changed since they were built."""
    if not fresh:
        return {}
    middles = np.array([_middle(mesh.vertices) for mesh in fresh]).reshape(-1, 3)

    def by_distance(mesh: SavedMesh) -> list[int]:
        return norm(middles - _middle(mesh.vertices)).argsort().tolist()

    found: dict[int, int] = {}
    free = set(range(len(fresh)))
    for index, mesh in enumerate(saved):
        for number in by_distance(mesh)[:1]:
            if number in free and not _moved(mesh, fresh[number]).any():
                found[index] = number
                free.remove(number)
    is_turned = not found  # as the whole track might have been
    doubtful: dict[int, int] = {}
    for index, mesh in enumerate(saved):
        nearest = [] if index in found else by_distance(mesh)
        best = next((n for n in nearest if n in free and _has_figures_of(mesh, fresh[n])), None)
        if best is not None and not _is_stale(mesh, fresh[best], is_edited, is_turned):
            doubtful[index] = best
            free.remove(best)
    # An edit reaches a little way into the next chunk, whose border is then the stale one's.
    kept = found | doubtful
    stale = [mesh for index, mesh in enumerate(saved) if index not in kept]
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


def displacement(saved: SavedMesh, vertices: Floats) -> Floats:
    """How far Set Origin or Apply Transform has put a whole mesh from its road, if at all."""
    if len(saved.vertices) != len(vertices) or not len(vertices):
        return np.zeros(3)
    offsets = saved.vertices - vertices
    shift = np.median(offsets, axis=0)
    is_whole = np.median(norm(offsets - shift)) < _slack(saved.vertices)
    return shift if is_whole and norm(shift) > BY_HAND else np.zeros(3)


def is_as_built(saved: SavedMesh, fresh: RoadMesh | Instances) -> bool:
    """Whether a saved mesh equals a fresh one. Its faces may be in any order, since that depends
    on the version of Blender that wrote them."""
    if isinstance(fresh, Instances):
        return not _moved(saved, fresh.position).any()
    if _moved(saved, fresh).any() or not len(saved.uvs) == 3 * len(saved.surfaces) == len(
        fresh.uvs
    ):
        return False
    theirs, ours = (
        np.column_stack([corners, np.repeat(mesh.surfaces, 3), mesh.uvs])
        for corners, mesh in ((saved.corners, saved), (fresh.triangles.ravel(), fresh))
    )
    # Each corner's vertex, slot and UV in one number, in which no change to one hides another's.
    first, second = (np.sort(each @ (1.0, 0.377, 0.731, 0.519)) for each in (theirs, ours))
    return bool(np.allclose(first, second, rtol=0, atol=SAME_UV))


def _is_stale(saved: SavedMesh, fresh: RoadMesh, is_edited: bool, is_turned: bool) -> bool:
    """Whether a mesh that has the fresh one's figures, but differs from it, was built for an
    earlier state of the track. One that the mesher could not have made is the user's work."""
    corners, slack = fresh.triangles.ravel(), _slack(fresh.vertices)
    if len(saved.vertices) != len(fresh.vertices) or len(saved.uvs) != len(corners):
        return False
    theirs = _ring_edges(saved.vertices[saved.corners], saved.uvs, 2 * slack)
    ours = _ring_edges(fresh.vertices[corners], fresh.uvs, slack)
    if len(theirs) < len(ours):
        return False
    if len(theirs) == len(ours) and abs(theirs.sum() - ours.sum()) > SAME_GIRTH:
        return True  # it has other walls, or another width
    respacing = np.abs(np.sort(saved.uvs[:, 1]) - np.sort(fresh.uvs[:, 1])).max()
    if SAME_UV < respacing < SLIGHT / TILE:
        return True  # an edit nearby has shifted its rings, by less than a hand would
    if _moved(saved, fresh).mean() <= 0.5:
        return False
    offsets = saved.vertices - fresh.vertices
    if is_edited or not is_turned or np.ptp(offsets, axis=0).max() < slack:
        return is_edited
    # A mirror numbers the vertices anew, and puts them far away.
    places = np.column_stack([fresh.vertices, np.ones(len(offsets))])
    misfit = offsets - places @ np.linalg.lstsq(places, offsets, rcond=None)[0]
    return bool(np.abs(misfit).max() < slack or norm(offsets.mean(axis=0)) > FAR)


def _ring_edges(points: Floats, uvs: Floats, slack: float) -> Floats:
    """The lengths of the edges that still look like a ring's: both ends have one V, and their Us
    match the length. Modeling or unwrapping spoils some. `points` and `uvs` are per corner."""
    points, uvs = points.reshape(-1, 3, 3), uvs.reshape(-1, 3, 2)
    lengths, steps = norm(np.roll(points, 1, axis=1) - points), np.roll(uvs, 1, axis=1) - uvs
    across, along = np.abs(steps[..., 0]) * TILE, np.abs(steps[..., 1])
    return across[(np.abs(across - lengths) < slack) & (along < SAME_UV)]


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


def _slack(vertices: Floats) -> float:
    return SAME_PLACE * (1 + float(np.abs(vertices).max(initial=0)) / 2000)


def _middle(vertices: Floats) -> Floats:
    return vertices.sum(axis=0) / max(len(vertices), 1)


def _cells(vertices: Floats) -> set[tuple[float, ...]]:
    """The positions of the vertices, rounded to a centimeter."""
    return set(map(tuple, vertices.round(2).tolist()))
