"""Adding to an open track, and starting another."""

import bpy

from .common import TrackPanel


class MOMENTUM_PT_generate(TrackPanel, bpy.types.Panel):
    bl_label = "Generate"
    bl_order = 35

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.mode == "OBJECT" and super().poll(context)

    def draw(self, context: bpy.types.Context) -> None:
        column = self.layout.column(align=True)
        column.operator_menu_enum("momentum.append_piece", "piece", icon="ADD")
        column.operator("momentum.close_track", icon="LOOP_BACK")
        self.layout.label(text="Another track:")
        column = self.layout.column(align=True)
        column.operator("momentum.add_circuit", icon="CURVE_BEZCIRCLE")
        column.operator("momentum.generate", text="Random Track", icon="RNDCURVE")
        column.operator("momentum.import_circuit", text="Import Circuit...", icon="IMPORT")
