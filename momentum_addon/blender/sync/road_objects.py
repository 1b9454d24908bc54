"""The objects of a track's road and collision."""

import bpy

from ...track.layers.mesher.meshing import Detail
from . import stored_layers


def chunk_objects(curve: bpy.types.Object, detail: Detail = Detail.LOD0) -> list[bpy.types.Object]:
    """The objects of one level of detail, in order along the track."""
    return stored_layers.road_level(curve, Detail(detail)).objects()
