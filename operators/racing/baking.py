"""Baking runs."""

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty

from ...momentum_addon.blender.drive import setups
from ...momentum_addon.blender.drive.baking import bake as baking
from ...momentum_addon.blender.drive.baking import runs
from ...momentum_addon.blender.sync import tracks
from ...momentum_addon.course.markers import GRID_SIZE
from ..polls import NeedsTrack, in_object_mode
from ..reporting import reports_errors


class MOMENTUM_OT_bake_run(NeedsTrack, bpy.types.Operator):
    """Key the cars, a camera and copies of the props, so that a run plays without Momentum"""

    bl_idname = "momentum.bake_run"
    bl_label = "Bake Run"
    bl_options = {"REGISTER", "UNDO"}

    source: EnumProperty(
        name="Run",
        description="Choose the run to key",
        items=(
            (
                "LAST",
                "Last Drive",
                "The last drive or race on this track since the file was opened",
                0,
            ),
            ("BOT", "Bots", "A new run by the bots", 1),
            ("GHOST", "Best Lap", "The ghost of the best lap", 2),
        ),
    )
    view: EnumProperty(
        name="Camera",
        description="Choose how the camera follows the car",
        items=baking.VIEW_ITEMS,
    )
    cars: IntProperty(
        name="Bots", description="Run this many bots", default=1, min=1, max=GRID_SIZE
    )
    laps: IntProperty(
        name="Laps", description="Have the bots run this many laps", default=1, min=1, max=20
    )
    use_scene: BoolProperty(
        name="Set Camera and End Frame", description="Make the scene render this run", default=True
    )
    hide_props: BoolProperty(
        name="Hide Original Props",
        description="Hide each prop that gets a moving copy, in the viewport and in renders",
        default=True,
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return super().poll(context) and in_object_mode(cls, context)

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.use_property_split = True
        for name in ("source", "view", "cars", "laps", "use_scene", "hide_props"):
            row = self.layout.row()
            row.active = self.source == "BOT" or name not in ("cars", "laps")
            row.prop(self, name)

    @reports_errors
    def execute(self, context: bpy.types.Context) -> set[str]:
        scene, curve = context.scene, tracks.required_track(context)
        setups.update_road(curve)
        if self.source == "GHOST":
            run = runs.best_lap_run(scene, curve)
        elif self.source == "BOT":
            run = runs.bots_run(scene, curve, self.cars, self.laps)
        else:
            run = runs.last_run(scene, curve)
        camera, last_frame, copied = baking.bake(scene, curve, run, self.view)
        if self.hide_props and copied:
            baking.hide(copied)
            self.report({"INFO"}, f"Hid {len(copied)} prop objects that now have moving copies")
        if self.use_scene:
            scene.camera, scene.frame_end = camera, last_frame
        return {"FINISHED"}
