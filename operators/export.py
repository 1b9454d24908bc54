"""File > Export, and Play in Godot."""

from pathlib import Path

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty

from ..momentum_addon.blender.base import compat
from ..momentum_addon.blender.export.game import launch, playing, project
from ..momentum_addon.blender.export.game.godot import find_godot
from ..momentum_addon.blender.export.jobs import GAME, Outcome
from ..momentum_addon.blender.export.open_file import export_scene, game_folder, output_folder
from ..momentum_addon.blender.properties.export import LIGHTMAP, TARGETS, VARIANTS, variant_names
from ..momentum_addon.blender.properties.preferences import godot_path
from ..momentum_addon.blender.sync import tracks
from ..momentum_addon.common.findings import MomentumError, some_of
from .polls import NeedsTrack, allowed
from .reporting import reports_errors

MOST_NAMES = 3
REMEMBERED = ("target", "use_lightmap", "variants")


def _summary(written: list[Outcome], folder: Path) -> str:
    """Sums up an export. The status bar cuts it short, so the folder comes last."""
    names = some_of([outcome.name for outcome in written if outcome.name], MOST_NAMES)
    count = sum(len(outcome.warnings) for outcome in written)
    if not count:
        return f"Exported {names} to {folder}"
    renamed = sum(outcome.renamed for outcome in written)
    files = "1 file that was" if renamed == 1 else f"{renamed} files that were"
    held = sum(outcome.held for outcome in written)
    but = f", except for {held} file{'s' * (held > 1)} that you changed" * bool(held)
    return (
        f"Exported {names}{f' and renamed {files} in the way' * bool(renamed)}{but}. "
        f"See {count} warning{'s' * (count > 1)} in the Info editor. Folder: {folder}"
    )


def _report(operator: bpy.types.Operator, outcomes: list[Outcome], folder: Path) -> bool:
    """Reports the outcomes of an export, and returns whether anything was written."""
    written = [outcome for outcome in outcomes if not outcome.error]
    for outcome in written:
        about = f"{outcome.name}: " if outcome.name else ""
        for note in outcome.notes():
            operator.report({"INFO"}, about + note)
        for warning in outcome.warnings:
            operator.report({"WARNING"}, about + warning)
    if written:
        has_warnings = any(outcome.warnings for outcome in written)
        operator.report({"WARNING" if has_warnings else "INFO"}, _summary(written, folder))
    for outcome in outcomes:
        if outcome.error:
            failed = f"{outcome.name} was not exported. " if outcome.name else ""
            operator.report({"ERROR"}, failed + outcome.error)
    return bool(written)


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
    variants: EnumProperty(**VARIANTS, options={"ENUM_FLAG", "SKIP_SAVE"})
    browse: BoolProperty(default=True, options={"HIDDEN", "SKIP_SAVE"})
    filter_folder: BoolProperty(default=True, options={"HIDDEN"})

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        has_any = tracks.active_track(context) or tracks.scene_tracks(context.scene)
        return allowed(cls, has_any, "The scene has no tracks")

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
        self.layout.row().prop(self, "variants")

    @reports_errors
    def execute(self, context: bpy.types.Context) -> set[str]:
        self._recall(context)
        if not self.directory:
            raise MomentumError("Choose a folder to export to")
        folder, settings = output_folder(self.directory), context.scene.momentum.export
        if context.window:
            context.window.cursor_set("WAIT")
        options = self.target.lower(), self.use_lightmap, variant_names(self.variants)
        outcomes = export_scene(context.scene, folder, *options)
        chosen = {name: getattr(self, name) for name in REMEMBERED}
        settings.remember(self.directory, folder.parent, **chosen)
        return {"FINISHED" if _report(self, outcomes, folder) else "CANCELLED"}

    def _recall(self, context: bpy.types.Context) -> None:
        settings = context.scene.momentum.export
        if not self.properties.is_property_set("directory"):
            self.directory = settings.folder
        for name in REMEMBERED:
            if not self.properties.is_property_set(name):
                setattr(self, name, getattr(settings, name))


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


class MOMENTUM_OT_play_in_godot(NeedsTrack, bpy.types.Operator):
    """Export the scene as a game, and race on the active track in Godot"""

    bl_idname = "momentum.play_in_godot"
    bl_label = "Play in Godot"

    @reports_errors
    def execute(self, context: bpy.types.Context) -> set[str]:
        godot, name = find_godot(godot_path()), tracks.required_track(context).name
        if context.window:
            context.window.cursor_set("WAIT")
        playing.stop()
        folder, settings = game_folder(context.scene), context.scene.momentum.export
        *levels, made = export_scene(context.scene, folder, GAME, settings.use_lightmap)
        _report(self, [*levels, made], folder)
        files = (path for level in levels if level.name == name for path in level.files)
        if made.error or not (scenes := launch.scenes_among(files)):
            return {"CANCELLED"}
        playing.start(godot, project.root_of(folder.parent), scenes[0])
        return {"FINISHED"}


class MOMENTUM_OT_stop_godot(bpy.types.Operator):
    """Close the game that Play in Godot started, or dismiss its error"""

    bl_idname = "momentum.stop_godot"
    bl_label = "Close Game"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return allowed(cls, playing.state.launch or playing.state.error, "No game is running")

    def execute(self, context: bpy.types.Context) -> set[str]:
        playing.stop()
        return {"FINISHED"}
