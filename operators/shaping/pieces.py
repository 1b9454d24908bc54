"""Inserting a piece into a track."""

from typing import Any

import bpy
from bpy.props import EnumProperty, FloatProperty, FloatVectorProperty, StringProperty

from ...momentum_addon.analysis.inserting.insertion import UNMOVED
from ...momentum_addon.analysis.inserting.kinds import KINDS, Sizes
from ...momentum_addon.blender.edit.shaping import inserting
from ...momentum_addon.blender.properties.unit_fields import draw_setting
from ..polls import has_own_points
from ..sections import NeedsPoints

KIND_ITEMS = (
    ("LOOP", "Loop", "An upright loop", 0),
    ("CORKSCREW", "Corkscrew", "A turn around an axis above the road", 1),
    ("ROLL", "Barrel Roll", "A turn of the road around its own middle", 2),
    ("JUMP", "Jump", "A ramp, a gap and a landing", 3),
    ("HELIX", "Helix", "A spiral that passes over itself", 4),
    ("CHICANE", "Chicane", "A swerve to one side and back", 5),
)
SIDES = {"AUTO": 0, "LEFT": 1, "RIGHT": -1}
SIZES = ("radius", "gap", "height", "offset", "length")


def _size(name: str, description: str, most: float) -> Any:
    return FloatProperty(
        name=name,
        description=f"{description}. Zero works it out from the car's speed",
        min=0,
        max=most,
        step=50,
        precision=3,
        unit="LENGTH",
        options={"SKIP_SAVE"},
    )


class MOMENTUM_OT_insert_piece(NeedsPoints, bpy.types.Operator):
    """Put a stunt between two selected points, sized for the car's speed there"""

    bl_idname = "momentum.insert_piece"
    bl_label = "Insert Piece"

    kind: EnumProperty(name="Piece", description="Choose the kind of piece", items=KIND_ITEMS)
    side: EnumProperty(
        name="Side",
        description="Choose the side that the piece goes to first",
        items=(
            ("AUTO", "Auto", "The side that is free, and suits the bend", 0),
            ("LEFT", "Left", "", 1),
            ("RIGHT", "Right", "", 2),
        ),
        options={"SKIP_SAVE"},
    )
    radius: _size("Radius", "Set the radius of a loop, a corkscrew or a helix", 500)
    gap: _size("Gap", "Set the distance to jump", 500)
    height: _size("Height", "Raise a jump's lip, or a helix over itself, by this much", 200)
    offset: _size("Offset", "Move the middle of a chicane this far to the side", 500)
    length: _size("Length", "Replace this much of the old road", 3000)
    # The last run's kind and defaults. A size that still has its default is worked out afresh.
    last_kind: StringProperty(options={"HIDDEN", "SKIP_SAVE"})
    defaults: FloatVectorProperty(size=len(SIZES), options={"HIDDEN", "SKIP_SAVE"})

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return super().poll(context) and has_own_points(cls, context)

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.use_property_split = True
        self.layout.prop(self, "kind")
        if len(KINDS[self.kind].sides) > 1:
            self.layout.row().prop(self, "side", expand=True)
        for name in (*KINDS[self.kind].size_names, "length"):
            draw_setting(self.layout, self, name)

    def edit(self, context: bpy.types.Context, curve: bpy.types.Object) -> None:
        if self.last_kind not in ("", self.kind):
            self._show({}, {})
        self.last_kind, chosen = self.kind, self._chosen_sizes()
        insertion = inserting.insert(context.scene, curve, self.kind, chosen, SIDES[self.side])
        fitting = insertion.fitting
        self._show(fitting.sizes, chosen)
        name = fitting.kind.label.lower()
        message = f"Inserted a {name}, where the car reaches {fitting.kind.berth.fastest:.0f} m/s"
        if insertion.is_converted:
            message += ". The spline is now a smooth Bézier, with the same road"
        self.report({"INFO"}, message)
        if insertion.moved > UNMOVED:
            message = "The piece changed the curve's normals, so the rest of the road rolled"
            self.report({"WARNING"}, f"{message} by up to {insertion.moved:.2f} m at its edges")
        if flaw := fitting.doubt or insertion.cramping:
            self.report({"WARNING"}, f"The {name} {flaw}")

    def _show(self, sizes: Sizes, chosen: Sizes) -> None:
        for name in SIZES:
            setattr(self, name, sizes.get(name, 0.0))
        self.defaults = [0.0 if name in chosen else getattr(self, name) for name in SIZES]

    def _chosen_sizes(self) -> Sizes:
        """Returns the sizes that the user has set for this kind of piece."""
        applying = (*KINDS[self.kind].size_names, "length")
        return {
            name: size
            for name, default in zip(SIZES, self.defaults, strict=True)
            if name in applying and (size := getattr(self, name)) not in (0, default)
        }
