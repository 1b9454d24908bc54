"""What the sidebar's panels share."""

import textwrap

import bpy

from ..momentum_addon.blender import tracks

CHARACTER_WIDTH = 6.2  # px at a UI scale of 1, on average
MARGINS = 85  # px taken by the tabs, the padding and an icon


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
    layout: bpy.types.UILayout, context: bpy.types.Context, words: str, icon: str = "NONE"
) -> None:
    """Labels do not wrap by themselves."""
    room = context.region.width / context.preferences.system.ui_scale - MARGINS
    column = layout.column(align=True)
    column.scale_y = 0.85
    for number, line in enumerate(textwrap.wrap(words, max(int(room / CHARACTER_WIDTH), 12))):
        column.label(text=line, icon="BLANK1" if number and icon != "NONE" else icon)
