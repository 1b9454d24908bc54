"""File > Import, and files dropped on the viewport."""

from pathlib import Path

import bpy
from bpy.props import EnumProperty, FloatProperty, IntProperty, StringProperty
from bpy_extras.io_utils import ImportHelper, poll_file_object_drop

from ..momentum_addon.blender.edit import importing, views
from ..momentum_addon.blender.properties.unit_fields import draw_setting
from ..momentum_addon.blender.sync import tracks
from ..momentum_addon.layouts.importers.layout import MAX_HEIGHT_FACTOR, ImportOptions
from ..momentum_addon.layouts.importers.maps.routes import MAX_ROUTES
from .polls import InObjectMode
from .reporting import report_findings, reports_errors


class MOMENTUM_OT_import_circuit(InObjectMode, bpy.types.Operator, ImportHelper):
    """Make a track from a table of points, a map, a GPS recording or a drawing"""

    bl_idname = "momentum.import_circuit"
    bl_label = "Import Circuit"

    # Not remembered, so that `invoke` can tell a dropped file from the menu.
    filepath: StringProperty(name="File Path", subtype="FILE_PATH", options={"SKIP_SAVE", "HIDDEN"})
    filter_glob: StringProperty(
        default=";".join(f"*{suffix}" for suffix in importing.READERS), options={"HIDDEN"}
    )
    length: FloatProperty(
        name="Lap Length",
        description="Scale to this length. Zero keeps the file's size, and makes a drawing 4 km",
        min=0.0,
        step=10_000,
        precision=0,
        unit="LENGTH",
    )
    scale: FloatProperty(
        name="Scale", description="Multiply lengths and widths", default=1.0, min=1e-6
    )
    width: FloatProperty(
        name="Width",
        description="Use this width everywhere. Zero keeps the file's, or 10 m if it has none",
        min=0.0,
        unit="LENGTH",
    )
    height: FloatProperty(
        name="Height Scale",
        description="Exaggerate the hills. Zero flattens them",
        default=1.0,
        min=0.0,
        max=MAX_HEIGHT_FACTOR,
        soft_max=10.0,
    )
    tolerance: FloatProperty(
        name="Tolerance",
        description="Limit how far the road strays from the file. More gives fewer points and a "
        "smoother road. Zero chooses from the kind of file",
        min=0.0,
        soft_max=5.0,
        unit="LENGTH",
    )
    ends: EnumProperty(
        name="Ends",
        description="Choose between a circuit and an open run",
        items=(
            ("AUTO", "Automatic", "Join the ends if they are close together", 0),
            ("CLOSED", "Closed", "Join the ends", 1),
            ("OPEN", "Open", "Leave the ends apart", 2),
        ),
    )
    # These belong to one file, and so are not remembered for the next.
    lap: IntProperty(
        name="Lap",
        description="Choose among the laps of a map. The first is the likeliest main lap",
        default=1,
        min=1,
        max=MAX_ROUTES,
        options={"SKIP_SAVE"},
    )
    up_axis: EnumProperty(
        name="Up Axis",
        description="Choose which axis points up in a table of points",
        items=(
            ("AUTO", "Automatic", "Take Z as up, unless the lap would then stand upright", 0),
            ("Z", "Z", "Take Z as up, as in Blender", 1),
            ("Y", "Y", "Take Y as up, as in Godot and glTF", 2),
            ("Y_LEFT", "Y, Left-Handed", "Take Y as up and undo the mirroring, as for Unity", 3),
        ),
        options={"SKIP_SAVE"},
    )

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.use_property_split = True
        self.layout.use_property_decorate = False
        for name in ("length", "scale", "width", "height", "tolerance", "ends", "lap", "up_axis"):
            row = self.layout.row()
            row.active = name != "scale" or not self.length
            draw_setting(row, self, name)
        self.layout.label(text="Zero length, width or tolerance is automatic", icon="INFO")

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if not self.properties.is_property_set("filepath"):
            return super().invoke(context, event)
        return context.window_manager.invoke_props_dialog(
            self, title=Path(self.filepath).name, confirm_text=self.bl_label
        )

    @reports_errors
    def execute(self, context: bpy.types.Context) -> set[str]:
        path = Path(bpy.path.abspath(self.filepath))
        options = ImportOptions(
            scale=None if self.scale == 1 else self.scale,
            length=self.length or None,
            width=self.width or None,
            closed=None if self.ends == "AUTO" else self.ends == "CLOSED",
            height=self.height,
            tolerance=self.tolerance or None,
            up_axis=None if self.up_axis == "AUTO" else self.up_axis,
            lap=self.lap,
        )
        layout = importing.read_layout(path, options)
        curve = tracks.add_track(context, path.stem, [layout.spline], layout.width)
        views.frame_tracks(context, [curve])
        report_findings(self, curve.momentum.problems)
        # The status bar shows only the last report.
        summary = ". ".join([importing.summary(curve, layout.edge_error), *layout.warnings])
        self.report({"WARNING" if layout.warnings else "INFO"}, summary)
        return {"FINISHED"}


class MOMENTUM_FH_circuit(bpy.types.FileHandler):
    bl_label = "Momentum Circuit"
    bl_import_operator = MOMENTUM_OT_import_circuit.bl_idname
    bl_file_extensions = ".csv;.tsv;.geojson;.gpx;.svg"  # .txt and .json are too often not ours

    @classmethod
    def poll_drop(cls, context: bpy.types.Context) -> bool:
        return poll_file_object_drop(context)
