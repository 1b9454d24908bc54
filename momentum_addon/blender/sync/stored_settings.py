"""Turns what is stored on a curve into the core's settings and sections."""

import bpy
import numpy as np
from mathutils import Vector

from ...common.findings import MomentumError
from ...track.curve.locations import LOST, Relocation
from ...track.profile.outline import Surface
from ...track.profile.profiles import FLAT, Profile, ProfileKind, custom_profile
from ...track.ribbon.settings import Facing, Orientation, Section, TrackSettings, UvMapping
from ..base import modifiers
from ..base.curves import handedness_of, is_curve, local_splines, world_matrix
from ..look import graph
from ..properties.layers.listed import find_section
from . import ownership, stored_layers
from .locations import AS_STORED, CurveEdit

NO_WALLS = (0.0, 0.0)
NOWHERE = Section(-1, 0, 0)
BUILT_IN = {kind.name: Profile(kind) for kind in ProfileKind if kind is not ProfileKind.CUSTOM}


def read_settings(curve: bpy.types.Object) -> TrackSettings:
    stored = curve.momentum
    _refuse_feedback(curve)
    return TrackSettings(
        width=stored.width,
        profile=_profile(stored) or FLAT,
        walls=NO_WALLS if stored.profile == "OPEN" else (stored.wall_left, stored.wall_right),
        facing=_facing(stored),
        tolerance=stored.tolerance,
        max_angle=stored.max_angle,
        max_span=stored.max_span,
        collision_tolerance=stored.collision_tolerance,
        mapping=UvMapping(stored.look.tile_length, stored.look.mapping == "FIT"),
        textured=_textured(stored),
        reversed=stored.is_reversed,
    )


def read_sections(curve: bpy.types.Object, edit: CurveEdit = AS_STORED) -> tuple[Section, ...]:
    """The sections whose road is still there."""
    handedness, track = handedness_of(curve), curve.momentum
    located = ((stored, *edit.ends(stored)) for stored in track.sections)
    return tuple(
        Section(
            start.spline,
            start.parameter,
            end.parameter,
            profile=_profile(stored),
            walls=_section_walls(stored, track, edit),
            facing=_facing(stored),
            gap=stored.is_gap,
            tolerance=stored.tolerance if stored.use_tolerance else None,
            blend=stored.blend,
            textured=_textured(stored),
            crossing=stored.is_crossing,
            rolls=stored.rolls * handedness,
            twist=stored.twist * handedness,
            reversed=stored.is_reversed,
        )
        for stored, start, end in located
        if _is_road_between(start, end)
    )


def has_road(section: bpy.types.PropertyGroup, edit: CurveEdit = AS_STORED) -> bool:
    return _is_road_between(*edit.ends(section))


def _is_road_between(start: Relocation, end: Relocation) -> bool:
    return start.spline == end.spline != LOST


def read_splits(
    curve: bpy.types.Object, edit: CurveEdit = AS_STORED
) -> tuple[tuple[int, float], ...]:
    """Where chunks must end: at the user's splits and, as a chunk has one material set, wherever
    colors or materials change."""
    splits = [edit.locate(split) for split in curve.momentum.splits]
    sections = (s for s in curve.momentum.sections if s.look.use_colors or any(materials_in(s)))
    ends = [end for section in sections if has_road(section, edit) for end in edit.ends(section)]
    return tuple((found.spline, found.parameter) for found in splits + ends)


def colored_sections(
    curve: bpy.types.Object, edit: CurveEdit = AS_STORED
) -> list[bpy.types.PropertyGroup]:
    return [s for s in curve.momentum.sections if s.look.use_colors and has_road(s, edit)]


def materials_in(style: bpy.types.PropertyGroup) -> list[bpy.types.Material | None]:
    """The materials in the fields of a track or a section, by slot."""
    fields = style.look.materials
    return [fields.deck, fields.edge, fields.wall, fields.rail]


def _textured(style: bpy.types.PropertyGroup) -> tuple[Surface, ...]:
    """The surfaces to which a track or a section gives a material, other than a neon one, which has
    its own mapping."""
    worn = enumerate(materials_in(style))
    return tuple([Surface(slot) for slot, own in worn if own and not graph.whole_shader(own)])


def stretch_of(section: bpy.types.PropertyGroup, edit: CurveEdit = AS_STORED) -> Section:
    """A section that lies where the stored one does, and changes nothing."""
    start, end = edit.ends(section)
    return Section(start.spline, start.parameter, end.parameter)


def range_of(stored: bpy.types.PropertyGroup) -> Section | None:
    """The stretch that a module, a repeat or supports keep to. None is the whole track."""
    if not stored.section_identity:
        return None
    section = find_section(stored)
    return stretch_of(section) if section and has_road(section) else NOWHERE


def module_ranges(curve: bpy.types.Object) -> tuple[Section, ...]:
    """The stretches of the shown modules that keep to a section."""
    shown = (module for module in curve.momentum.modules if module.is_shown)
    return tuple(filter(None, map(range_of, shown)))


def dependencies(curve: bpy.types.Object) -> list[bpy.types.Object]:
    """The other objects that shape a track's road."""
    styles = (curve.momentum, *curve.momentum.sections)
    found = [obj for style in styles for obj in (style.profile_curve, style.target) if obj]
    # Blender does not pass a change on to a curve that is disabled.
    shaping = (m for obj in (curve, *found) if is_curve(obj) for m in modifiers.shaping(obj))
    return found + [obj for modifier in shaping for obj in modifiers.targets(modifier)]


def _refuse_feedback(curve: bpy.types.Object) -> None:
    for modifier in modifiers.shaping(curve):
        made = set(filter(ownership.is_generated, modifiers.targets(modifier)))
        if made and not made.isdisjoint(stored_layers.generated_objects(curve)):
            raise MomentumError(
                f'The "{modifier.name}" modifier shapes the curve by its own road, so neither '
                "would come to rest; give it another target"
            )


def _section_walls(
    section: bpy.types.PropertyGroup, track: bpy.types.PropertyGroup, edit: CurveEdit
) -> tuple[float, float] | None:
    if section.profile == "OPEN":
        return NO_WALLS
    if section.use_walls:
        return edit.walls(section)
    return (track.wall_left, track.wall_right) if section.profile == "WALLED" else None


def _profile(style: bpy.types.PropertyGroup) -> Profile | None:
    """The profile of a track or a section. A custom one is flat until its curve is chosen."""
    if (name := style.profile) != "CUSTOM":
        return None if name == "INHERIT" else BUILT_IN.get(name, FLAT)
    drawing = style.profile_curve
    if drawing is None:
        return FLAT
    try:
        splines = local_splines(drawing) if is_curve(drawing) else []
    except MomentumError as error:
        raise MomentumError(f"The profile, {drawing.name}: {error}") from error
    if len(splines) != 1:
        raise MomentumError(f"The profile, {drawing.name}, must be a curve with one spline")
    across = -drawing.scale.x if style.is_profile_flipped else drawing.scale.x
    stretch = [[across, 0, 0], [0, drawing.scale.y, 0], [0, 0, 1]]
    return custom_profile(splines[0].transformed(np.array(stretch, dtype=np.float64)))


def _facing(style: bpy.types.PropertyGroup) -> Facing | None:
    """The orientation of a track or a section, or None if it is automatic, as one that faces an
    object is until the object is chosen."""
    if style.orientation in ("LEVEL", "TRANSPORT", "CURVE"):
        return Facing(Orientation[style.orientation])
    if style.orientation == "AUTO" or style.target is None:
        return None
    matrix = world_matrix(style.target)
    point = matrix.translation - world_matrix(style.id_data).translation
    axis = Vector()
    if style.target_axis != "ORIGIN":
        axis = matrix.col["XYZ".index(style.target_axis)].xyz.normalized()
    return Facing(Orientation[style.orientation], point.to_tuple(), axis.to_tuple())
