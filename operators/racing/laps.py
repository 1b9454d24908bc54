"""A track's laps: deleting them, and sharing them as files."""

import os
from pathlib import Path

import bpy
from bpy.props import BoolProperty, CollectionProperty, IntProperty, StringProperty
from bpy_extras.io_utils import poll_file_object_drop

from ...momentum_addon.blender.base import undo
from ...momentum_addon.blender.base.drawing import redraw_viewports
from ...momentum_addon.blender.drive.laps import records
from ...momentum_addon.blender.drive.laps.sharing import LapLoader, LapToSave
from ...momentum_addon.blender.drive.session import Session
from ...momentum_addon.blender.sync import tracks
from ...momentum_addon.common.findings import MomentumError
from ...momentum_addon.sim.laps.lap_file import EXTENSION
from ...momentum_addon.sim.laps.names import MAX_TRACK_NAME, tidy_name
from ...momentum_addon.sim.race.ghosts import MAX_GHOSTS
from ..polls import EditsTrack, NeedsTrack, allowed
from ..reporting import invoke_reports_errors, reports_errors

UNSEEN = {"SKIP_SAVE", "HIDDEN"}


class MOMENTUM_OT_clear_record(EditsTrack, bpy.types.Operator):
    """Delete this lap, with its sector times and its ghost. The track's other laps stay"""

    bl_idname = "momentum.clear_record"
    bl_label = "Delete Lap"
    bl_options = {"UNDO"}

    lap: IntProperty(
        name="Lap",
        description="Delete this lap, counted from 0 for the oldest; -1 is the one shown as best",
        default=-1,
        min=-1,
        options={"SKIP_SAVE"},
    )

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        curve = tracks.required_track(context)
        laps = records.laps_of(curve)
        differences = records.differences_of(context.scene, curve) or [()] * len(laps)
        number = records.nearest(curve, differences) if self.lap < 0 else self.lap
        if number is None or number >= len(laps):
            return self.execute(context)
        self.lap = number
        words = records.title_of(curve, number), records.in_words(differences[number])
        return context.window_manager.invoke_confirm(
            self,
            event,
            title=f'Delete the lap of "{records.name_of(laps[number])}"?',
            message=". ".join(filter(None, words)),
            confirm_text="Delete",
            translate=False,
        )

    @reports_errors
    def execute(self, context: bpy.types.Context) -> set[str]:
        curve = tracks.required_track(context)
        number = records.best_in(context.scene, curve) if self.lap < 0 else self.lap
        if number is not None:
            records.delete(curve, number)
        undo.include_object_data()
        return {"FINISHED"}


class MOMENTUM_OT_save_lap(NeedsTrack, bpy.types.Operator):
    """Save the selected lap, or your best if none is selected, as a file for a friend to race"""

    bl_idname = "momentum.save_lap"
    bl_label = "Save Lap"

    filepath: StringProperty(name="File Path", subtype="FILE_PATH", options={"HIDDEN"})
    filter_glob: StringProperty(default=f"*{EXTENSION}", options={"HIDDEN"})
    lap: IntProperty(default=-1, min=-1, options=UNSEEN)  # from 0 for the oldest
    overwrite: BoolProperty(options=UNSEEN)

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return super().poll(context) and allowed(
            cls, records.laps_of(tracks.required_track(context)), "Drive a whole lap first"
        )

    @invoke_reports_errors
    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if self.overwrite:
            return context.window_manager.invoke_confirm(
                self,
                event,
                title="Replace the file?",
                message=Path(self.filepath).name,
                confirm_text="Replace",
                icon="WARNING",
                translate=False,
            )
        lap = LapToSave(context.scene, tracks.required_track(context), self.lap)
        self.filepath = str(Path(self.filepath or bpy.data.filepath).parent / lap.file_name)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    @reports_errors
    def execute(self, context: bpy.types.Context) -> set[str]:
        lap = LapToSave(context.scene, tracks.required_track(context), self.lap)
        if not bpy.path.basename(self.filepath):
            raise MomentumError("Give the file a name")
        path = Path(bpy.path.ensure_ext(bpy.path.abspath(self.filepath), EXTENSION))
        if os.path.lexists(path) and not self.overwrite:
            if not self.options.is_invoke:
                raise MomentumError(f"{path} exists; pass overwrite=True to replace it")
            # The file browser would not ask about a name that was typed without its extension.
            bpy.ops.momentum.save_lap(
                "INVOKE_DEFAULT", filepath=str(path), lap=lap.number, overwrite=True
            )
            return {"CANCELLED"}
        lap.write(path)
        self.report({"INFO"}, f"Saved {path}")
        return {"FINISHED"}


class MOMENTUM_OT_load_lap(bpy.types.Operator):
    """Add a friend's lap from a file to the track that it was driven on, and race its ghost"""

    bl_idname = "momentum.load_lap"
    bl_label = "Load Lap"
    bl_options = {"UNDO"}

    # Not remembered, so that `invoke` can tell dropped files from the menu.
    filepath: StringProperty(name="File Path", subtype="FILE_PATH", options=UNSEEN)
    directory: StringProperty(subtype="DIR_PATH", options=UNSEEN)
    files: CollectionProperty(type=bpy.types.OperatorFileListElement, options=UNSEEN)
    filter_glob: StringProperty(default=f"*{EXTENSION}", options={"HIDDEN"})

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return allowed(cls, not Session.current, "Leave the drive first")

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if self.filepath or self.files:
            return self.execute(context)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def execute(self, context: bpy.types.Context) -> set[str]:
        """Loads each file by itself, so that one that is refused does not stop the rest."""
        folder = Path(bpy.path.abspath(self.directory))
        paths = [folder / file.name for file in self.files if file.name]
        loader = LapLoader(context.scene, tracks.active_track(context))
        loaded, refused = [], []
        for path in paths or [Path(bpy.path.abspath(self.filepath))]:
            try:
                loaded.append(loader.load(path))
            except MomentumError as error:
                refused.append(f"{tidy_name(path.name, 'No file', MAX_TRACK_NAME)}: {error}")
        # The status bar shows only the last report.
        for words in loaded:
            self.report({"INFO"}, words)
        if len(loaded) > 1:
            note = f". A track races only its last {MAX_GHOSTS}" * (len(loaded) > MAX_GHOSTS)
            self.report({"INFO"}, f"Loaded {len(loaded)} laps{note}")
        for words in refused:
            self.report({"WARNING" if loaded else "ERROR"}, words)
        if not loaded:
            return {"CANCELLED"}
        undo.include_object_data()
        redraw_viewports()
        return {"FINISHED"}


class MOMENTUM_FH_lap(bpy.types.FileHandler):
    bl_label = "Momentum Lap"
    bl_import_operator = MOMENTUM_OT_load_lap.bl_idname
    bl_file_extensions = EXTENSION

    @classmethod
    def poll_drop(cls, context: bpy.types.Context) -> bool:
        return poll_file_object_drop(context)
