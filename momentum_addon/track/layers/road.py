"""The layers that are swept from a track's profile: the road, and its collision."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..ribbon.chunks import Chunk
from .layer import Layer
from .mesher.mesh import RoadMesh
from .mesher.meshing import Detail, build_meshes


class SweptLayer(Layer):
    """A layer that the mesher builds. It has no settings but the track's, which chunks hold."""

    name = "Road"

    def build(self, stretches: Sequence[Chunk], detail: Detail) -> Iterator[RoadMesh]:
        return build_meshes(stretches, detail)


@dataclass(frozen=True)
class RoadLayer(SweptLayer):
    details = (Detail.LOD0, Detail.LOD1, Detail.LOD2)
    uses_material_sets = True


@dataclass(frozen=True)
class CollisionLayer(SweptLayer):
    details = (Detail.COLLISION,)
