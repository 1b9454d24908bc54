"""The road's triangles that may come between a vehicle and an anchor."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..common.arrays import Floats, cross, dot, norm
from ..sim.base.tuning import ROPE_SLACK
from ..sim.base.vec import Vec
from ..sim.road.sight import Triangle
from ..track.build import Track
from ..track.layers.mesher.meshing import Detail, build_meshes
from ..track.ribbon.chunks import Chunk

TOLERANCE = 0.02  # m; not the track's, so that how finely it is drawn never changes a race


def blockers_of(track: Track, anchors: Sequence[Vec], hook_range: float) -> list[list[Triangle]]:
    """For each anchor, lists the triangles that may hide it, as offsets from it."""
    found: list[list[Triangle]] = [[] for _ in anchors]
    if not anchors:
        return found
    places, near = np.array(anchors), []
    for chunk in track.chunks():
        rows = chunk.path.excerpt(chunk.start, chunk.stop)
        # Each row is measured only against the anchors that the chunk's ball can reach.
        middle = rows.position.mean(axis=0)
        radius = (norm(rows.position - middle) + rows.width).max()
        close = np.flatnonzero(norm(places - middle) < radius + hook_range)
        apart = (norm(rows.position - places[close, None]) - rows.width).min(axis=1)
        if numbers := close[apart < hook_range].tolist():
            near.append((chunk, numbers))
    solids = _solids([chunk for chunk, _ in near])
    for (_, numbers), solid in zip(near, solids, strict=True):
        for number in numbers:
            corners = solid - places[number]
            a, b, c = np.moveaxis(corners, 1, 0)
            # A solid road is entered through a face that looks at the anchor.
            facing = dot(a, cross(b, c)) < 0
            in_reach = norm(a) - np.maximum(norm(b - a), norm(c - a)) < ROPE_SLACK * hook_range
            found[number] += corners[facing & in_reach].tolist()
    return found


def _solids(chunks: Sequence[Chunk]) -> Iterator[Floats]:
    """The corners of each chunk's triangles. A tunnel's windows are shut by its collision mesh,
    turned to face outward."""
    for chunk, mesh in zip(chunks, build_meshes(chunks, Detail.LOD2, TOLERANCE), strict=True):
        corners = mesh.vertices[mesh.triangles]
        if any(part.profile.is_tunnel for part in chunk.parts()):
            (lining,) = build_meshes([chunk], Detail.COLLISION, TOLERANCE)
            corners = np.vstack([corners, lining.vertices[lining.triangles[:, ::-1]]])
        yield corners
