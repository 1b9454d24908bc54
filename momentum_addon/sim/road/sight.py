"""Whether the road or the scenery is between a car and an anchor."""

import numpy as np

from ...common import arrays
from ...track.build import Track
from ...track.layers.mesher.mesh import join
from ...track.layers.mesher.meshing import Detail, build_meshes
from ..base.scenery import Scenery
from ..base.vec import Vec, length, scale, sub

MOUNT = 1.0  # m round an anchor that may be solid: it is often fixed to something


class Sight:
    def __init__(self, track: Track, scenery: Scenery | None, reach: float) -> None:
        self._track, self._scenery, self._reach = track, scenery, reach
        self._near: dict[Vec, tuple[arrays.Floats, arrays.Floats]] = {}

    def is_clear(self, point: Vec, anchor: Vec) -> bool:
        offset = sub(point, anchor)
        distance = length(offset)
        if distance <= MOUNT:
            return True
        if self._scenery and self._scenery.ray(
            point, scale(offset, -1 / distance), distance - MOUNT
        ):
            return False
        if anchor not in self._near:
            self._near[anchor] = self._triangles_near(anchor)
        sides, volumes = self._near[anchor]
        weights = sides @ np.array(offset)
        in_line = (weights >= 0).all(axis=0)
        total, volumes = weights[:, in_line].sum(axis=0), volumes[in_line]
        return not ((volumes < total) & (volumes * distance > total * MOUNT)).any()

    def _triangles_near(self, anchor: Vec) -> tuple[arrays.Floats, arrays.Floats]:
        """Each triangle as the three planes through the anchor and its edges, and six times the
        volume that they hold. A ray from the anchor is then three dot products."""
        near = []
        for chunk in self._track.chunks():
            rows = slice(chunk.start, chunk.stop + 1)
            apart = arrays.norm(chunk.path.position[rows] - anchor) - chunk.path.width[rows]
            if apart.min() < self._reach:
                near.append(chunk)
        mesh = join(build_meshes(near, Detail.LOD2))
        a, b, c = np.moveaxis(mesh.vertices[mesh.triangles] - anchor, 1, 0)
        sides = np.stack([arrays.cross(b, c), arrays.cross(c, a), arrays.cross(a, b)])
        volumes = arrays.dot(a, sides[0])
        facing = volumes < 0  # a solid road is entered through a face that looks at the anchor
        return -sides[:, facing], -volumes[facing]
