"""Reads the road, its strips and its modules as they are seen."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any
from zlib import crc32

import bpy

from ....common.arrays import Floats
from ....common.findings import MomentumError, all_of, some_of
from ....track.build import Track
from ....track.layers.mesher.mesh import RoadMesh
from ....track.layers.mesher.meshing import Detail
from ....track.layers.road import RoadLayer
from ...sync import stored_layers
from ...sync.modules import showing
from ...sync.objects.inspection import is_worked_on
from .. import as_seen
from ..jobs import MOST_NAMES
from ..level import LevelChunk, LevelModule
from ..surfaces import Surfaces
from . import modules

LAYER_NUMBERS = 1000  # numbers reserved for the pieces of each strip and each module


class ChunkReader:
    """Reads chunks as the viewport shows them. It notes the user's changes that the coarser LODs
    and the collision will lack, since those are built afresh."""

    def __init__(self, origin: Floats, surfaces: Surfaces) -> None:
        self._origin, self._surfaces = origin, surfaces
        self._names: set[str] = set()
        # Counts the layers of each kind.
        self._layers: dict[str, Iterator[int]] = defaultdict(count)
        self._lacking: dict[tuple[str, str], list[str]] = defaultdict(list)
        self.objects: list[bpy.types.Object] = []  # those that have been read

    def pieces(self, level: stored_layers.LayerObjects, chunks: Sequence[Any]) -> list[LevelChunk]:
        layer, pieces, names = level.layer, [], self._name_pieces(level)
        lods = [detail.name for detail in (Detail.LOD1, Detail.LOD2) if detail in layer.details]
        depsgraph = bpy.context.evaluated_depsgraph_get()
        for chunk, obj, mesh, additions in self._read(level, chunks):
            if not mesh.polygons:
                raise MomentumError(
                    f"The modifiers of {obj.name} leave it no faces; realize their instances"
                )
            for addition in additions:
                is_solid = Detail.COLLISION in layer.details or isinstance(layer, RoadLayer)
                lacking = lods + ["the collision"] * (
                    is_solid and addition.startswith(as_seen.SHAPE)
                )
                if lacking:
                    self._lacking[all_of(lacking), addition].append(obj.name)
            self._surfaces.dress(mesh, obj.evaluated_get(depsgraph))
            pieces.append(LevelChunk(names[obj], chunk, mesh, self._surfaces.worn_by(obj)))
            self.objects.append(obj)
        return pieces

    def modules(self, track: Track, levels: list[stored_layers.LayerObjects]) -> list[LevelModule]:
        found, going_out = [], (self._origin, self._surfaces)
        for level, (layer, source) in zip(levels, showing.measured(levels), strict=True):
            objects, names = level.objects(), self._name_pieces(level)
            meshes = {Detail.LOD0: modules.meshes_of(objects, *going_out)}
            for detail in [Detail.LOD1, Detail.LOD2] + [Detail.COLLISION] * layer.is_solid:
                meshes[detail] = modules.coarser_meshes(track, layer, source, detail, *going_out)
            for obj, *own in zip(objects, *meshes.values(), strict=True):
                if is_worked_on(obj):
                    self._lacking["LOD1 and LOD2", "your changes"].append(obj.name)
                if all(mesh.polygons for mesh in own):  # a junction can empty one
                    found.append(
                        LevelModule(names[obj], layer.label, dict(zip(meshes, own, strict=True)))
                    )
            self.objects += objects
        return found

    def note_losses(self, level: stored_layers.LayerObjects, chunks: Sequence[Any]) -> None:
        """Notes the user's changes to the objects of a coarser LOD, which are not exported."""
        for _, obj, _, additions in self._read(level, chunks):
            for addition in additions:
                self._lacking[level.label, addition].append(obj.name)

    def warnings(self) -> list[str]:
        return [
            f"{levels} will not have {addition} from {some_of(names, MOST_NAMES)}"
            for (levels, addition), names in self._lacking.items()
        ]

    def _name_pieces(self, level: stored_layers.LayerObjects) -> dict[bpy.types.Object, str]:
        """The exported name of each of a layer's objects. It has the object's own number, which
        stays with its stretch through edits; counting along the road would rename all that follow a
        new piece."""
        kind, names = level.layer.name, {}
        first = LAYER_NUMBERS * next(self._layers[kind])
        for obj in sorted(level.objects(), key=lambda obj: obj.name_full):
            wanted = (f"{kind}_{number:03}" for number in count(first + _number_of(obj)))
            names[obj] = next(name for name in wanted if name not in self._names)
            self._names.add(names[obj])
        return names

    def _read(
        self, level: stored_layers.LayerObjects, chunks: Sequence[Any]
    ) -> Iterator[tuple[Any, bpy.types.Object, bpy.types.Mesh, list[str]]]:
        built = level.layer.build(chunks, level.detail)
        # Asked for once: after each new mesh, Blender 5 would go over the whole scene again.
        depsgraph = bpy.context.evaluated_depsgraph_get()
        for chunk, obj, road in zip(chunks, level.objects(), built, strict=True):
            assert isinstance(road, RoadMesh)
            if obj.data.polygons:  # a junction can empty one
                mesh = as_seen.mesh_of(obj.evaluated_get(depsgraph), self._origin)
                yield chunk, obj, mesh, as_seen.additions(obj, mesh, road)


def _number_of(obj: bpy.types.Object) -> int:
    """The number at the end of an object's name. A renamed object gets a high number from a hash of
    its name."""
    if found := re.search(r"\.([0-9]{3,9})$", obj.name):
        return int(found[1])
    return LAYER_NUMBERS // 2 + crc32(obj.name.encode(errors="replace")) % (LAYER_NUMBERS // 2)
