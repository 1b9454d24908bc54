"""The road's triangles that may come between a vehicle and an anchor."""

from collections.abc import Sequence

import numpy as np

from ..common.arrays import cross, dot, norm
from ..sim.base.tuning import ROPE_SLACK
from ..sim.base.vec import Vec
from ..sim.road.sight import Triangle
from ..track.build import Track
from ..track.layers.mesher.meshing import Detail, build_meshes

TOLERANCE = 0.02  # m; not the track's, so that how finely it is drawn never changes a race


def blockers_of(track: Track, anchors: Sequence[Vec], hook_range: float) -> list[list[Triangle]]:
    """For each anchor, as offsets from it."""
    found: list[list[Triangle]] = [[] for _ in anchors]
    if not anchors:
        return found
    places, near = np.array(anchors), []
    for chunk in track.chunks():
        rows = chunk.path.excerpt(chunk.start, chunk.stop)
        apart = (norm(rows.position - places[:, None]) - rows.width).min(axis=1)
        if numbers := np.flatnonzero(apart < hook_range).tolist():
            near.append((chunk, numbers))
    meshes = build_meshes([chunk for chunk, _ in near], Detail.LOD2, TOLERANCE)
    for (_, numbers), mesh in zip(near, meshes, strict=True):
        for number in numbers:
            corners = mesh.vertices[mesh.triangles] - places[number]
            a, b, c = np.moveaxis(corners, 1, 0)
            # A solid road is entered through a face that looks at the anchor.
            facing = dot(a, cross(b, c)) < 0
            in_reach = norm(a) - np.maximum(norm(b - a), norm(c - a)) < ROPE_SLACK * hook_range
            found[number] += corners[facing & in_reach].tolist()
    return found
