"""Empties a spline where it is in its curve's list, since Python cannot remove a point."""

import bpy

from ...base.curve_data import points_of


def restart_spline(data: bpy.types.Curve, number: int) -> bpy.types.Spline:
    """Replaces a spline by a Bezier spline of one point, which has its settings and its number.
    A new spline is always the last, so those after it are made again too."""
    replaced, *later = data.splines[number:]
    restarted = data.splines.new("BEZIER")
    _copy_settings(replaced, restarted)
    for old in later:
        new = data.splines.new(old.type)
        _copy_points(points_of(old), points_of(new))
        _copy_settings(old, new)
    for old in (replaced, *later):
        data.splines.remove(old)
    return restarted


def _copy_settings(old: bpy.types.Spline, new: bpy.types.Spline) -> None:
    for setting in old.bl_rna.properties:
        if not setting.is_readonly and setting.identifier != "type":
            setattr(new, setting.identifier, getattr(old, setting.identifier))


def _copy_points(old: bpy.types.bpy_prop_collection, new: bpy.types.bpy_prop_collection) -> None:
    new.add(len(old) - len(new))
    for field in old[0].bl_rna.properties:
        if not field.is_readonly:
            size = getattr(field, "array_length", 0) or 1
            values = [0] * (len(old) * size)
            old.foreach_get(field.identifier, values)
            new.foreach_set(field.identifier, values)
