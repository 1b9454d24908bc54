"""Turns what is stored on a curve into its layers, each with the list of its objects."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import bpy

from ...track.layers.layer import Layer
from ...track.layers.mesher.meshing import Detail
from ...track.layers.repeats import Repeat
from ...track.layers.road import CollisionLayer, RoadLayer
from . import instancing, ownership

SIDES = {"BOTH": (-1, 1), "LEFT": (-1,), "RIGHT": (1,), "CENTER": (0,)}


class CarrierLink:
    """A `carrier` pointer, made to look like a collection of `MomentumChunk` with one at most."""

    def __init__(self, settings: bpy.types.PropertyGroup) -> None:
        self._settings = settings

    @property
    def object(self) -> bpy.types.Object | None:
        return self._settings.carrier

    @object.setter
    def object(self, obj: bpy.types.Object) -> None:
        self._settings.carrier = obj

    def __iter__(self) -> Iterator["CarrierLink"]:
        return iter([self] if self.object else [])

    def add(self) -> "CarrierLink":
        return self

    def remove(self, index: int) -> None:
        self.clear()

    def clear(self) -> None:
        self._settings.carrier = None


class LayerObjects(NamedTuple):
    """One level of detail of one of a track's layers, and the objects that show it."""

    curve: bpy.types.Object
    layer: Layer
    detail: Detail
    label: str  # what its objects are named for
    links: Any  # to its objects, in order: a collection of `MomentumChunk`, or a `CarrierLink`
    is_shown: bool = True  # if not, it has no objects; a layer is exported if its LOD0 is shown
    source: bpy.types.Object | bpy.types.Collection | None = None  # of an instanced layer

    def objects(self) -> list[bpy.types.Object]:
        return [link.object for link in self.links if ownership.is_owned(link.object, self.curve)]


def read_layers(curve: bpy.types.Object) -> list[LayerObjects]:
    """Every level of every layer that a track has. The first is the road as it is seen."""
    return [
        *(road_level(curve, detail) for detail in Detail),
        *(_repeat(curve, stored) for stored in curve.momentum.repeats),
    ]


def road_level(curve: bpy.types.Object, detail: Detail) -> LayerObjects:
    stored = curve.momentum
    links = stored.layers[detail].chunks if detail < len(stored.layers) else []
    if detail is Detail.COLLISION:
        return LayerObjects(
            curve, CollisionLayer(), detail, "Collision", links, stored.use_collision
        )
    label = "Road" if detail is Detail.LOD0 else detail.name
    return LayerObjects(curve, RoadLayer(), detail, label, links, detail < stored.lod_count)


def chunk_objects(curve: bpy.types.Object, detail: Detail = Detail.LOD0) -> list[bpy.types.Object]:
    """The objects of one level of detail of the road, in order along the track."""
    return road_level(curve, Detail(detail)).objects()


def _repeat(curve: bpy.types.Object, stored: bpy.types.PropertyGroup) -> LayerObjects:
    layer = Repeat(stored.spacing, SIDES[stored.side], stored.offset, stored.height)
    source = stored.object if stored.source == "OBJECT" else stored.collection
    label = stored.name or layer.name
    return LayerObjects(curve, layer, Detail.LOD0, label, CarrierLink(stored), source=source)


def is_solid(obj: bpy.types.Object) -> bool:
    """Whether cars can hit an object, as far as tracks have a say: a generated one is as solid as
    its layer. The user's copy of one has no layer, and is solid if it shows instances."""
    curve = ownership.owner_of(obj)
    if curve is None:
        return True
    has_instances = instancing.modifier_of(obj) is not None
    for level in read_layers(curve):
        if level.layer.is_solid != has_instances and obj in level.objects():
            return level.layer.is_solid
    return has_instances
