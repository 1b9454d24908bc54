"""Tells the user that their work was set aside: in the sidebar and, if that is closed, below."""

import bpy

from ..momentum_addon.blender.sync.objects import set_aside
from .common import SidebarPanel, paragraph


def _draw_buttons(layout: bpy.types.UILayout) -> None:
    row = layout.row(align=True)
    row.operator("momentum.show_set_aside", icon="HIDE_OFF")
    row.operator("momentum.dismiss_set_aside")


class MOMENTUM_PT_set_aside(SidebarPanel, bpy.types.Panel):
    bl_label = "Your Work Was Kept"
    bl_order = 0
    bl_options = {"HIDE_HEADER"}  # which also puts it first

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(set_aside.news())

    def draw(self, context: bpy.types.Context) -> None:
        box = self.layout.box()
        paragraph(box, context, set_aside.message(set_aside.news()), "INFO", indent=10)
        _draw_buttons(box)


def draw_status(header: bpy.types.Header, context: bpy.types.Context) -> None:
    if news := set_aside.news():
        row = header.layout.row()
        row.label(text=f"Your work on {set_aside.counted(news)} was set aside", icon="ERROR")
        _draw_buttons(row)
