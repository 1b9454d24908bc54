"""Entries in Blender's own menus."""

import bpy

from ..momentum_addon.blender import tracks
from .common import MenuEntries


class MOMENTUM_MT_add(bpy.types.Menu):
    bl_label = "Momentum"

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.operator("momentum.add_circuit", text="Circuit", icon="CURVE_BEZCIRCLE")
        self.layout.operator("momentum.add_anchor", text="Anchor", icon="HOOK")


class MOMENTUM_MT_track(bpy.types.Menu):
    bl_label = "Track"

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.operator("momentum.rebuild", icon="FILE_REFRESH")
        self.layout.operator("momentum.add_anchor", icon="HOOK")
        self.layout.operator("momentum.join_pieces", icon="AUTOMERGE_OFF")
        self.layout.separator()
        self.layout.operator("momentum.convert_to_mesh", icon="MESH_DATA")
        self.layout.operator("momentum.remove_track", icon="X")


def _points(self: bpy.types.Menu, context: bpy.types.Context) -> None:
    if tracks.is_track(context.active_object):
        self.layout.separator()
        self.layout.operator_menu_enum("momentum.add_section", "kind")
        self.layout.operator("momentum.split")
        self.layout.operator_context = "INVOKE_DEFAULT"
        self.layout.operator("momentum.drive", text="Drive from Point").from_selection = True


def _add(self: bpy.types.Menu, context: bpy.types.Context) -> None:
    self.layout.menu("MOMENTUM_MT_add", icon="AUTO")


classes = (MOMENTUM_MT_add, MOMENTUM_MT_track)
entries: MenuEntries = (
    (bpy.types.VIEW3D_MT_edit_curve_context_menu, _points),
    (bpy.types.VIEW3D_MT_add, _add),
)
