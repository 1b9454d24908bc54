"""Adding ready and random tracks, and pieces to the end of one."""

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty

from ..momentum_addon.blender.base.curve_data import points_of
from ..momentum_addon.blender.edit import generating, scenes, views
from ..momentum_addon.blender.properties.unit_fields import draw_setting
from ..momentum_addon.blender.stage import stage
from ..momentum_addon.blender.sync import tracks
from ..momentum_addon.layouts.generator.generating import MAX_LENGTH, MIN_LENGTH, GeneratorSettings
from .polls import EditsInObjectMode, InObjectMode, allowed, has_legacy_points
from .reporting import reports_errors

_DEFAULT = GeneratorSettings()
PIECES = (
    ("STRAIGHT", "Straight", "A straight, with a boost pad if it is long", 0),
    ("ARC", "Arc", "A banked corner", 1),
    ("SWEEPER", "Sweeper", "A long, fast bend", 2),
    ("HAIRPIN", "Hairpin", "A tight turn back, with an anchor if the hook can reach", 3),
    ("CHICANE", "Chicane", "A swerve to one side and back", 4),
    ("CLIMB", "Climb", "A rise or a drop to another level", 5),
    ("HELIX", "Helix", "A spiral that passes over or under itself", 6),
    ("LOOP", "Loop", "An upright loop", 7),
    ("JUMP", "Jump", "A ramp, a gap and a landing", 8),
)


class SeedAndDifficulty:
    seed: IntProperty(name="Seed", description="Pick another random result", min=0)
    difficulty: FloatProperty(
        name="Difficulty",
        description="Make corners tighter and jumps longer, and a new track narrower",
        default=_DEFAULT.difficulty,
        min=0,
        max=1,
        subtype="FACTOR",
    )


class MOMENTUM_OT_generate(InObjectMode, SeedAndDifficulty, bpy.types.Operator):
    """Add a random track around the 3D cursor, with banking, boost pads and anchors"""

    bl_idname = "momentum.generate"
    bl_label = "Add Random Track"

    length: FloatProperty(
        name="Length",
        description="Set the length of a lap",
        default=_DEFAULT.length,
        min=MIN_LENGTH,
        max=MAX_LENGTH,
        soft_max=20_000,
        step=10_000,
        precision=0,
        unit="LENGTH",
    )
    vertical: FloatProperty(
        name="Verticality",
        description="Add hills, jumps, helices and loops. Zero is flat",
        default=_DEFAULT.vertical,
        min=0,
        max=1,
        subtype="FACTOR",
    )
    profile: EnumProperty(
        name="Profile",
        description="Choose the cross-section",
        items=(
            ("WALLED", "Road", "A flat deck between walls", 0),
            ("CAGE", "Cage", "A hexagonal pipe of rails and hoops", 1),
        ),
    )
    closed: BoolProperty(
        name="Closed Circuit", description="End where the track starts", default=_DEFAULT.closed
    )

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.use_property_split = True
        for name in ("seed", "length", "difficulty", "vertical", "profile", "closed"):
            draw_setting(self.layout.row(), self, name, expand=name == "profile")

    @reports_errors
    def execute(self, context: bpy.types.Context) -> set[str]:
        # Rounded from float32, so that a seed gives the same track as on the command line.
        shares = round(self.difficulty, 5), round(self.vertical, 5)
        settings = GeneratorSettings(
            self.seed, round(self.length, 1), *shares, self.closed, self.profile == "CAGE"
        )
        curve = generating.add_generated(context, settings)
        views.frame_tracks(context, [curve])
        return {"FINISHED"}


class ExtendsTrack(EditsInObjectMode):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        if not (super().poll(context) and has_legacy_points(cls, context)):
            return False
        splines = tracks.required_track(context).data.splines
        # A closed spline is the main line, whatever branches there are.
        is_closed = any(s.use_cyclic_u and len(points_of(s)) > 1 for s in splines)
        return allowed(cls, not is_closed, "The track is closed")

    def warn_unless(self, clear: bool) -> None:
        if not clear:
            self.report({"WARNING"}, "The new road passes close to the old, or through it")


class MOMENTUM_OT_append_piece(ExtendsTrack, SeedAndDifficulty, bpy.types.Operator):
    """Add a piece to the end of an open track"""

    bl_idname = "momentum.append_piece"
    bl_label = "Append Piece"

    piece: EnumProperty(name="Piece", description="Choose the kind of piece", items=PIECES)
    side: EnumProperty(
        name="Turn",
        description="Choose the side that the piece turns to",
        items=(("LEFT", "Left", "", 0), ("RIGHT", "Right", "", 1)),
    )
    way: EnumProperty(
        name="Slope",
        description="Choose whether the piece climbs or descends",
        items=(("UP", "Up", "", 0), ("DOWN", "Down", "", 1)),
    )

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.use_property_split = True
        self.layout.prop(self, "piece")
        for name, applies in (
            ("side", self.piece not in ("STRAIGHT", "CLIMB", "JUMP")),
            ("way", self.piece in ("CLIMB", "HELIX")),
            ("difficulty", self.piece not in ("STRAIGHT", "CLIMB", "LOOP")),
            ("seed", True),
        ):
            row = self.layout.row()
            row.active = applies
            row.prop(self, name, expand=name in ("side", "way"))

    def edit(self, context: bpy.types.Context, curve: bpy.types.Object) -> None:
        side, way = 1 if self.side == "LEFT" else -1, 1 if self.way == "UP" else -1
        clear = generating.append_piece(curve, self.piece, self.seed, self.difficulty, side, way)
        self.warn_unless(clear)


class MOMENTUM_OT_close_track(ExtendsTrack, bpy.types.Operator):
    """Join the end of an open track smoothly to its start"""

    bl_idname = "momentum.close_track"
    bl_label = "Close Track"

    def edit(self, context: bpy.types.Context, curve: bpy.types.Object) -> None:
        self.warn_unless(generating.close_track(curve))


class MOMENTUM_OT_add_circuit(InObjectMode, bpy.types.Operator):
    """Add a banked circuit around the 3D cursor, with pads and anchors, ready to drive"""

    bl_idname = "momentum.add_circuit"
    bl_label = "Add Circuit"

    def execute(self, context: bpy.types.Context) -> set[str]:
        views.frame_tracks(context, [generating.add_circuit(context)])
        return {"FINISHED"}


class MOMENTUM_OT_add_sample(InObjectMode, bpy.types.Operator):
    """Add a finished track as a new scene, ready to drive and to take apart"""

    bl_idname = "momentum.add_sample"
    bl_label = "Add Sample Scene"

    sample: EnumProperty(
        name="Sample", description="Choose the track", items=scenes.SAMPLES, default="SHOWCASE"
    )

    @reports_errors
    def execute(self, context: bpy.types.Context) -> set[str]:
        context.window.scene = scene = scenes.append_sample(self.sample)
        if views.in_viewport(context):
            views.frame_tracks(context, tracks.scene_tracks(scene))
            stage.show_in(context.space_data)
        return {"FINISHED"}
