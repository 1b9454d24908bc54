"""Operators that move a track's control points."""

from math import radians

import bpy
from bpy.props import BoolProperty, FloatProperty, IntProperty

from ..momentum_addon.analysis.fixes import banking, smoothing
from ..momentum_addon.blender.base.curves import is_editing
from ..momentum_addon.blender.edit import fixes, sections, views
from ..momentum_addon.blender.properties.unit_fields import draw_operator, draw_setting
from ..momentum_addon.blender.sync import tracks
from ..momentum_addon.blender.world.transforms import scaling
from ..momentum_addon.track.ribbon.settings import MAX_LENGTH
from .polls import EditsCurve, has_legacy_points
from .reporting import report_warnings


def _selection(curve: bpy.types.Object) -> fixes.Points:
    """Returns the selected points. Outside Edit Mode there are none, which means everywhere."""
    return sections.chosen_points(curve) if is_editing(curve) else []


class MOMENTUM_OT_auto_bank(EditsCurve, bpy.types.Operator):
    """Bank the road into its bends: everywhere, or at the points selected in Edit Mode"""

    bl_idname = "momentum.auto_bank"
    bl_label = "Auto Bank"

    use_racing_speed: BoolProperty(
        name="Racing Speed",
        description="Bank for the speed that the bot has in each bend",
        default=True,
    )
    speed: FloatProperty(
        name="Speed",
        description="Bank for this speed",
        default=60.0,
        min=1.0,
        max=1000.0,
        unit="VELOCITY",
    )
    limit: FloatProperty(
        name="Limit",
        description="Tilt no point further than this",
        default=banking.DEFAULT_LIMIT,
        min=0.0,
        max=radians(80),
        subtype="ANGLE",
    )

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        layout.use_property_split = True
        layout.prop(self, "use_racing_speed")
        row = layout.row()
        row.active = not self.use_racing_speed
        draw_setting(row, self, "speed")
        layout.prop(self, "limit")

    def edit(self, context: bpy.types.Context, curve: bpy.types.Object) -> None:
        given = self.properties.is_property_set
        if given("speed", ghost=False) and not given("use_racing_speed", ghost=False):
            self.use_racing_speed = False  # a script that names a speed means it
        only, speed = _selection(curve), None if self.use_racing_speed else self.speed
        banked, left = fixes.auto_bank(context.scene, curve, only, speed, self.limit)
        stunts = f"; left {left} at the grid, junctions and stunts" if left and not only else ""
        self.report({"INFO"}, f"Points banked: {banked}{stunts}")


class MOMENTUM_OT_smooth_corner(EditsCurve, bpy.types.Operator):
    """Round off tight corners: everywhere, or beside the points selected in Edit Mode"""

    bl_idname = "momentum.smooth_corner"
    bl_label = "Smooth Corner"

    radius: FloatProperty(
        name="Radius",
        description="Give corners at least this radius",
        default=smoothing.DEFAULT_RADIUS,
        min=2.0,
        max=2000.0,
        soft_max=300.0,
        step=100,
        unit="LENGTH",
    )
    path: IntProperty(name="Path", options={"HIDDEN", "SKIP_SAVE"})
    distance: FloatProperty(
        name="Distance",
        description="If not negative, smooth the corner this far along the path",
        default=-1.0,
        options={"HIDDEN", "SKIP_SAVE"},
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return super().poll(context) and has_legacy_points(cls, context)

    def draw(self, context: bpy.types.Context) -> None:
        draw_operator(self, "radius")

    def edit(self, context: bpy.types.Context, curve: bpy.types.Object) -> None:
        only = _selection(curve)
        if self.distance >= 0:
            only = fixes.points_near(curve, self.path, self.distance)
        count = fixes.smooth_corners(curve, only, self.radius)
        # It finishes even with nothing to do, so that the redo panel offers a larger radius.
        nothing = f"No corner is tighter than {self.radius:g} m"
        self.report({"INFO"}, f"Corners opened: {count}" if count else nothing)


class MOMENTUM_OT_set_length(EditsCurve, bpy.types.Operator):
    """Scale the curve to a lap length. The road keeps its width, and objects on it move along"""

    bl_idname = "momentum.set_length"
    bl_label = "Set Length"

    length: FloatProperty(
        name="Length",
        description="Make the main line this long",
        default=1500.0,
        min=10.0,
        max=MAX_LENGTH,
        soft_max=20_000.0,
        step=10_000,
        precision=0,
        unit="LENGTH",
        options={"SKIP_SAVE"},
    )

    def draw(self, context: bpy.types.Context) -> None:
        draw_operator(self, "length")

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        self.length = tracks.required_track(context).momentum.stats.length
        return context.window_manager.invoke_props_dialog(self)

    def edit(self, context: bpy.types.Context, curve: bpy.types.Object) -> None:
        report_warnings(self, scaling.set_length(context.scene, curve, self.length))
        views.frame_tracks(context, [curve])
