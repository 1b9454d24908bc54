"""What the sidebar's panels share."""

from collections.abc import Callable

import blf
import bpy

from ..momentum_addon.blender.properties.track import DATA_VERSION
from ..momentum_addon.blender.properties.translation import ContextLayout
from ..momentum_addon.blender.sync import tracks

# Widths in px, at a UI scale of 1.
MARGINS = 52  # the tabs and the padding
ICON_WIDTH = 24

SEVERITY_ICONS = {"error": "CANCEL", "warning": "ERROR", "info": "INFO"}


class SidebarPanel:
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Momentum"
    bl_options = {"DEFAULT_CLOSED"}


class TrackPanel(SidebarPanel):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        curve = tracks.active_track(context)
        return bool(curve and curve.momentum.data_version <= DATA_VERSION)


class NamedItems:
    """A list whose rows start with a name that can be changed."""

    draw_rest: Callable[[bpy.types.UILayout, bpy.types.PropertyGroup], None]

    def draw_item(
        self,
        context: bpy.types.Context,
        layout: bpy.types.UILayout,
        data: object,
        item: bpy.types.PropertyGroup,
        icon: int,
        active_data: object,
        active_property: str,
    ) -> None:
        layout = ContextLayout(layout)
        layout.prop(item, "name", text="", emboss=False)
        self.draw_rest(layout, item)


class LayerItems(NamedItems):
    """A list of modules, repeats or supports."""

    summary = ""  # the name of an enum setting, shown for an item that has no section

    def draw_rest(self, layout: bpy.types.UILayout, item: bpy.types.PropertyGroup) -> None:
        if item.section_identity and not item.section:
            layout.label(text="Section gone", icon="ERROR")
        elif item.section:
            if item.section != item.name:  # shown twice, a name would be cut short
                layout.label(text=item.section, translate=False)
        elif self.summary:
            layout.label(
                text=layout.enum_item_name(item, self.summary, getattr(item, self.summary))
            )
        eye = "HIDE_OFF" if item.is_shown else "HIDE_ON"
        layout.prop(item, "is_shown", text="", icon=eye, emboss=False)


def active_item(stored: bpy.types.PropertyGroup, item: str) -> bpy.types.PropertyGroup | None:
    """The selected item of one of a track's lists. `item` is "section" for its `sections`."""
    items, index = getattr(stored, f"{item}s"), getattr(stored, f"active_{item}")
    return items[index] if 0 <= index < len(items) else None


def ordered_list(layout: bpy.types.UILayout, stored: bpy.types.PropertyGroup, item: str) -> None:
    """Draws a track's sections or strips, with the buttons that act on the active one."""
    row = layout.row()
    row.template_list(
        f"MOMENTUM_UL_{item}s", "", stored, f"{item}s", stored, f"active_{item}", rows=4
    )
    buttons = row.column(align=True)
    buttons.operator(f"momentum.remove_{item}", text="", icon="REMOVE")
    buttons.operator(f"momentum.select_{item}", text="", icon="RESTRICT_SELECT_OFF")
    buttons.separator()
    buttons.operator(f"momentum.move_{item}", text="", icon="TRIA_UP").offset = -1
    buttons.operator(f"momentum.move_{item}", text="", icon="TRIA_DOWN").offset = 1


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
    """Draws words wrapped to the region's width, which a label does not do by itself."""
    scale = context.preferences.system.ui_scale
    room = context.region.width - scale * (MARGINS + indent + ICON_WIDTH * (icon != "NONE"))
    blf.size(0, context.preferences.ui_styles[0].widget.points * scale)
    lines: list[str] = []
    for word in words.split():
        if lines and blf.dimensions(0, f"{lines[-1]} {word}")[0] <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    column = layout.column(align=True)
    column.scale_y = 0.85
    for number, line in enumerate(lines):
        column.label(text=line, icon="BLANK1" if number and icon != "NONE" else icon)


def large(layout: bpy.types.UILayout) -> bpy.types.UILayout:
    row = layout.row(align=True)
    row.scale_y = 1.5
    return row


def labeled(layout: bpy.types.UILayout, label: str) -> bpy.types.UILayout:
    """Draws a label in line with those of settings, and returns the layout for its value."""
    split = layout.split(factor=0.4)
    name = split.row()
    name.alignment = "RIGHT"
    name.label(text=label)
    return split


def readouts(layout: bpy.types.UILayout, *figures: tuple[str, str]) -> None:
    column = layout.column(align=True)
    for label, value in figures:
        labeled(column, label).label(text=value)
