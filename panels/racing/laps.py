"""A track's laps."""

import bpy

from ...momentum_addon.blender.drive.laps import records
from ...momentum_addon.blender.sync import tracks
from ..common import TrackPanel, paragraph, readouts

SECTORS_SHOWN = 12


class MOMENTUM_PT_record(TrackPanel, bpy.types.Panel):
    bl_label = "Best Lap"
    bl_parent_id = "MOMENTUM_PT_race"
    bl_options = set()  # starts open

    def draw(self, context: bpy.types.Context) -> None:
        layout, curve = self.layout, tracks.required_track(context)
        laps = records.laps_of(curve)
        if not laps:
            layout.label(text="No lap driven yet")
            return
        # Until they have been compared, or while they cannot be, nothing is said of any.
        differences = records.last_differences(context.scene, curve) or [()] * len(laps)
        best = records.nearest(differences)
        sectors = laps[best].sectors
        title = records.title_of(curve, best) if len(laps) > 1 else records.clock(sectors[-1].split)
        _lap_row(layout, best, title, "TIME")
        if changed := differences[best]:
            paragraph(layout, context, f"Out of date. {records.in_words(changed)}", "ERROR")
        splits = [0.0, *(sector.split for sector in sectors)]
        readouts(
            layout,
            *(
                (f"Sector {n}", f"{sector.split - splits[n - 1]:.2f}  (best {sector.best:.2f})")
                for n, sector in enumerate(sectors[:SECTORS_SHOWN], 1)
            ),
        )
        if len(laps) > 1:
            header, body = layout.panel("momentum_other_laps")
            header.label(text=f"Other Versions ({len(laps) - 1})")
            for number in reversed(range(len(laps))) if body else ():
                if number != best:
                    column = body.column(align=True)
                    _lap_row(column, number, records.title_of(curve, number))
                    note = column.column()
                    note.active = False
                    paragraph(note, context, records.in_words(differences[number]))


def _lap_row(layout: bpy.types.UILayout, number: int, words: str, icon: str = "NONE") -> None:
    row = layout.row()
    row.label(text=words, icon=icon)
    row.operator("momentum.clear_record", text="", icon="X", emboss=False).lap = number
