"""Baking runs, and clearing the best lap."""

from collections.abc import Iterator

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty

from ..momentum_addon.blender.base import undo
from ..momentum_addon.blender.base.curves import world_matrix
from ..momentum_addon.blender.course.courses import read_course
from ..momentum_addon.blender.drive import baking, records
from ..momentum_addon.blender.sync import track_memory, tracks
from ..momentum_addon.common.findings import MomentumError
from ..momentum_addon.course.markers import GRID_SIZE
from ..momentum_addon.props.model import Props
from ..momentum_addon.sim.base.tuning import STEP
from ..momentum_addon.sim.race.camera import View
from ..momentum_addon.sim.race.race import Race, Setup
from ..momentum_addon.sim.road.course import Course
from .polls import (
    EditsTrack,
    NeedsTrack,
    in_object_mode,
)
from .reporting import reports_errors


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
        items=[(v.name, v.value, "", n) for n, v in enumerate(View) if v is not View.FREE],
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
        origin = world_matrix(curve).translation
        fps = scene.render.fps / scene.render.fps_base
        how = (fps, View[self.view], origin)
        if self.source == "GHOST":
            best = records.best_lap(curve)
            if best is None:
                raise MomentumError("The track has no best lap yet; drive a whole lap first")
            names, frames = ["Best Lap"], baking.ghost_frames(best.ghost, *how)
            props, handling = Props(), scene.momentum.car.tuning().handling
            seconds = best.ghost.duration
        else:
            course, setup, steps, seconds = self._run(scene, curve)
            props, handling = course.props, course.tuning.handling
            names, frames = setup.names, baking.race_frames(steps, *how)
        baking.require_room(seconds * fps, len(names), props)
        camera, last_frame, copied = baking.bake(
            scene, f"{curve.name} Run", names, frames, origin, props, handling
        )
        if self.hide_props and copied:
            for obj in copied:
                obj.hide_render = True
                if obj.visible_get():
                    obj.hide_set(True)
            self.report({"INFO"}, f"Hid {len(copied)} prop objects that now have moving copies")
        if self.use_scene:
            scene.camera, scene.frame_end = camera, last_frame
        return {"FINISHED"}

    def _run(
        self, scene: bpy.types.Scene, curve: bpy.types.Object
    ) -> tuple[Course, Setup, Iterator[Race], float]:
        """With the seconds that it lasts: for bots, the least that it could."""
        if self.source == "BOT":
            course, setup = read_course(scene, curve), Setup(0, self.cars, self.laps)
            race = Race(course, setup)
            seconds = race.laps * race.racers[0].timing.lap_length / course.tuning.top_speed
            return course, setup, (race for race in race.steps() if race.time >= 0), seconds
        recording = track_memory.of(curve).last_run
        if recording is None:
            raise MomentumError("This track has not been driven since the file was opened")
        return recording.course, recording.setup, recording.replay(), len(recording.inputs) * STEP


class MOMENTUM_OT_clear_record(EditsTrack, bpy.types.Operator):
    """Forget this track's best lap, its sector times and its ghost"""

    bl_idname = "momentum.clear_record"
    bl_label = "Clear Best Lap"

    def execute(self, context: bpy.types.Context) -> set[str]:
        records.clear(tracks.required_track(context))
        undo.include_object_data()
        return {"FINISHED"}


classes = (MOMENTUM_OT_bake_run, MOMENTUM_OT_clear_record)
