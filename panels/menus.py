"""Entries in Blender's own menus."""

import bpy


class MOMENTUM_MT_add(bpy.types.Menu):
    bl_label = "Momentum"

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.operator("momentum.add_circuit", text="Circuit", icon="CURVE_BEZCIRCLE")
        self.layout.operator("momentum.add_anchor", text="Anchor", icon="HOOK")


def _add(self: bpy.types.Menu, context: bpy.types.Context) -> None:
    self.layout.menu("MOMENTUM_MT_add", icon="AUTO")


def _import(self: bpy.types.Menu, context: bpy.types.Context) -> None:
    self.layout.operator("momentum.import_circuit", text="Momentum Circuit (.csv)")


classes = (MOMENTUM_MT_add,)
entries = ((bpy.types.VIEW3D_MT_add, _add), (bpy.types.TOPBAR_MT_file_import, _import))
