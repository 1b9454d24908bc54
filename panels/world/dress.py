"""The World panel, with its themes."""

import bpy

from ...momentum_addon.blender.sync import tracks
from ...momentum_addon.blender.world.themes import undress
from ...momentum_addon.blender.world.themes.catalog import THEME_ITEMS
from ..common import SidebarPanel, TrackPanel


class MOMENTUM_PT_world(TrackPanel, bpy.types.Panel):
    bl_label = "World"
    bl_order = 33

    def draw(self, context: bpy.types.Context) -> None:
        row = self.layout.row(align=True)
        for theme, label, *_ in THEME_ITEMS:
            row.operator("momentum.dress", text=label).theme = theme
        self.layout.operator("momentum.undress", icon="X")


class MOMENTUM_PT_leftovers(SidebarPanel, bpy.types.Panel):
    """Stands in for the World panel while a dressing has no track."""

    bl_label = "World"
    bl_order = 33
    bl_options = set()  # starts open

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return not tracks.active_track(context) and undress.has_leftovers(context.scene)

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.operator("momentum.undress", icon="X")
