"""Reversing and mirroring a track."""

import bpy
from bpy.props import BoolProperty

from ...momentum_addon.blender.edit.fixes import out_of_edit_mode
from ...momentum_addon.blender.world.transforms import findings, mirroring, reversing
from ...momentum_addon.common.findings import MomentumError, some_of
from ..polls import EditsCurve, EditsTrack, allowed
from ..reporting import report_warnings

MODES = ("OBJECT", "EDIT_CURVE", "EDIT_CURVES")


class EditsWholeTrack(EditsTrack):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        reason = "Switch to Object Mode, or edit the curve"
        return super().poll(context) and allowed(cls, context.mode in MODES, reason)


class MOMENTUM_OT_reverse(EditsWholeTrack, EditsCurve, bpy.types.Operator):
    """Make the track run the other way. The road and what stands on it stay where they are"""

    bl_idname = "momentum.reverse"
    bl_label = "Reverse"

    def edit(self, context: bpy.types.Context, curve: bpy.types.Object) -> None:
        with out_of_edit_mode(curve):
            warnings = reversing.reverse(context.scene, curve)
            try:
                warnings += findings.stunt_warnings(context.scene, curve)
            except MomentumError as error:
                warnings.append(f"Its jumps and anchors could not be tried: {error}")
        self.report({"INFO"}, f"Reversed {curve.name}")
        report_warnings(self, warnings)


class MOMENTUM_OT_mirror(EditsWholeTrack, bpy.types.Operator):
    """Turn the track into its mirror image about its middle, with what stands on and around it"""

    bl_idname = "momentum.mirror"
    bl_label = "Mirror"

    use_scenery: BoolProperty(
        name="Scenery",
        description="Mirror the terrain, the scenery and the lights around the track too",
        default=True,
    )

    def edit(self, context: bpy.types.Context, curve: bpy.types.Object) -> None:
        with out_of_edit_mode(curve):
            moved, warnings = mirroring.mirror(context.scene, curve, self.use_scenery)
        along = f", with {some_of(moved)}" * bool(moved)
        self.report({"INFO"}, f"Mirrored {curve.name}{along}")
        report_warnings(self, warnings)
