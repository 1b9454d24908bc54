"""New props, as ordinary objects."""

from collections.abc import Callable
from math import radians
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...sim.base.vec import Vec
from ...track.build import Track
from ...track.placing import frame_at, location_near
from ..base import units
from ..base.curves import road_axes, world_matrix
from ..properties.fields import pin
from . import prop_meshes
from .reading import ENDS

TETHER = 9.0  # m
NEAR_ROAD = 15.0  # m from its edge or its deck within which a new prop faces along a road


class PropTemplate(NamedTuple):
    """A kind of prop that the Add menu offers."""

    label: str
    mesh: Callable[[], bpy.types.Mesh]
    half: Vec
    lift: float  # m from where it is put to its middle
    settings: dict[str, object]


def _trigger(label: str, effect: str, tone: str) -> PropTemplate:
    def mesh() -> bpy.types.Mesh:
        return prop_meshes.framed(label, "Field", tone, (0.03, 0.12, 0.06))

    return PropTemplate(label, mesh, (4, 1, 2), 2, {"kind": "TRIGGER", "effect": effect})


READY = {
    "BALL": PropTemplate("Ball", prop_meshes.ball, (1, 1, 1), 1, {"kind": "BALL", "bounce": 0.7}),
    "BOX": PropTemplate(
        "Box",
        lambda: prop_meshes.framed("Box", "Shell", "Cyan", (0.14, 0.14, 0.14)),
        (1, 1, 1),
        1,
        {"kind": "BOX", "bounce": 0.2},
    ),
    "PLANE": PropTemplate(
        "Plane",
        lambda: prop_meshes.framed("Plane", "Shell", "Amber", (0.06, 0.06, 0.9)),
        (2.5, 2.5, 0.05),
        0.05,
        {"kind": "PLANE", "is_fixed": True, "bounce": 0.1},
    ),
    "WRECKING_BALL": PropTemplate(
        "Wrecking Ball",
        lambda: prop_meshes.ball("Amber"),
        (1.5, 1.5, 1.5),
        2,
        {"kind": "BALL", "mass": 1500, "bounce": 0.3},
    ),
    "BANNER": PropTemplate(
        "Banner", prop_meshes.banner, (6, 1, 2), 2.8, {"kind": "BANNER", "mass": 8}
    ),
    "DUMMY": PropTemplate(
        "Crash Dummy", prop_meshes.dummy, (0.9,) * 3, 0.9, {"kind": "DUMMY", "mass": 75}
    ),
    "BOOST": _trigger("Boost Trigger", "BOOST", "Amber"),
    "SLOW": _trigger("Slow Trigger", "SLOW", "Cyan"),
    "RESPAWN": _trigger("Respawn Trigger", "RESPAWN", "Pink"),
    "LAUNCH": _trigger("Launch Trigger", "LAUNCH", "Shell"),
    "POOL": PropTemplate("Pool", prop_meshes.pool, prop_meshes.POOL_HALF, 0.75, {"kind": "POOL"}),
}


def placing(position: Vector, track: Track | None, origin: Vector) -> Matrix:
    """Returns the matrix for a prop at `position`, turned as the road is if there is one near."""
    if track:
        near = location_near(track, np.array(position - origin, dtype=np.float64))
        frame = frame_at(track, near)
        if frame and max(abs(near.lateral) - frame.width / 2, abs(near.height)) < NEAR_ROAD:
            return Matrix.LocRotScale(position, road_axes(frame.forward, frame.up), None)
    return Matrix.Translation(position)


def add_prop(name: str, where: Matrix, collection: bpy.types.Collection) -> bpy.types.Object:
    """Adds the prop that `name` is in `READY`, standing on `where`, with any objects it needs."""
    ready = READY[name]
    if name in ("POOL", "WRECKING_BALL"):  # these stay upright in the world
        where = Matrix.Translation(where.translation) @ Matrix.Rotation(where.to_euler().z, 4, "Z")

    def new(label: str, mesh: bpy.types.Mesh, offset: Vec, size: Vec) -> bpy.types.Object:
        obj = bpy.data.objects.new(label, mesh)
        units.set_matrix(obj, where @ Matrix.LocRotScale(offset, None, size))
        collection.objects.link(obj)
        return obj

    obj = new(ready.label, ready.mesh(), (0, 0, ready.lift), ready.half)
    make_prop(obj, **ready.settings)
    if name == "WRECKING_BALL":
        top = ready.lift + TETHER
        pivot = new("Wrecking Ball Pivot", prop_meshes.ball("Cyan"), (0, 0, top), (0.4, 0.4, 0.4))
        make_prop(pivot, kind="BALL", is_fixed=True)
        drawn_back = where @ Vector((0.6 * TETHER, 0, top - 0.8 * TETHER))
        units.set_position(obj, drawn_back)
        tether = add_spring(pivot, obj, collection)
        make_prop(tether, stiffness=400_000, damping=10_000).name = "Wrecking Ball Tether"
    elif name == "LAUNCH":
        launcher = new("Launcher", prop_meshes.barrel(), (0, 60, 6), (1, 1, 1))
        launcher.rotation_euler.rotate_axis("X", radians(95))
        obj.momentum.prop.launcher = launcher
    return obj


def add_spring(
    first: bpy.types.Object, second: bpy.types.Object, collection: bpy.types.Collection
) -> bpy.types.Object:
    """Adds a spring that is relaxed as its ends stand. Constraints draw it between them."""
    obj = bpy.data.objects.new("Spring", prop_meshes.rod())
    obj.scale = Vector.Fill(3, units.to_scene(1.0))
    for name, kind, end in zip(ENDS, ("COPY_LOCATION", "STRETCH_TO"), (first, second), strict=True):
        constraint = obj.constraints.new(kind)
        constraint.name, constraint.target = name, end
    constraint.rest_length, constraint.volume = 1.0, "NO_VOLUME"
    collection.objects.link(obj)
    apart = world_matrix(first).translation - world_matrix(second).translation
    return make_prop(obj, kind="SPRING", rest_length=apart.length)


def make_prop(obj: bpy.types.Object, **settings: object) -> bpy.types.Object:
    """Gives an object these prop settings, and keeps the rest as they are now."""
    for name, value in settings.items():
        setattr(obj.momentum.prop, name, value)
    pin(obj.momentum.prop)
    return obj
