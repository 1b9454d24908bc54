"""Repeats and supports."""

import bpy

from ...momentum_addon.blender.properties.unit_fields import draw_setting
from ...momentum_addon.blender.sync import tracks
from ..common import LayerItems, TrackPanel, active_item, readouts, settings_column


def _active(context: bpy.types.Context, kind: str) -> bpy.types.PropertyGroup | None:
    return active_item(tracks.required_track(context).momentum, kind)


def _draw_list(
    layout: bpy.types.UILayout, context: bpy.types.Context, kind: str, operators: str
) -> None:
    stored = tracks.required_track(context).momentum
    layout.operator(f"momentum.add_{operators}", icon="ADD")
    if getattr(stored, f"{kind}s"):
        row = layout.row()
        names = f"{kind}s", stored, f"active_{kind}"
        row.template_list("MOMENTUM_UL_carried", kind, stored, *names, rows=3)
        row.operator(f"momentum.remove_{operators}", text="", icon="REMOVE")
    if (item := _active(context, kind)) and item.carrier and item.carrier.type == "MESH":
        readouts(layout, ("Copies", f"{len(item.carrier.data.vertices):,}"))


def _draw_settings(
    layout: bpy.types.UILayout, item: bpy.types.PropertyGroup, **applies: bool
) -> None:
    """Draws, in order, each setting whose keyword is true."""
    column = settings_column(layout.column())
    for name in filter(applies.get, applies):
        draw_setting(column, item, name)


def _source_fields(item: bpy.types.PropertyGroup) -> dict[str, bool]:
    return {"source": True, item.source.lower(): True, "use_children": _has_children(item)}


def _has_children(item: bpy.types.PropertyGroup) -> bool:
    return item.source == "OBJECT" or getattr(item, "use_variants", False)


def _is_scattered(repeat: bpy.types.PropertyGroup) -> bool:
    return repeat.band > 0 and repeat.side not in ("CENTER", "ANCHORS")


class MOMENTUM_UL_carried(LayerItems, bpy.types.UIList):
    pass


class MOMENTUM_PT_repeats(TrackPanel, bpy.types.Panel):
    bl_label = "Repeats"
    bl_parent_id = "MOMENTUM_PT_world"

    def draw(self, context: bpy.types.Context) -> None:
        _draw_list(self.layout, context, "repeat", "repeat")
        if repeat := _active(context, "repeat"):
            is_beside = repeat.side not in ("CENTER", "ANCHORS")
            is_along = repeat.side != "ANCHORS"
            _draw_settings(
                self.layout,
                repeat,
                **_source_fields(repeat),
                use_variants=repeat.source == "COLLECTION",
                side=True,
                spacing=is_along,
                offset=is_along,
                band=is_beside,
                height=True,
                size=True,
                source_width=repeat.side == "CENTER",
                is_on_ground=True,
                is_upright=is_along and not (repeat.is_on_ground or _is_scattered(repeat)),
                is_mirrored=repeat.side in ("BOTH", "LEFT"),
            )


class RepeatPanel(TrackPanel):
    bl_parent_id = "MOMENTUM_PT_repeats"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return super().poll(context) and _active(context, "repeat") is not None


class MOMENTUM_PT_repeat_variation(RepeatPanel, bpy.types.Panel):
    bl_label = "Variation"

    def draw(self, context: bpy.types.Context) -> None:
        repeat = _active(context, "repeat")
        assert repeat
        names = "seed", "chance", "random_turn", "random_lean", "random_size", "random_height"
        is_in_line = repeat.side != "ANCHORS" and not _is_scattered(repeat)
        applies = dict.fromkeys(names, True) | {"random_offset": is_in_line}
        _draw_settings(self.layout, repeat, **applies)


class MOMENTUM_PT_repeat_rules(RepeatPanel, bpy.types.Panel):
    bl_label = "Rules"

    def draw(self, context: bpy.types.Context) -> None:
        repeat = _active(context, "repeat")
        assert repeat
        _draw_settings(
            self.layout,
            repeat,
            section=True,
            skips_modules=repeat.side != "ANCHORS" and not _is_scattered(repeat),
            where=True,
            bend_radius=repeat.where != "ANYWHERE",
            above=True,
            least_height=repeat.above != "NONE",
            keeps_clear=not _is_scattered(repeat),
        )


class MOMENTUM_PT_supports(TrackPanel, bpy.types.Panel):
    bl_label = "Supports"
    bl_parent_id = "MOMENTUM_PT_world"

    def draw(self, context: bpy.types.Context) -> None:
        _draw_list(self.layout, context, "support", "supports")
        if item := _active(context, "support"):
            is_along = item.under != "ANCHORS"
            applies = {"under": True, "spacing": is_along, "max_slope": is_along}
            _draw_settings(
                self.layout, item, **_source_fields(item), **applies, size=True, section=True
            )
