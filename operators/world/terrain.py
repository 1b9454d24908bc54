"""Operators for terrains."""

from math import radians

import bpy
from bpy.props import FloatProperty, IntProperty, StringProperty

from ...momentum_addon.blender.properties.unit_fields import draw_operator
from ...momentum_addon.blender.world import drape, terrain
from ...momentum_addon.track.terrain.draping import Drape
from ...momentum_addon.track.terrain.hills import Hills
from ..polls import EditsInObjectMode, EditsItem, has_legacy_points, has_own_points, in_object_mode


class OnTerrain(EditsInObjectMode):
    terrain: StringProperty(
        name="Terrain",
        description="Use the mesh of this name, whatever is selected",
        options={"HIDDEN", "SKIP_SAVE"},
    )


def _summary(item: bpy.types.PropertyGroup) -> str:
    lengths = f"{item.bridged:,.0f} m of bridge and {item.tunneled:,.0f} m of tunnel"
    return f'Fitted "{item.object.name}", with {lengths}'


class MOMENTUM_OT_fit_terrain(OnTerrain, bpy.types.Operator):
    """Lower and raise the selected mesh to meet the road, with a modifier that you can remove"""

    bl_idname = "momentum.fit_terrain"
    bl_label = "Fit Terrain"

    def edit(self, context: bpy.types.Context, curve: bpy.types.Object) -> None:
        item = terrain.fit_terrain(curve, terrain.chosen_terrain(context, self.terrain))
        warning = terrain.render_warning(item.object)
        self.report({"WARNING" if warning else "INFO"}, warning or _summary(item))


class MOMENTUM_OT_remove_terrain(EditsItem, bpy.types.Operator):
    """Give the active terrain its own shape back, and stop using it as the ground"""

    bl_idname = "momentum.remove_terrain"
    bl_label = "Remove Terrain"
    item = "terrain"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return super().poll(context) and in_object_mode(cls, context)

    def edit(self, context: bpy.types.Context, curve: bpy.types.Object) -> None:
        terrain.remove_terrain(curve, curve.momentum.active_terrain)


class MOMENTUM_OT_add_terrain(EditsInObjectMode, bpy.types.Operator):
    """Make hills around the track, and fit them to it"""

    bl_idname = "momentum.add_terrain"
    bl_label = "Add Terrain"

    size: FloatProperty(
        name="Size",
        description="Make each side this long. Zero chooses a size for the track",
        default=Hills.size,
        min=0,
        max=100_000,
        step=10_000,
        precision=0,
        unit="LENGTH",
    )
    height: FloatProperty(
        name="Height",
        description="Raise the peaks about this far above the valleys",
        default=Hills.height,
        min=0,
        max=5000,
        step=500,
        precision=0,
        unit="LENGTH",
    )
    seed: IntProperty(
        name="Seed", description="Pick another arrangement of hills", default=Hills.seed, min=0
    )
    resolution: IntProperty(
        name="Resolution",
        description="Give each side this many vertices. Zero chooses from the size",
        default=Hills.resolution,
        min=0,
        max=1500,
        soft_max=600,
    )

    def draw(self, context: bpy.types.Context) -> None:
        draw_operator(self, "size", "height", "seed", "resolution")

    def edit(self, context: bpy.types.Context, curve: bpy.types.Object) -> None:
        hills = Hills(self.size, self.height, self.seed, self.resolution)
        self.report({"INFO"}, _summary(terrain.add_terrain(curve, hills)))


class MOMENTUM_OT_drape(OnTerrain, bpy.types.Operator):
    """Raise and lower the curve's points to lie on the selected mesh, smoothly enough to drive"""

    bl_idname = "momentum.drape"
    bl_label = "Drape"

    radius: FloatProperty(
        name="Least Radius",
        description="Make no crest or dip tighter than this",
        default=Drape.radius,
        min=20,
        max=20_000,
        step=5000,
        precision=0,
        unit="LENGTH",
    )
    slope: FloatProperty(
        name="Max Slope",
        description="Climb and fall no more steeply than this",
        default=Drape.slope,
        min=radians(1),
        max=radians(25),
        step=100,
        subtype="ANGLE",
    )
    height: FloatProperty(
        name="Height",
        description="Keep the deck this far above the ground",
        default=Drape.height,
        min=-1000,
        max=1000,
        step=10,
        unit="LENGTH",
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return (
            super().poll(context)
            and has_own_points(cls, context)
            and has_legacy_points(cls, context)
        )

    def draw(self, context: bpy.types.Context) -> None:
        draw_operator(self, "radius", "slope", "height")

    def edit(self, context: bpy.types.Context, curve: bpy.types.Object) -> None:
        ground = terrain.chosen_terrain(context, self.terrain)
        departure = drape.drape(curve, ground, Drape(self.radius, self.slope, self.height))
        self.report({"INFO"}, f'The road keeps within {departure:,.1f} m of "{ground.name}"')
