"""Turns what is stored on a curve into the core's settings and sections."""

import bpy
import numpy as np
from mathutils import Vector

from ...common.findings import MomentumError
from ...track.curve.locations import LOST
from ...track.profile.profiles import FLAT, Profile, ProfileKind, custom_profile
from ...track.ribbon.settings import Facing, Orientation, Section, TrackSettings
from ..base.curves import local_splines, world_matrix
from .locations import parameter_of

NO_WALLS = (0.0, 0.0)


def read_settings(curve: bpy.types.Object) -> TrackSettings:
    stored = curve.momentum
    return TrackSettings(
        width=stored.width,
        profile=_shape(stored) or FLAT,
        walls=NO_WALLS if stored.profile == "OPEN" else (stored.wall_left, stored.wall_right),
        facing=_facing(stored),
        tolerance=stored.tolerance,
        max_angle=stored.max_angle,
        max_span=stored.max_span,
        collision_tolerance=stored.collision_tolerance,
    )


def read_sections(curve: bpy.types.Object) -> tuple[Section, ...]:
    """Those whose road is still there."""
    return tuple(
        Section(
            spline=stored.start.spline,
            start=parameter_of(stored.start),
            end=parameter_of(stored.end),
            profile=_shape(stored),
            walls=_section_walls(stored, curve.momentum),
            facing=_facing(stored),
            gap=stored.is_gap,
            tolerance=stored.tolerance if stored.use_tolerance else None,
            blend=stored.blend,
        )
        for stored in curve.momentum.sections
        if has_road(stored)
    )


def has_road(section: bpy.types.PropertyGroup) -> bool:
    return section.start.spline == section.end.spline != LOST


def read_splits(curve: bpy.types.Object) -> tuple[tuple[int, float], ...]:
    """A chunk has one set of materials, so it also ends where colours change."""
    ends = [end for section in colored_sections(curve) for end in (section.start, section.end)]
    return tuple((mark.spline, parameter_of(mark)) for mark in (*curve.momentum.splits, *ends))


def colored_sections(curve: bpy.types.Object) -> list[bpy.types.PropertyGroup]:
    return [s for s in curve.momentum.sections if s.look.use_colors and has_road(s)]


def stretch_of(section: bpy.types.PropertyGroup) -> Section:
    """Only where it lies."""
    return Section(section.start.spline, parameter_of(section.start), parameter_of(section.end))


def dependencies(curve: bpy.types.Object) -> list[bpy.types.Object]:
    """Other objects that shape the road."""
    styles = (curve.momentum, *curve.momentum.sections)
    return [obj for style in styles for obj in (style.profile_curve, style.target) if obj]


def _section_walls(
    section: bpy.types.PropertyGroup, track: bpy.types.PropertyGroup
) -> tuple[float, float] | None:
    if section.profile == "OPEN":
        return NO_WALLS
    if section.use_walls:
        return section.wall_left, section.wall_right
    return (track.wall_left, track.wall_right) if section.profile == "WALLED" else None


def _shape(style: bpy.types.PropertyGroup) -> Profile | None:
    """A custom profile is flat until its curve is chosen."""
    if style.profile == "INHERIT":
        return None
    if style.profile != "CUSTOM":
        return (
            Profile(ProfileKind[style.profile])
            if style.profile in ProfileKind.__members__
            else FLAT
        )
    drawing = style.profile_curve
    if drawing is None:
        return FLAT
    splines = local_splines(drawing) if drawing.type == "CURVE" else []
    if len(splines) != 1:
        raise MomentumError(f"The profile, {drawing.name}, must be a curve with one spline")
    stretch = [[drawing.scale.x, 0, 0], [0, drawing.scale.y, 0], [0, 0, 1]]
    return custom_profile(splines[0].transformed(np.array(stretch, dtype=np.float64)))


def _facing(style: bpy.types.PropertyGroup) -> Facing | None:
    """The two that face an object are automatic until it is chosen."""
    if style.orientation in ("LEVEL", "TRANSPORT"):
        return Facing(Orientation[style.orientation])
    if style.orientation == "AUTO" or style.target is None:
        return None
    matrix = world_matrix(style.target)
    point = matrix.translation - world_matrix(style.id_data).translation
    axis = Vector()
    if style.target_axis != "ORIGIN":
        axis = matrix.col["XYZ".index(style.target_axis)].xyz.normalized()
    return Facing(Orientation[style.orientation], point.to_tuple(), axis.to_tuple())
