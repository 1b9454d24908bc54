"""The track's own settings: its road, its sections and what stands on it."""

import bpy

from ..momentum_addon.blender.edit.handles.words import section_words
from ..momentum_addon.blender.properties.track_items import MARKER_KINDS
from ..momentum_addon.blender.properties.unit_fields import draw_setting
from ..momentum_addon.blender.sync import marker_lists, stored_settings, tracks
from .common import (
    NamedItems,
    TrackPanel,
    active_item,
    labeled,
    ordered_list,
    paragraph,
    readouts,
    settings_column,
)

WITHOUT_WALLS = ("OPEN", "TUBE", "CAGE", "OUTER_PIPE", "TUNNEL")


def _draw_road_fields(column: bpy.types.UILayout, owner: bpy.types.PropertyGroup) -> None:
    """Draws the profile, walls and orientation of a track or a section."""
    column.prop(owner, "profile")
    if owner.profile == "CUSTOM":
        row = column.row(align=True)
        row.prop(owner, "profile_curve")
        row.prop(owner, "is_profile_flipped", text="", icon="MOD_MIRROR")
    if _can_have_walls(owner):
        walls = column.column(align=True)
        if hasattr(owner, "use_walls"):
            walls.prop(owner, "use_walls", text="Own Walls")
        if getattr(owner, "use_walls", True):
            draw_setting(walls, owner, "wall_left")
            draw_setting(walls, owner, "wall_right")
    column.prop(owner, "orientation")
    if owner.orientation in ("TOWARD", "AWAY"):
        column.prop(owner, "target")
        column.prop(owner, "target_axis")


def _can_have_walls(owner: bpy.types.PropertyGroup) -> bool:
    """Whether a track or a section uses its wall heights. A track's also serve its Walled Road
    sections."""
    lent = (section.profile == "WALLED" for section in getattr(owner, "sections", ()))
    return owner.profile not in WITHOUT_WALLS or any(lent)


def _draw_section(layout: bpy.types.UILayout, section: bpy.types.PropertyGroup) -> None:
    column = settings_column(layout)
    row = column.row()
    row.use_property_split = False  # which would cut the second label short
    row.prop(section, "is_gap")
    if section.is_gap:
        return
    row.prop(section, "is_crossing")
    _draw_road_fields(column, section)
    column.prop(section, "rolls")
    if section.twist:  # which Insert Piece gives to a piece in a tube
        column.prop(section, "twist")
    row = column.row(heading="Tolerance")
    row.prop(section, "use_tolerance", text="")
    value = row.row()
    value.active = section.use_tolerance
    draw_setting(value, section, "tolerance", text="")
    draw_setting(column, section, "blend")


class MOMENTUM_PT_road(TrackPanel, bpy.types.Panel):
    bl_label = "Road"
    bl_order = 10

    def draw(self, context: bpy.types.Context) -> None:
        stored = tracks.required_track(context).momentum
        column = settings_column(self.layout)
        draw_setting(column, stored, "width")
        _draw_road_fields(column, stored)
        draw_setting(column, stored, "tolerance")
        stats = stored.stats
        readouts(
            self.layout,
            ("Length", f"{stats.length:,.0f} m"),
            ("Rings", f"{stats.rings:,}"),
            ("Triangles", f"{stats.triangles:,}"),
            ("Error", f"{stats.max_error * 1000:,.1f} mm"),
        )


class MOMENTUM_PT_detail(TrackPanel, bpy.types.Panel):
    bl_label = "Chunks and Detail"
    bl_parent_id = "MOMENTUM_PT_road"

    def draw(self, context: bpy.types.Context) -> None:
        stored = tracks.required_track(context).momentum
        row = self.layout.row(align=True)
        row.operator("momentum.split")
        row.operator("momentum.split", text="", icon="X").clear = True
        column = settings_column(self.layout.column())
        for name in ("max_angle", "max_span", "lod_count", "use_collision"):
            draw_setting(column, stored, name)
        row = column.row()
        row.active = stored.use_collision
        draw_setting(row, stored, "collision_tolerance", text="Tolerance")


class MOMENTUM_PT_sections(TrackPanel, bpy.types.Panel):
    bl_label = "Sections"
    bl_order = 20

    def draw(self, context: bpy.types.Context) -> None:
        layout, stored = self.layout, tracks.required_track(context).momentum
        layout.operator_menu_enum("momentum.add_section", "kind", icon="ADD")
        if not stored.sections:
            paragraph(layout, context, "In Edit Mode, select the points of a stretch of road.")
            return
        ordered_list(layout, stored, "section")
        if section := active_item(stored, "section"):
            _draw_section(layout, section)


class MOMENTUM_UL_sections(NamedItems, bpy.types.UIList):
    def draw_rest(self, layout: bpy.types.UILayout, item: bpy.types.PropertyGroup) -> None:
        if not stored_settings.has_road(item):
            layout.label(text="Road gone", icon="ERROR")
        elif words := section_words(item):
            layout.label(text=words, translate=False)


class MOMENTUM_PT_things(TrackPanel, bpy.types.Panel):  # files save its state by this name
    bl_label = "On the Track"
    bl_order = 30

    def draw(self, context: bpy.types.Context) -> None:
        layout, obj = self.layout, context.active_object
        grid = layout.grid_flow(row_major=True, columns=2, align=True)
        for kind, label, *_ in MARKER_KINDS:
            grid.operator("momentum.place", text=label).kind = kind
        layout.operator("momentum.auto_anchor", icon="HOOK")
        column = settings_column(layout)
        row = column.row(align=True)
        draw_setting(row, tracks.required_track(context).momentum, "checkpoint_spacing")
        row.operator("momentum.edit_checkpoints", text="", icon="GREASEPENCIL")
        if obj and marker_lists.kind_of(obj) != "NONE":
            followed, split = marker_lists.track_of(obj), labeled(column, "Follows")
            text = followed.name if followed else "No Track"
            split.menu("MOMENTUM_MT_follow", text=text, icon="CURVE_DATA", translate=False)
        if obj and marker_lists.kind_of(obj) == "PAD":
            column.prop(obj.momentum.thing, "pad_kind", placeholder="boost")
            column.prop(obj.momentum.thing, "boosts")


class MOMENTUM_MT_follow(bpy.types.Menu):
    """Choose the track whose road this marker stays on"""

    bl_label = "Follows"

    def draw(self, context: bpy.types.Context) -> None:
        for curve in tracks.scene_tracks(context.scene):
            button = self.layout.operator("momentum.follow", text=curve.name, translate=False)
            button.track = curve.name_full
        self.layout.operator("momentum.follow", text="No Track").track = ""
