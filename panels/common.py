"""What the sidebar's panels share."""

import textwrap
from collections.abc import Callable
from typing import Any

import bpy

from ..momentum_addon.blender import tracks

CHARACTER_WIDTH = 6.2  # px at a UI scale of 1, on average
MARGINS = 85  # px taken by the tabs, the padding and an icon

MenuEntries = tuple[tuple[Any, Callable[..., None]], ...]  # a menu, and what to draw at its end


class SidebarPanel:
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Momentum"


class TrackPanel(SidebarPanel):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return tracks.active_track(context) is not None


def settings_column(layout: bpy.types.UILayout) -> bpy.types.UILayout:
    layout.use_property_split = True
    layout.use_property_decorate = False
    return layout.column()


def paragraph(
    layout: bpy.types.UILayout,
    context: bpy.types.Context,
    words: str,
    icon: str = "NONE",
    indent: int = 0,
) -> None:
    """Labels do not wrap by themselves."""
    room = context.region.width / context.preferences.system.ui_scale - MARGINS - indent
    column = layout.column(align=True)
    column.scale_y = 0.85
    for number, line in enumerate(textwrap.wrap(words, max(int(room / CHARACTER_WIDTH), 12))):
        column.label(text=line, icon="BLANK1" if number and icon != "NONE" else icon)


def large(layout: bpy.types.UILayout) -> bpy.types.UILayout:
    row = layout.row(align=True)
    row.scale_y = 1.5
    return row


def readouts(layout: bpy.types.UILayout, *figures: tuple[str, str]) -> None:
    column = layout.column(align=True)
    for label, value in figures:
        split = column.split(factor=0.4)
        name = split.row()
        name.alignment = "RIGHT"
        name.label(text=label)
        split.label(text=value)


def draw_style(column: bpy.types.UILayout, style: bpy.types.PropertyGroup) -> None:
    """The profile, walls and orientation of a track or a section."""
    column.prop(style, "profile")
    if style.profile == "CUSTOM":
        column.prop(style, "profile_curve")
    walls = column.column(align=True)
    walls.active = style.profile not in ("OPEN", "TUBE", "CAGE")
    if hasattr(style, "use_walls"):
        walls.prop(style, "use_walls", text="Own Walls")
        walls = walls.column(align=True)
        walls.active = style.use_walls
    walls.prop(style, "wall_left")
    walls.prop(style, "wall_right")
    column.prop(style, "orientation")
    if style.orientation in ("TOWARD", "AWAY"):
        column.prop(style, "target")
        column.prop(style, "target_axis")
