"""What Momentum stores in a .blend file: `Object.momentum`."""

from dataclasses import fields

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ..track.settings import MAX_WIDTH, MIN_TOLERANCE, MIN_WIDTH, TrackSettings

DATA_VERSION = 1

_DEFAULT = TrackSettings()


class ChunkLink(bpy.types.PropertyGroup):
    object: PointerProperty(type=bpy.types.Object)
    digest: StringProperty()
    rings: IntProperty()
    triangles: IntProperty()
    error: FloatProperty()


class StoredProblem(bpy.types.PropertyGroup):
    severity: StringProperty()
    code: StringProperty()
    message: StringProperty()
    position: FloatVectorProperty()


class TrackStats(bpy.types.PropertyGroup):
    length: FloatProperty(name="Length", description="Length of the main line", unit="LENGTH")
    rings: IntProperty(name="Rings", description="Cross-sections kept")
    triangles: IntProperty(name="Triangles", description="Triangles in the road")
    max_error: FloatProperty(
        name="Error", description="Largest distance from the true surface", unit="LENGTH"
    )


class MomentumObject(bpy.types.PropertyGroup):
    data_version: IntProperty(
        name="Data Version",
        description="Format of the stored track; 0 on an object that is not a track",
        options={"HIDDEN"},
    )
    is_anchor: BoolProperty(
        name="Hook Anchor", description="Let the car's hook catch this object", options=set()
    )

    width: FloatProperty(
        name="Width",
        description="Set the distance between the walls, which each point's radius multiplies",
        default=_DEFAULT.width,
        min=MIN_WIDTH,
        max=MAX_WIDTH,
        soft_min=4.0,
        soft_max=60.0,
        step=50,
        unit="LENGTH",
        options=set(),
    )
    wall_height: FloatProperty(
        name="Wall Height",
        description="Set how far the walls rise above the deck",
        default=_DEFAULT.wall_height,
        min=0.05,
        max=100.0,
        soft_max=6.0,
        step=10,
        unit="LENGTH",
        options=set(),
    )
    tolerance: FloatProperty(
        name="Tolerance",
        description="Limit how far the triangles stray from the true surface. Less adds rings",
        default=_DEFAULT.tolerance,
        min=MIN_TOLERANCE,
        max=10.0,
        soft_min=0.005,
        soft_max=0.5,
        step=0.5,
        precision=3,
        unit="LENGTH",
        options=set(),
    )
    max_angle: FloatProperty(
        name="Max Angle",
        description="Limit how far the road turns or rolls between rings. Zero is no limit",
        default=_DEFAULT.max_angle,
        min=0.0,
        max=1.5708,
        subtype="ANGLE",
        options=set(),
    )
    max_span: FloatProperty(
        name="Max Span",
        description="Limit the distance between rings. Zero is no limit",
        default=_DEFAULT.max_span,
        min=0.0,
        soft_max=100.0,
        step=100,
        unit="LENGTH",
        options=set(),
    )

    # What the last build made and found.
    chunks: CollectionProperty(type=ChunkLink)
    stats: PointerProperty(type=TrackStats)
    problems: CollectionProperty(type=StoredProblem)

    def settings(self) -> TrackSettings:
        return TrackSettings(**{f.name: getattr(self, f.name) for f in fields(TrackSettings)})

    def pin_settings(self) -> None:
        """Blender saves only what was set, and a later default must not reshape this track."""
        for field in fields(TrackSettings):
            setattr(self, field.name, getattr(self, field.name))


classes = (ChunkLink, StoredProblem, TrackStats, MomentumObject)
_register_classes, _unregister_classes = bpy.utils.register_classes_factory(classes)


def register() -> None:
    _register_classes()
    bpy.types.Object.momentum = PointerProperty(type=MomentumObject)


def unregister() -> None:
    del bpy.types.Object.momentum
    _unregister_classes()
