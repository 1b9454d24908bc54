"""File > Import."""

from pathlib import Path

import bpy
from bpy.props import EnumProperty, FloatProperty, StringProperty
from bpy_extras.io_utils import ImportHelper

from ..momentum_addon.blender import scenes, tracks
from ..momentum_addon.layouts.centre_line import ImportOptions, make_layout
from ..momentum_addon.layouts.csv_reader import read_csv
from .add import AddsObjects
from .reporting import report_problems, reports_errors


class MOMENTUM_OT_import_circuit(AddsObjects, bpy.types.Operator, ImportHelper):
    """Make a track from a file of centre-line points"""

    bl_idname = "momentum.import_circuit"
    bl_label = "Import Circuit"

    filter_glob: StringProperty(default="*.csv;*.tsv;*.txt", options={"HIDDEN"})
    scale: FloatProperty(
        name="Scale", description="Multiply lengths and widths", default=1.0, min=1e-6
    )
    width: FloatProperty(
        name="Width",
        description="Use this width everywhere. Zero keeps the file's",
        min=0.0,
        unit="LENGTH",
    )
    ends: EnumProperty(
        name="Ends",
        items=(
            ("AUTO", "Automatic", "Join the ends if they are close together", 0),
            ("CLOSED", "Closed", "Join the ends", 1),
            ("OPEN", "Open", "Leave the ends apart", 2),
        ),
    )

    @reports_errors
    def execute(self, context: bpy.types.Context) -> set[str]:
        path = Path(bpy.path.abspath(self.filepath))
        closed = None if self.ends == "AUTO" else self.ends == "CLOSED"
        options = ImportOptions(self.scale, width=self.width or None, closed=closed)
        layout = make_layout(read_csv(path), options)
        curve = tracks.add_track(context, path.stem, [layout.spline], layout.width)
        for area in context.screen.areas if context.screen else ():
            if area.type == "VIEW_3D":
                scenes.frame(area.spaces.active, layout.spline.points)
        report_problems(self, curve.momentum.problems)
        return {"FINISHED"}


classes = (MOMENTUM_OT_import_circuit,)
