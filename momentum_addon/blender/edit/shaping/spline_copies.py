"""Keeps a Curve's splines in memory, since Blender lets a script add points but not remove them."""

from typing import Any

import bpy

from ...base.curve_data import points_of


def _settings(struct: bpy.types.bpy_struct) -> list[bpy.types.Property]:
    return [field for field in struct.bl_rna.properties if not field.is_readonly]


def _columns(points: bpy.types.bpy_prop_collection) -> dict[str, list[Any]]:
    columns = {}
    for field in _settings(points[0]):
        columns[field.identifier] = values = (
            [0] * len(points) * (getattr(field, "array_length", 0) or 1)
        )
        points.foreach_get(field.identifier, values)
    return columns


class SplineCopies:
    def __init__(self, data: bpy.types.Curve) -> None:
        splines = list(data.splines)
        self._active = splines.index(data.splines.active) if data.splines.active else None
        self._splines = [
            (
                {
                    field.identifier: getattr(spline, field.identifier)
                    for field in _settings(spline)
                },
                len(points_of(spline)),
                _columns(points_of(spline)),
            )
            for spline in splines
        ]

    def restart(self, number: int) -> None:
        """Makes one copy a Bezier spline of a single point, with the settings that it had."""
        self._splines[number] = self._splines[number][0] | {"type": "BEZIER"}, 1, {}

    def put_back(self, data: bpy.types.Curve) -> None:
        """Replaces all of a curve's splines with the copies, since that alone keeps their order."""
        data.splines.clear()
        for settings, count, columns in self._splines:
            spline = data.splines.new(settings["type"])
            points_of(spline).add(count - 1)
            for name, value in settings.items():
                if getattr(spline, name) != value:
                    setattr(spline, name, value)
            for name, values in columns.items():
                points_of(spline).foreach_set(name, values)
        if self._active is not None:
            data.splines.active = data.splines[self._active]
        data.update_tag()
