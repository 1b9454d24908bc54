"""Baking runs."""

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty

from ...momentum_addon.blender.drive import setups
from ...momentum_addon.blender.drive.baking import bake as baking
from ...momentum_addon.blender.drive.baking import runs, timeline
from ...momentum_addon.blender.props import originals
from ...momentum_addon.blender.sync import tracks
from ...momentum_addon.sim.race.camera import View
from ...momentum_addon.sim.race.race import GRID_SIZE
from ..polls import NeedsTrack, in_object_mode
from ..reporting import report_warnings, reports_errors


class MOMENTUM_OT_bake_run(NeedsTrack, bpy.types.Operator):
    """Key the cars, cameras and copies of the props, so that a run plays without Momentum"""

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
            ("SELECTED", "Selected Lap", "The ghost of the lap that is selected in Laps", 3),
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
    follow: IntProperty(
        name="Follow Car",
        description="Follow the car with this number. Players come first, and then the bots",
        default=1,
        min=1,
        max=GRID_SIZE,
        options={"SKIP_SAVE"},
    )
    use_sound: BoolProperty(
        name="Sound", description="Add the run's sound to the Video Sequencer", default=True
    )
    use_scene: BoolProperty(
        name="Set Up Scene",
        description="Set the camera, cuts, end frame and motion blur, and hide earlier runs",
        default=True,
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
        run, scene = ("source", "cars", "laps"), ("use_sound", "use_scene", "hide_props")
        for name in (*run, "view", "follow", *scene):
            row = self.layout.row()
            row.active = self.source == "BOT" or name not in ("cars", "laps")
            row.prop(self, name)

    @reports_errors
    def execute(self, context: bpy.types.Context) -> set[str]:
        scene, curve = context.scene, tracks.required_track(context)
        setups.update_road(curve)
        if self.source in ("GHOST", "SELECTED"):
            run = runs.lap_run(scene, curve, selected=self.source == "SELECTED")
        elif self.source == "BOT":
            run = runs.bots_run(scene, curve, self.cars, self.laps)
        else:
            run = runs.last_run(scene, curve)
        view, followed = View[self.view], self.follow - 1
        baked = baking.bake(scene, curve, run, view, followed, has_sound=self.use_sound)
        warnings = timeline.set_up_scene(scene, baked) if self.use_scene else []
        if self.use_sound:
            warnings += baking.add_sound(scene, baked, self.use_scene)
        if self.hide_props and baked.originals:
            originals.hide(baked.originals)
            count = len(baked.originals)
            self.report({"INFO"}, f"Hid {count} prop objects that now have moving copies")
        report_warnings(self, warnings)  # last, since the status bar shows only one report
        return {"FINISHED"}
