"""When operators can run, and why they cannot."""

from collections.abc import Callable

import bpy

from ..momentum_addon.blender.base import undo
from ..momentum_addon.blender.base.curve_data import is_legacy
from ..momentum_addon.blender.properties.track import DATA_VERSION
from ..momentum_addon.blender.sync import tracks
from ..momentum_addon.common.findings import MomentumError
from .reporting import reports_errors


def allowed(operator: type[bpy.types.Operator], condition: object, reason: str) -> bool:
    """Answers a `poll`, and says why the button is off."""
    if not condition:
        operator.poll_message_set(reason)
    return bool(condition)


def in_object_mode(operator: type[bpy.types.Operator], context: bpy.types.Context) -> bool:
    return allowed(operator, context.mode == "OBJECT", "Switch to Object Mode")


class InObjectMode:
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return in_object_mode(cls, context)


class NeedsTrack:
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return allowed(cls, tracks.active_track(context), "Select a track")


class EditsTrack:
    """The base of operators that change the active track. Most need only say how, in `edit`."""

    bl_options = {"REGISTER", "UNDO"}
    edit: Callable[[bpy.types.Context, bpy.types.Object], None]
    report: Callable[[set[str], str], None]

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        curve = tracks.active_track(context)
        if curve is None:
            return allowed(cls, False, "Select a track")
        if tracks.is_linked(curve):
            return allowed(cls, False, "The track is linked from another file")
        return allowed(
            cls, curve.momentum.data_version <= DATA_VERSION, "The track is from a newer Momentum"
        )

    @reports_errors
    def execute(self, context: bpy.types.Context) -> set[str]:
        """Edits, and rebuilds the road. The change stands even if the road cannot follow it yet."""
        curve = tracks.required_track(context)
        self.edit(context, curve)
        undo.include_object_data()
        try:
            tracks.rebuild(curve)
        except MomentumError as error:
            self.report({"WARNING"}, str(error))
        return {"FINISHED"}


def has_own_points(operator: type[bpy.types.Operator], context: bpy.types.Context) -> bool:
    points = tracks.required_track(context).data
    return allowed(operator, points.is_editable, "The curve's data is linked from another file")


def can_enter_edit_mode(operator: type[bpy.types.Operator], context: bpy.types.Context) -> bool:
    visible = tracks.required_track(context).visible_get()
    return has_own_points(operator, context) and allowed(
        operator, visible, "The curve is hidden; show it in the Outliner"
    )


class EditsInObjectMode(EditsTrack):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return super().poll(context) and in_object_mode(cls, context)


class EditsCurve(EditsTrack):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return super().poll(context) and has_own_points(cls, context)


def has_legacy_points(operator: type[bpy.types.Operator], context: bpy.types.Context) -> bool:
    reason = "This cannot add points to a Curves object; draw the track as a Bézier curve to use it"
    return allowed(operator, is_legacy(tracks.required_track(context).data), reason)


class EditsItem(EditsTrack):
    """The base of operators that change the active item of one of the track's lists."""

    item = ""  # "section" for `sections` and `active_section`

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        if not super().poll(context):
            return False
        stored = tracks.required_track(context).momentum
        active, items = getattr(stored, f"active_{cls.item}"), getattr(stored, f"{cls.item}s")
        return allowed(cls, 0 <= active < len(items), f"Select a {cls.item}")


class EditsSection(EditsItem):
    item = "section"
