"""The Momentum tab: the next step, and the track's own settings."""

import bpy

from ..momentum_addon.blender import recipes, things, tracks
from ..momentum_addon.blender.properties.parts import THINGS
from .common import (
    SidebarPanel,
    TrackPanel,
    draw_style,
    large,
    paragraph,
    readouts,
    settings_column,
)

ICONS = {"error": "CANCEL", "warning": "ERROR", "info": "INFO"}
PROBLEMS_SHOWN = 4


class MOMENTUM_PT_main(SidebarPanel, bpy.types.Panel):
    bl_label = "Momentum"
    bl_order = 0

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        obj, curve = context.active_object, tracks.active_track(context)
        if obj and obj.type == "CURVE" and not tracks.is_track(obj):
            large(layout).operator("momentum.make_track", icon="CURVE_PATH")
            layout.operator("momentum.join_pieces", icon="AUTOMERGE_OFF")
        elif not curve:
            paragraph(layout, context, "Select a curve or a track, or start from a circuit.")
            layout.operator("momentum.add_circuit", icon="CURVE_BEZCIRCLE")
            layout.operator("momentum.import_circuit", icon="IMPORT")
        if curve:
            row = layout.row(align=True)
            row.label(text=curve.name, icon="CURVE_DATA", translate=False)
            row.prop(context.scene.momentum, "show_overlay", text="", icon="OVERLAY")
            row.menu("MOMENTUM_MT_track", text="", icon="DOWNARROW_HLT")
            column = layout.column(align=True)
            large(column).operator("momentum.drive", icon="PLAY")
            row = column.row(align=True)
            row.operator("momentum.drive", text="Race").mode = "RACE"
            row.operator("momentum.drive", text="Watch").mode = "WATCH"
            if context.mode == "EDIT_CURVE":
                column.operator("momentum.drive", text="Drive from Point").from_selection = True
            self._draw_problems(context, curve.momentum)

    def _draw_problems(self, context: bpy.types.Context, stored: bpy.types.PropertyGroup) -> None:
        if stored.error:
            box = self.layout.box()
            box.alert = True
            paragraph(box, context, stored.error, "CANCEL")
            return
        for problem in stored.problems[:PROBLEMS_SHOWN]:
            row = self.layout.row()
            paragraph(row, context, problem.message, ICONS[problem.severity], indent=25)
            row.operator(
                "momentum.show_place", text="", icon="ZOOM_SELECTED"
            ).position = problem.position
        if len(stored.problems) > PROBLEMS_SHOWN:
            self.layout.label(text=f"and {len(stored.problems) - PROBLEMS_SHOWN} more")


class MOMENTUM_PT_road(TrackPanel, bpy.types.Panel):
    bl_label = "Road"
    bl_order = 10

    def draw(self, context: bpy.types.Context) -> None:
        stored = tracks.required_track(context).momentum
        column = settings_column(self.layout)
        column.prop(stored, "width")
        draw_style(column, stored)
        column.prop(stored, "tolerance")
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
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        stored = tracks.required_track(context).momentum
        row = self.layout.row(align=True)
        row.operator("momentum.split")
        row.operator("momentum.split", text="", icon="X").clear = True
        column = settings_column(self.layout.column())
        for name in ("max_angle", "max_span", "lod_count", "use_collision"):
            column.prop(stored, name)
        row = column.row()
        row.active = stored.use_collision
        row.prop(stored, "collision_tolerance", text="Tolerance")


class MOMENTUM_PT_sections(TrackPanel, bpy.types.Panel):
    bl_label = "Sections"
    bl_order = 20
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        layout, stored = self.layout, tracks.required_track(context).momentum
        layout.operator_menu_enum("momentum.add_section", "kind", icon="ADD")
        if not stored.sections:
            paragraph(layout, context, "In Edit Mode, select the points of a stretch of road.")
            return
        row = layout.row()
        row.template_list(
            "MOMENTUM_UL_sections", "", stored, "sections", stored, "active_section", rows=4
        )
        buttons = row.column(align=True)
        buttons.operator("momentum.remove_section", text="", icon="REMOVE")
        buttons.operator("momentum.select_section", text="", icon="RESTRICT_SELECT_OFF")
        buttons.separator()
        buttons.operator("momentum.move_section", text="", icon="TRIA_UP").offset = -1
        buttons.operator("momentum.move_section", text="", icon="TRIA_DOWN").offset = 1
        if 0 <= stored.active_section < len(stored.sections):
            section = stored.sections[stored.active_section]
            settings_column(layout).prop(section, "is_gap")
            column = settings_column(layout)
            column.active = not section.is_gap
            draw_style(column, section)
            row = column.row(heading="Tolerance")
            row.prop(section, "use_tolerance", text="")
            value = row.row()
            value.active = section.use_tolerance
            value.prop(section, "tolerance", text="")
            column.prop(section, "blend")


class MOMENTUM_UL_sections(bpy.types.UIList):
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
        layout.prop(item, "name", text="", emboss=False)
        if not recipes.has_road(item):
            layout.label(text="Road gone", icon="ERROR")
        elif item.is_gap or item.profile != "INHERIT":
            layout.label(
                text="Gap" if item.is_gap else layout.enum_item_name(item, "profile", item.profile)
            )


class MOMENTUM_PT_things(TrackPanel, bpy.types.Panel):
    bl_label = "On the Track"
    bl_order = 30
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        layout, obj = self.layout, context.active_object
        grid = layout.grid_flow(row_major=True, columns=2, align=True)
        for kind, label, *_ in THINGS:
            grid.operator("momentum.place", text=label).kind = kind
        column = settings_column(layout)
        row = column.row(align=True)
        row.prop(tracks.required_track(context).momentum, "checkpoint_spacing")
        row.operator("momentum.edit_checkpoints", text="", icon="GREASEPENCIL")
        if obj and things.kind_of(obj) != "NONE":
            column.prop(obj.momentum.thing, "track", text="Follows")


class MOMENTUM_PT_repeats(TrackPanel, bpy.types.Panel):
    bl_label = "Repeats"
    bl_parent_id = "MOMENTUM_PT_things"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        stored = tracks.required_track(context).momentum
        row = self.layout.row()
        row.template_list(
            "UI_UL_list", "repeats", stored, "repeats", stored, "active_repeat", rows=2
        )
        buttons = row.column(align=True)
        buttons.operator("momentum.add_repeat", text="", icon="ADD")
        buttons.operator("momentum.remove_repeat", text="", icon="REMOVE")
        if 0 <= stored.active_repeat < len(stored.repeats):
            repeat, column = stored.repeats[stored.active_repeat], settings_column(self.layout)
            for name in ("source", repeat.source.lower(), "spacing", "side", "offset", "height"):
                column.prop(repeat, name)


classes = (
    MOMENTUM_UL_sections,
    MOMENTUM_PT_main,
    MOMENTUM_PT_road,
    MOMENTUM_PT_detail,
    MOMENTUM_PT_sections,
    MOMENTUM_PT_things,
    MOMENTUM_PT_repeats,
)
