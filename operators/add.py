"""What the Add menu offers."""

from contextlib import suppress

import bpy
from bpy.props import EnumProperty

from ..momentum_addon.blender.base import units
from ..momentum_addon.blender.edit import scenes, views
from ..momentum_addon.blender.stage import stage
from ..momentum_addon.blender.sync import marker_objects, tracks
from ..momentum_addon.common.findings import MomentumError
from ..momentum_addon.layouts.generator import ready
from .polls import InObjectMode
from .reporting import reports_errors


class MOMENTUM_OT_add_circuit(InObjectMode, bpy.types.Operator):
    """Add a banked circuit around the 3D cursor, ready to drive and to edit"""

    bl_idname = "momentum.add_circuit"
    bl_label = "Add Circuit"

    def execute(self, context: bpy.types.Context) -> set[str]:
        circuit = ready.circuit()  # centred, or the default cube would stand on the start line
        centred = circuit.moved(-circuit.points.mean(axis=0) * (1, 1, 0))
        curve = tracks.add_track(context, "Circuit", [centred])
        curve.location = context.scene.cursor.location
        tracks.rebuild(curve)
        views.frame_tracks(context, [curve])
        return {"FINISHED"}


class MOMENTUM_OT_add_anchor(InObjectMode, bpy.types.Operator):
    """Add a point for the car's hook to catch, at the 3D cursor"""

    bl_idname = "momentum.add_anchor"
    bl_label = "Add Anchor"

    def execute(self, context: bpy.types.Context) -> set[str]:
        curve, cursor = tracks.active_track(context), units.to_metres(context.scene.cursor.location)
        anchor = marker_objects.add_marker("ANCHOR", cursor, curve, context.collection)
        if curve and curve.is_editable:
            with suppress(MomentumError):  # the panel shows it
                tracks.rebuild(curve)
        tracks.select_only(context, anchor)
        return {"FINISHED"}


class MOMENTUM_OT_add_sample(InObjectMode, bpy.types.Operator):
    """Add a finished track as a new scene, ready to drive and to take apart"""

    bl_idname = "momentum.add_sample"
    bl_label = "Add Sample Scene"

    sample: EnumProperty(
        name="Sample", description="Choose the track", items=scenes.SAMPLES, default="SHOWCASE"
    )

    @reports_errors
    def execute(self, context: bpy.types.Context) -> set[str]:
        context.window.scene = scene = scenes.append_sample(self.sample)
        if views.in_viewport(context):
            views.frame_tracks(context, tracks.scene_tracks(scene))
            stage.show_in(context.space_data)
        return {"FINISHED"}


classes = (MOMENTUM_OT_add_circuit, MOMENTUM_OT_add_anchor, MOMENTUM_OT_add_sample)
