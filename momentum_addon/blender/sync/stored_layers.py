"""Turns what is stored on a curve into its layers, each with the list of its objects."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import bpy

from ...track.layers.layer import Layer
from ...track.layers.mesher.meshing import Detail
from ...track.layers.modules.layer import Module
from ...track.layers.modules.pieces import Side
from ...track.layers.road import CollisionLayer, RoadLayer
from ...track.layers.strips import StripLayer
from ...track.layers.world.carried import Carried
from ...track.layers.world.repeats import Above, Repeat, Variation, Where
from ...track.layers.world.supports import Supports
from ..properties.layers.listed import source_of
from . import ownership

SIDES = {"BOTH": (-1, 1), "LEFT": (-1,), "RIGHT": (1,), "CENTER": (0,), "DECK": (0,)}
SIDES["ANCHORS"] = SIDES["CENTER"]
REPEAT_SETTINGS = (  # that its layer takes as they are stored
    *("offset", "height", "size", "band", "source_width", "seed", "chance"),
    *("is_upright", "is_on_ground", "is_mirrored", "keeps_clear", "bend_radius", "least_height"),
)


class CarrierLink:
    """A `carrier` pointer, made to look like a collection of `MomentumChunk` with one at most."""

    def __init__(self, settings: bpy.types.PropertyGroup) -> None:
        self._settings = settings
        self.id_data = settings.id_data

    @property
    def object(self) -> bpy.types.Object | None:
        return self._settings.carrier

    @object.setter
    def object(self, obj: bpy.types.Object) -> None:
        self._settings.carrier = obj

    def __iter__(self) -> Iterator["CarrierLink"]:
        return iter([self] if self.object else [])

    def __len__(self) -> int:
        return int(self.object is not None)

    def __getitem__(self, index: int) -> "CarrierLink":
        return self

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
    source: bpy.types.Object | bpy.types.Collection | None = None  # of a repeat or supports
    settings: Any = None  # of a repeat, supports or a module, as they are stored

    def objects(self) -> list[bpy.types.Object]:
        """The objects that show something. One is empty while its road is a gap."""
        found = self.all_objects()
        return [
            obj for obj in found if self.layer.is_instanced or obj.data.get(ownership.KEY) != ""
        ]

    def all_objects(self) -> list[bpy.types.Object]:
        return [link.object for link in self.links if ownership.is_present(link.object)]

    @property
    def owner(self) -> bpy.types.PropertyGroup:
        """The `MomentumLayer` that lists this level's chunks."""
        return self.links.data

    def has_holds(self) -> bool:
        return not self.layer.is_instanced and self.owner.has_holds

    @property
    def is_unseen(self) -> bool:
        return self.detail is not Detail.LOD0

    @property
    def is_module(self) -> bool:
        return self.layer.name == Module.name

    @property
    def is_road(self) -> bool:
        return isinstance(self.layer, RoadLayer) and not self.is_unseen

    def name_of(self, number: int) -> str:
        if isinstance(self.links, CarrierLink):
            return self.label
        return f"{ownership.name_for(self.curve, self.label)}.{number:03}"

    def new_home(self, like: bpy.types.Collection | None = None) -> bpy.types.Collection:
        """Finds or makes the collection for this level's first object, hidden as `like` is."""
        parent = self.curve.users_collection[0]
        if isinstance(self.links, CarrierLink):
            return parent
        home = ownership.new_collection(ownership.name_for(self.curve, self.label), parent)
        home.hide_viewport = like.hide_viewport if like else self.is_unseen
        home.hide_render = like.hide_render if like else self.is_unseen
        return home


def read_layers(curve: bpy.types.Object) -> list[LayerObjects]:
    """Every level of every layer that a track has. The first is the road as it is seen."""
    return [
        *(road_level(curve, detail) for detail in Detail),
        *(module_level(curve, stored) for stored in curve.momentum.modules),
        *(
            LayerObjects(curve, StripLayer(number), Detail.LOD0, "Strip", stored.layer.chunks)
            for number, stored in enumerate(curve.momentum.strips)
        ),
        *(repeat_level(curve, stored) for stored in curve.momentum.repeats),
        *(supports_level(curve, stored) for stored in curve.momentum.supports),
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


def module_level(curve: bpy.types.Object, stored: bpy.types.PropertyGroup) -> LayerObjects:
    label, sides = stored.name or Module.name, tuple(map(Side, SIDES[stored.side]))
    layer = Module(label, stored.is_solid, sides, seed=stored.seed)
    short = label.encode()[:14].decode(errors="ignore").strip()  # to fit after the track's name
    return LayerObjects(
        curve, layer, Detail.LOD0, short, stored.objects, stored.is_shown, None, stored
    )


def repeat_level(curve: bpy.types.Object, stored: bpy.types.PropertyGroup) -> LayerObjects:
    layer = Repeat(
        stored.spacing,
        SIDES[stored.side],
        **{name: getattr(stored, name) for name in REPEAT_SETTINGS},
        use_variants=stored.use_variants and stored.source == "COLLECTION",
        variation=Variation(*(getattr(stored, f"random_{name}") for name in Variation._fields)),
        where=Where[stored.where],
        above=Above[stored.above],
        label=stored.name or Repeat.name,
        is_at_anchors=stored.side == "ANCHORS",
    )
    return _carried(curve, layer, stored)


def supports_level(curve: bpy.types.Object, stored: bpy.types.PropertyGroup) -> LayerObjects:
    layer = Supports(
        stored.spacing,
        stored.under == "EDGES",
        stored.max_slope,
        label=stored.name or Supports.name,
        size=stored.size,
        is_at_anchors=stored.under == "ANCHORS",
    )
    return _carried(curve, layer, stored)


def _carried(
    curve: bpy.types.Object, layer: Carried, stored: bpy.types.PropertyGroup
) -> LayerObjects:
    links, source = CarrierLink(stored), source_of(stored)
    return LayerObjects(
        curve, layer, Detail.LOD0, layer.label, links, stored.is_shown, source, stored
    )


def generated_objects(curve: bpy.types.Object) -> list[bpy.types.Object]:
    return [obj for level in read_layers(curve) for obj in level.all_objects()]
