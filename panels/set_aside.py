"""Tells the user that their work was set aside, in the sidebar and in the status bar."""

import bpy

from ..momentum_addon.blender.sync import track_memory
from ..momentum_addon.blender.sync.objects import set_aside
from .common import paragraph


def _draw_buttons(layout: bpy.types.UILayout) -> None:
    row = layout.row(align=True)
    row.operator("momentum.show_set_aside", icon="HIDE_OFF")
    row.operator("momentum.dismiss_set_aside")


def draw_notice(layout: bpy.types.UILayout, context: bpy.types.Context) -> None:
    if news := set_aside.news():
        box = layout.box()
        paragraph(box, context, set_aside.message(news), "INFO", indent=20)
        _draw_buttons(box)


def draw_status(header: bpy.types.Header, context: bpy.types.Context) -> None:
    if news := set_aside.news():
        row = header.layout.row()
        row.label(text=f"Your work on {set_aside.counted(news)} was set aside", icon="ERROR")
        _draw_buttons(row)
    elif any(memory.is_stuck for memory in track_memory.by_track.values()):
        words = "You have changed every chunk of this road, so it updates when this edit ends"
        header.layout.label(text=words, icon="INFO")
    elif any(memory.has_waiting for memory in track_memory.by_track.values()):
        words = "Road that you had worked on is hidden. If this edit stays, it will be set aside"
        header.layout.label(text=words, icon="INFO")
