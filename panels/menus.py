"""Momentum's menus, and its entries in Blender's."""

import bpy

from ..momentum_addon.blender.edit import scenes
from ..momentum_addon.blender.sync import tracks


class MOMENTUM_MT_add(bpy.types.Menu):
    bl_label = "Momentum"

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        layout.operator_context = "INVOKE_DEFAULT"
        layout.operator("momentum.draw_track", icon="GREASEPENCIL")
        layout.operator("momentum.add_circuit", text="Circuit", icon="CURVE_BEZCIRCLE")
        layout.operator("momentum.generate", text="Random Track", icon="RNDCURVE")
        layout.separator()
        layout.operator("momentum.add_anchor", text="Anchor", icon="HOOK")
        layout.operator_menu_enum("momentum.append_piece", "piece", icon="ADD")
        layout.operator("momentum.close_track", icon="LOOP_BACK")
        layout.separator()
        for sample, label, *_ in scenes.SAMPLES:
            button = layout.operator(
                "momentum.add_sample", text=f"Sample: {label}", icon="SCENE_DATA"
            )
            button.sample = sample


class MOMENTUM_MT_watch(bpy.types.Menu):
    """Choose whom to watch"""

    bl_label = "Watch"

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.operator_context = "INVOKE_DEFAULT"
        self.layout.operator("momentum.drive", text="Bot").mode = "WATCH"
        self.layout.operator("momentum.drive", text="Race of Bots").mode = "WATCH_RACE"
        self.layout.operator("momentum.drive", text="Skilled Driver").mode = "WATCH_SKILLED"
        self.layout.operator("momentum.drive", text="Novice Driver").mode = "WATCH_NOVICE"


class MOMENTUM_MT_track(bpy.types.Menu):
    bl_label = "Track"

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        layout.operator_context = "INVOKE_DEFAULT"
        layout.operator("momentum.set_length", text="Set Length...", icon="FULLSCREEN_ENTER")
        layout.operator("momentum.reverse", icon="ARROW_LEFTRIGHT")
        layout.operator("momentum.mirror", icon="MOD_MIRROR")
        layout.separator()
        layout.operator("momentum.auto_bank")
        layout.operator("momentum.smooth_corner", icon="MOD_SMOOTH")
        layout.operator("momentum.auto_anchor")
        layout.operator("momentum.mark_crossing")
        layout.separator()
        layout.operator("momentum.rebuild", icon="FILE_REFRESH")
        layout.operator("momentum.renew_road", icon="BRUSH_DATA")
        layout.operator("momentum.add_anchor", icon="HOOK")
        layout.operator("momentum.join_pieces", icon="AUTOMERGE_OFF")
        layout.separator()
        layout.operator("momentum.convert_to_mesh", icon="MESH_DATA")
        layout.operator("momentum.remove_track", icon="X")


def _points(self: bpy.types.Menu, context: bpy.types.Context) -> None:
    if tracks.is_track(context.active_object):
        layout = self.layout
        layout.separator()
        layout.operator_menu_enum("momentum.insert_piece", "kind")
        layout.operator_menu_enum("momentum.add_section", "kind")
        layout.operator_menu_enum("momentum.add_strip", "kind")
        layout.operator("momentum.split")
        layout.operator("momentum.auto_bank")
        layout.operator("momentum.smooth_corner")
        layout.operator("momentum.auto_anchor")
        layout.operator_context = "INVOKE_DEFAULT"
        layout.operator("momentum.drive", text="Drive from Point").from_selection = True


def _add(self: bpy.types.Menu, context: bpy.types.Context) -> None:
    self.layout.menu("MOMENTUM_MT_add", icon="AUTO")


def _import(self: bpy.types.Menu, context: bpy.types.Context) -> None:
    self.layout.operator(
        "momentum.import_circuit", text="Momentum Circuit (.csv/.geojson/.gpx/.svg)"
    )
    self.layout.operator("momentum.load_lap", text="Momentum Lap (.mlap)")


def _export(self: bpy.types.Menu, context: bpy.types.Context) -> None:
    self.layout.operator("momentum.export", text="Momentum Tracks (.glb/.tscn/.fbx/.obj)")


ENTRIES = (
    (bpy.types.VIEW3D_MT_edit_curve_context_menu, _points),
    (bpy.types.VIEW3D_MT_add, _add),
    (bpy.types.TOPBAR_MT_file_import, _import),
    (bpy.types.TOPBAR_MT_file_export, _export),
)
