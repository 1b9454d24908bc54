"""What the last build made and found. All of it can be made again."""

import bpy
from bpy.props import (
    CollectionProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from .fields import OVERRIDABLE


class MomentumChunk(bpy.types.PropertyGroup):
    object: PointerProperty(type=bpy.types.Object, override=OVERRIDABLE)


class MomentumLayer(bpy.types.PropertyGroup):
    """The chunks of one level of detail, in order along the track."""

    chunks: CollectionProperty(type=MomentumChunk, override=OVERRIDABLE)


class MomentumFinding(bpy.types.PropertyGroup):
    severity: StringProperty()
    code: StringProperty()
    message: StringProperty()
    position: FloatVectorProperty()


class MomentumStats(bpy.types.PropertyGroup):
    length: FloatProperty(name="Length", description="Meters along the main line")
    rings: IntProperty(name="Rings", description="Cross-sections kept")
    triangles: IntProperty(name="Triangles", description="Triangles in the road")
    max_error: FloatProperty(name="Error", description="Most meters from the true surface")
    unit: FloatProperty(default=1.0)  # m in one unit of the road's meshes
