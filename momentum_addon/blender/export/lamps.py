"""Converts lamps to the units of game engines.

At an intensity of 1, a white surface that faces a lamp from 1 m is as bright as a material that
glows with a strength of 1.
"""

from math import pi, sqrt
from typing import NamedTuple

import bpy
from mathutils import Matrix

from ...common.json_values import Json
from ..base import compat, units

# The intensity of one watt, or of a sun's one watt on a square meter.
PER_WATT = {"SUN": 1 / pi, "POINT": 1 / (4 * pi**2), "SPOT": 1 / (4 * pi**2), "AREA": 1 / pi**2}
DIMMEST = 0.002  # of white; a lamp reaches as far as it gives this much
WIDEST = 0.99 * pi  # engines cannot draw a cone that is flat
SHARPEST = 0.01  # the least blend of a spot; glTF allows no hard edge


class Lamp(NamedTuple):
    node: str
    name: str  # the user's
    properties: Json
    matrix: Matrix  # without scale; it shines along -Z
    kind: str  # SUN, POINT or SPOT
    color: tuple[float, ...]  # linear, with 1 as its largest part
    intensity: float
    cone: float  # radians from side to side
    blend: float  # the share of the cone over which it fades
    reach: float  # m
    has_shadow: bool


def read_lamp(light: bpy.types.Light, matrix: Matrix, name: str) -> Lamp | None:
    """Converts a light, or returns None if it is dark. An area light becomes a wide, soft spot,
    which engines can draw without baking. The caller fills in `node` and `properties`."""
    emitted = compat.emitted(light)
    if (power := max(emitted)) <= 0:
        return None
    intensity = (
        power * PER_WATT[light.type] * (1 if light.type == "SUN" else units.scene_unit() ** 2)
    )
    kind, cone, blend = light.type, WIDEST, 1.0
    if kind == "SPOT":
        cone, blend = min(light.spot_size, WIDEST), max(light.spot_blend, SHARPEST)
    elif kind == "AREA":
        kind, cone = "SPOT", min(light.spread, WIDEST)
    reach = sqrt(intensity / DIMMEST)
    if light.use_custom_distance:
        reach = units.to_meters(light.cutoff_distance)
    position, rotation, scale = units.to_meters(matrix).decompose()
    if scale.z < 0:  # of a mirrored lamp, all three axes were negated to find a rotation
        rotation = rotation @ Matrix.Rotation(pi, 3, "X").to_quaternion()
    color = tuple(max(own, 0) / power for own in emitted)
    pose = Matrix.LocRotScale(position, rotation, None)
    return Lamp("", name, {}, pose, kind, color, intensity, cone, blend, reach, light.use_shadow)


def in_candela(lamp: Lamp) -> Lamp:
    """A lamp with its intensity in glTF's units: candela, or lux for a sun. In glTF a glow of 1 is
    1 nit, and a white surface at 1 m from a candela has 1 / pi nits."""
    return lamp._replace(intensity=lamp.intensity * pi)


def light_of(lamp: Lamp) -> bpy.types.Light:
    """A Blender light with the lamp's intensity as its energy, which exporters write unchanged."""
    light = bpy.data.lights.new(lamp.node, lamp.kind)
    light.color, light.energy, light.use_shadow = lamp.color, lamp.intensity, lamp.has_shadow
    light.use_custom_distance, light.cutoff_distance = lamp.kind != "SUN", lamp.reach
    if lamp.kind == "SPOT":
        light.spot_size, light.spot_blend = lamp.cone, lamp.blend
    return light
