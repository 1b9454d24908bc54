"""What the last build made and found."""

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

from ...track.curve.locations import LOST
from .fields import OVERRIDABLE
from .track_items import MomentumLocation


class MomentumLink(bpy.types.PropertyGroup):
    object: PointerProperty(type=bpy.types.Object, override=OVERRIDABLE)


class MomentumChunk(bpy.types.PropertyGroup):
    object: PointerProperty(type=bpy.types.Object, override=OVERRIDABLE)
    # Its spline, and the parameters of its ends, along the track's `controls`.
    stretch: FloatVectorProperty(default=(LOST, 0, 0))
    is_held: BoolProperty()  # whether it keeps the stretch between these two through edits
    is_whole: BoolProperty()  # whether it is changed, so that no split may divide it
    start: PointerProperty(type=MomentumLocation)
    end: PointerProperty(type=MomentumLocation)


class MomentumLayer(bpy.types.PropertyGroup):
    """The chunks of one level of detail, in order along the track."""

    chunks: CollectionProperty(type=MomentumChunk, override=OVERRIDABLE)
    has_holds: BoolProperty()  # spares a search of the chunks


class MomentumFinding(bpy.types.PropertyGroup):
    severity: StringProperty()
    code: StringProperty()
    message: StringProperty()
    position: FloatVectorProperty()


class MomentumStats(bpy.types.PropertyGroup):
    length: FloatProperty(name="Length", description="Meters along the main line")
    rings: IntProperty(name="Rings", description="Cross-sections in the road's mesh")
    triangles: IntProperty(name="Triangles", description="Triangles in the road")
    max_error: FloatProperty(name="Error", description="Largest gap to the true surface, in meters")
    unit: FloatProperty(default=1.0)  # m in one unit of the road's meshes
    origin: FloatVectorProperty()  # where its objects were last put, in that unit
