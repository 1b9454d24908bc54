"""Adding props, and the active one's settings."""

import bpy

from ..momentum_addon.blender.properties.unit_fields import draw_setting
from ..momentum_addon.blender.props import reading
from ..momentum_addon.blender.sync import tracks
from .common import SidebarPanel, paragraph, readouts, settings_column

SETTINGS = {
    "SPRING": ("rest_length", "stiffness", "damping"),
    "BANNER": ("mass",),
    "DUMMY": ("mass",),
    "POOL": ("density", "drag"),
}
EFFECT_SETTINGS = {"SLOW": ("keep",), "LAUNCH": ("launcher", "speed")}


class MOMENTUM_PT_props(SidebarPanel, bpy.types.Panel):
    bl_label = "Props"
    bl_order = 32

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(tracks.active_track(context) or tracks.scene_tracks(context.scene))

    def draw(self, context: bpy.types.Context) -> None:
        layout, obj = self.layout, context.active_object
        layout.operator_menu_enum("momentum.add_prop", "kind", icon="PHYSICS")
        row = layout.row(align=True)
        row.operator("momentum.add_spring")
        row.operator("momentum.make_prop")
        if obj is None or (kind := reading.kind_of(obj)) == "NONE":
            return
        column, settings = settings_column(layout.column()), obj.momentum.prop
        column.prop(settings, "kind")
        if kind in reading.SOLIDS:
            column.prop(settings, "is_fixed")
            column.prop(settings, "bounce")
            loose = column.column()
            loose.active = not settings.is_fixed
            draw_setting(loose, settings, "mass")
            readouts(loose, ("Density", f"{reading.density(obj):,.0f} kg/m³"))
        elif kind == "TRIGGER":
            for name in ("effect", *EFFECT_SETTINGS.get(settings.effect, ())):
                draw_setting(column, settings, name)
        elif kind == "SPRING":
            for name, label in zip(reading.ENDS, ("From", "To"), strict=True):
                if name in obj.constraints:
                    column.prop(obj.constraints[name], "target", text=label)
            if not all(map(reading.is_body, reading.spring_ends(obj))):
                paragraph(layout, context, "It does nothing without a prop at each end", "ERROR")
        for name in SETTINGS.get(kind, ()):
            draw_setting(column, settings, name)
