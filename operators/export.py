"""File > Export."""

from pathlib import Path

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty

from ..momentum_addon.blender.base import compat
from ..momentum_addon.blender.export.jobs import Outcome
from ..momentum_addon.blender.export.open_file import export_scene, output_folder
from ..momentum_addon.blender.properties.export import LIGHTMAP, TARGETS
from ..momentum_addon.blender.sync import tracks
from ..momentum_addon.common.findings import MomentumError, some_of
from .polls import allowed
from .reporting import reports_errors

MOST_NAMES = 3


def _summary(written: list[Outcome], folder: Path) -> str:
    """The status bar shows only this, and cuts it short, so the folder comes last."""
    names = some_of([str(outcome.name) for outcome in written], MOST_NAMES)
    count = sum(len(outcome.warnings) for outcome in written)
    if not count:
        return f"Exported {names} to {folder}"
    renamed = sum(outcome.renamed for outcome in written)
    files = "1 file that was" if renamed == 1 else f"{renamed} files that were"
    return (
        f"Exported {names}{f' and renamed {files} in the way' * bool(renamed)}. "
        f"See {count} warning{'s' * (count > 1)} in the Info editor. Folder: {folder}"
    )


class MOMENTUM_OT_export(bpy.types.Operator):
    """Write the scene's tracks as levels for a game engine"""

    bl_idname = "momentum.export"
    bl_label = "Export Tracks"

    directory: StringProperty(
        name="Folder", subtype="DIR_PATH", options={"SKIP_SAVE", *compat.RELATIVE_PATH}
    )
    target: EnumProperty(
        name="Target",
        description="Choose the engine or format",
        items=TARGETS,
        options={"SKIP_SAVE"},
    )
    use_lightmap: BoolProperty(**LIGHTMAP, options={"SKIP_SAVE"})
    browse: BoolProperty(default=True, options={"HIDDEN", "SKIP_SAVE"})
    filter_folder: BoolProperty(default=True, options={"HIDDEN"})

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return allowed(cls, tracks.scene_tracks(context.scene), "The scene has no tracks")

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        self._recall(context)
        if self.directory and not self.browse:
            return self.execute(context)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.use_property_split = True
        self.layout.column().prop(self, "target", expand=True)
        self.layout.prop(self, "use_lightmap")

    @reports_errors
    def execute(self, context: bpy.types.Context) -> set[str]:
        self._recall(context)
        if not self.directory:
            raise MomentumError("Choose a folder to export to")
        folder, settings = output_folder(self.directory), context.scene.momentum.export
        if context.window:
            context.window.cursor_set("WAIT")
        outcomes = export_scene(context.scene, folder, self.target.lower(), self.use_lightmap)
        settings.remember(self.target, self.use_lightmap, self.directory, folder.parent)

        written = [outcome for outcome in outcomes if not outcome.error]
        warnings = [f"{o.name}: {warning}" for o in written for warning in o.warnings]
        for warning in warnings:
            self.report({"WARNING"}, warning)
        if written:
            self.report({"WARNING" if warnings else "INFO"}, _summary(written, folder))
        for outcome in outcomes:
            if outcome.error:
                failed = f"{outcome.name} was not exported. " if outcome.name else ""
                self.report({"ERROR"}, failed + outcome.error)
        return {"FINISHED" if written else "CANCELLED"}

    def _recall(self, context: bpy.types.Context) -> None:
        settings = context.scene.momentum.export
        if not self.properties.is_property_set("directory"):
            self.directory = settings.folder
        if not self.properties.is_property_set("target"):
            self.target = settings.target
        if not self.properties.is_property_set("use_lightmap"):
            self.use_lightmap = settings.use_lightmap


class MOMENTUM_OT_show_export(bpy.types.Operator):
    """Show the exported files in the system's file manager"""

    bl_idname = "momentum.show_export"
    bl_label = "Open Export Folder"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return allowed(cls, context.scene.momentum.export.folder, "Export first")

    @reports_errors
    def execute(self, context: bpy.types.Context) -> set[str]:
        folder = output_folder(context.scene.momentum.export.folder)
        if not folder.is_dir():
            raise MomentumError(f"Nothing has been exported to {folder} yet")
        return bpy.ops.wm.path_open(filepath=str(folder))
