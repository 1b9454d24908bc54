"""Writes a carrier's mesh: a point for each copy, with what its nodes read."""

from collections.abc import Sequence

import bpy
import numpy as np

from ....common.arrays import Floats, cross
from ....track.layers.layer import Instances
from ...base import units
from ...base.meshes import Attributes, set_attribute
from ..instancing import FOOT, FOOT_SLOPE, GROWTH, ROTATION, TOP, TOP_SLOPE, VARIANT


def write_repeat(mesh: bpy.types.Mesh, parts: Sequence[Instances]) -> Attributes:
    written = _write_points(mesh, parts)
    if written and (extras := parts[0].extras).any():
        _store(mesh, GROWTH, extras[:, :3])
        set_attribute(mesh.attributes.new(VARIANT, "INT", "POINT"), extras[:, 3].astype(np.int32))
    return written


def write_pillars(mesh: bpy.types.Mesh, parts: Sequence[Instances]) -> Attributes:
    if written := _write_points(mesh, parts):
        tops, _, ups, extras = parts[0]
        _store(mesh, TOP, units.to_scene(tops))
        _store(mesh, FOOT, units.to_scene(tops - ups * extras[:, 4:5]))
        _store(mesh, TOP_SLOPE, extras[:, [0, 1, 5]])
        _store(mesh, FOOT_SLOPE, extras[:, [2, 3, 5]])
    return written


def _write_points(mesh: bpy.types.Mesh, parts: Sequence[Instances]) -> Attributes:
    """Replaces a carrier's points with those of its one part, if it has any."""
    mesh.clear_geometry()
    if not (parts and len(parts[0].position)):
        return {}
    position, forward, up, _ = parts[0]
    mesh.vertices.add(len(position))
    written = {"position": set_attribute(mesh.attributes["position"], units.to_scene(position))}
    right = cross(forward, up)
    yaw = np.arctan2(right[:, 1], right[:, 0])
    across = np.column_stack([-np.sin(yaw), np.cos(yaw), 0 * yaw])
    euler = np.column_stack(
        [
            np.arctan2(-(up * across).sum(axis=1), (forward * across).sum(axis=1)),
            np.arctan2(-right[:, 2], np.hypot(right[:, 0], right[:, 1])),
            yaw,
        ]
    )
    written[ROTATION] = _store(mesh, ROTATION, euler)
    mesh.update()
    return written


def _store(mesh: bpy.types.Mesh, name: str, vectors: Floats) -> Floats:
    return set_attribute(mesh.attributes.new(name, "FLOAT_VECTOR", "POINT"), vectors)
