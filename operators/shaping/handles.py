"""The gizmo that shows a track's handles, and the operators that drag them."""

from typing import ClassVar

import bpy
import numpy as np

from ...momentum_addon.blender.base.drawing import free_rectangle, redraw_viewports
from ...momentum_addon.blender.edit.handles import glyphs
from ...momentum_addon.blender.edit.handles.drags import (
    BankDrag,
    EndDrag,
    HandleDrag,
    RadiusDrag,
    WidthDrag,
)
from ...momentum_addon.blender.edit.handles.layout import HandleKind, HandlesInView, handled_track
from ...momentum_addon.blender.edit.handles.ramp_drag import RampDrag
from ...momentum_addon.blender.edit.handles.viewports import screen_of
from ...momentum_addon.blender.sync import steps
from ...momentum_addon.common.arrays import Floats
from ...momentum_addon.common.findings import MomentumError
from ..polls import EditsCurve, EditsTrack

MODIFIERS = {"LEFT_SHIFT", "RIGHT_SHIFT", "LEFT_CTRL", "RIGHT_CTRL"}


def _mouse(event: bpy.types.Event) -> Floats:
    return np.array([event.mouse_region_x, event.mouse_region_y], dtype=np.float64)


class DragsHandle(EditsTrack):
    """Drags the handle that is under the mouse. Letting go makes one undo step of it."""

    bl_options = {"UNDO", "BLOCKING", "INTERNAL"}
    bl_idname: str
    drag_type: ClassVar[type[HandleDrag]]

    def edit(self, context: bpy.types.Context, curve: bpy.types.Object) -> None:
        """Does nothing, since the drag has made the change already."""

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        view = HandlesInView.of(context)
        handle = view.at(_mouse(event)) if view else None
        if not (view and handle and self.bl_idname.endswith(handle.kind.value)):
            return {"CANCELLED"}
        try:
            self._drag = HandleDrag.current = self.drag_type(view.curve, handle, view.screen)
        except MomentumError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        self._last, self._area, self._has_moved = _mouse(event), context.area, False
        context.workspace.status_text_set(
            "Release: Confirm    Esc, Right-Click: Cancel    Shift: Precise    "
            f"Ctrl: Snap to {self._drag.snaps_to}"
        )
        self._show()
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        is_over = event.type in ("LEFTMOUSE", "RET", "NUMPAD_ENTER")
        if event.type in ("ESC", "RIGHTMOUSE", "WINDOW_DEACTIVATE") or (
            is_over and not self._drag.is_changed
        ):
            self.cancel(context)
            return {"CANCELLED"}
        if is_over:
            self._end(context)
            return self.execute(context)
        by, least = _mouse(event) - self._last, context.preferences.inputs.drag_threshold_mouse
        self._has_moved |= bool(np.abs(by).max() > least)  # a click may shake, and is no edit
        if self._has_moved and (event.type == "MOUSEMOVE" or event.type in MODIFIERS):
            self._last = _mouse(event)
            self._drag.move(by, event.shift, event.ctrl)
            self._show()
        return {"RUNNING_MODAL"}

    def cancel(self, context: bpy.types.Context) -> None:
        self._end(context)
        self._drag.restore()

    def _show(self) -> None:
        self._area.header_text_set(self._drag.readout())
        self._area.tag_redraw()

    def _end(self, context: bpy.types.Context) -> None:
        HandleDrag.current = None
        self._area.header_text_set(None)
        context.workspace.status_text_set(None)
        redraw_viewports()


class MOMENTUM_OT_drag_end(DragsHandle, bpy.types.Operator):
    """Drag this end of the section or strip along the road. Ctrl snaps it to control points"""

    bl_idname = "momentum.drag_end"
    bl_label = "Move End"
    drag_type = EndDrag


class MOMENTUM_OT_drag_width(DragsHandle, bpy.types.Operator):
    """Drag away from the road to widen the whole track"""

    bl_idname = "momentum.drag_width"
    bl_label = "Widen Track"
    drag_type = WidthDrag


class MOMENTUM_OT_drag_radius(DragsHandle, bpy.types.Operator):
    """Drag away from the road to widen it at the selected points"""

    bl_idname = "momentum.drag_radius"
    bl_label = "Widen Points"
    drag_type = RadiusDrag


class MOMENTUM_OT_drag_bank(DragsHandle, bpy.types.Operator):
    """Drag up or down to raise or lower this edge of the road at the selected points"""

    bl_idname = "momentum.drag_bank"
    bl_label = "Bank Points"
    drag_type = BankDrag


class MOMENTUM_OT_drag_ramp(DragsHandle, EditsCurve, bpy.types.Operator):
    """Drag up or down to set the take-off angle. The flight is green if the car lands"""

    bl_idname = "momentum.drag_ramp"
    bl_label = "Angle Ramp"
    drag_type = RampDrag


class MOMENTUM_GT_handles(bpy.types.Gizmo):
    """One gizmo for all the handles, so that hundreds take only a few calls to draw."""

    bl_idname = "MOMENTUM_GT_handles"

    def setup(self) -> None:
        self.mouse = np.zeros(2)
        self.use_draw_modal = True
        for part, kind in enumerate(HandleKind):
            self.target_set_operator(f"momentum.drag_{kind.value}", index=part)

    def draw(self, context: bpy.types.Context) -> None:
        if self.is_modal and (drag := HandleDrag.current):
            free = free_rectangle(context.area, context.region)
            glyphs.draw_drag(drag, screen_of(context, drag.curve), free)
        elif view := HandlesInView.of(context):
            lit = view.at(self.mouse) if self.is_highlight else None
            glyphs.draw_handles(view.handles, lit, view.screen)

    def test_select(self, context: bpy.types.Context, location: tuple[int, int]) -> int:
        view, mouse = HandlesInView.of(context), np.array(location, dtype=np.float64)
        handle = view.at(mouse) if view else None
        if view and handle and self.is_highlight and handle is not view.at(self.mouse):
            context.region.tag_redraw()  # Blender sees no change between two of one kind
        self.mouse = mouse
        return list(HandleKind).index(handle.kind) if handle else -1


class MOMENTUM_GGT_handles(bpy.types.GizmoGroup):
    bl_idname = "MOMENTUM_GGT_handles"
    bl_label = "Track Handles"
    bl_space_type = "VIEW_3D"
    bl_region_type = "WINDOW"
    bl_options = {"PERSISTENT", "SCALE"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(handled_track(context) and not steps.is_grabbing())

    def setup(self, context: bpy.types.Context) -> None:
        self.gizmos.new(MOMENTUM_GT_handles.bl_idname)
