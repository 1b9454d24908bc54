"""Reads a scene's props, which serve every track in it."""

from math import isfinite

import bpy
from mathutils import Vector

from ...common.findings import MomentumError
from ...props import assemblies
from ...props.model import (
    PLANE_THICKNESS,
    Effect,
    Pool,
    Prop,
    Props,
    PropShape,
    Spring,
    Throw,
    Trigger,
)
from ...sim.base.body import Pose
from ...sim.base.vec import WORLD_UP, Vec, cross
from ..base.curves import world_matrix

SOLIDS = ("BALL", "BOX", "PLANE")
ASSEMBLIES = {"BANNER": assemblies.banner, "DUMMY": assemblies.dummy}
TIE_POINTS = {
    "BANNER": assemblies.ROWS * assemblies.COLUMNS - 1 - assemblies.COLUMNS // 2,
    "DUMMY": 1,
}
ENDS = ("Momentum From", "Momentum To")  # the constraints that hold a spring's ends
MAX_BODIES = 2000


def kind_of(obj: bpy.types.Object) -> str:
    # Reading `momentum` would add it to every object in the file.
    return obj.momentum.prop.kind if obj.is_property_set("momentum") else "NONE"


def is_body(obj: bpy.types.Object | None) -> bool:
    return obj is not None and kind_of(obj) in (*SOLIDS, *ASSEMBLIES)


def spring_ends(obj: bpy.types.Object) -> list[bpy.types.Object | None]:
    return [getattr(obj.constraints.get(name), "target", None) for name in ENDS]


def bounds(obj: bpy.types.Object, origin: Vector) -> tuple[Pose, Vec]:
    """Returns the pose of the middle of an object's bounding box, and half of each side."""
    matrix = world_matrix(obj)
    if not all(isfinite(value) for row in matrix for value in row):
        raise MomentumError(f'The transform of "{obj.name}" has a value that is not a number')
    low, high = Vector(obj.bound_box[0]), Vector(obj.bound_box[6])
    if obj.type == "EMPTY":
        high = Vector.Fill(3, obj.empty_display_size)
        low = -high
    _, rotation, scale = matrix.decompose()
    x, y, z = (max(abs(side), PLANE_THICKNESS) / 2 for side in (high - low) * scale)
    middle = matrix @ ((low + high) / 2) - origin
    _, forward, up = rotation.to_matrix().col
    return Pose(middle[:], forward[:], up[:]), (x, y, z)


def read_solid(obj: bpy.types.Object, origin: Vector) -> Prop:
    settings, (pose, half) = obj.momentum.prop, bounds(obj, origin)
    if settings.kind == "BALL":
        half = (max(half),) * 3
    elif settings.kind == "PLANE":
        half = (*half[:2], PLANE_THICKNESS / 2)
    mass = 0.0 if settings.is_fixed else settings.mass
    return Prop(obj.name_full, PropShape[settings.kind], pose, half, mass, settings.bounce)


def density(obj: bpy.types.Object) -> float:
    """Returns the density of a ball, a box or a plane, in kg/m³."""
    return obj.momentum.prop.mass / read_solid(obj, Vector()).volume


def read_props(scene: bpy.types.Scene, origin: Vector) -> Props:
    """Reads every prop in a scene. A spring that lacks an end is left out."""
    objects = sorted((o for o in scene.objects if kind_of(o) != "NONE"), key=lambda o: o.name_full)
    bodies: list[Prop] = []
    springs: list[Spring] = []
    triggers, pools, numbers = [], [], {}
    for obj in objects:
        settings, kind = obj.momentum.prop, kind_of(obj)
        if is_body(obj):
            numbers[obj] = len(bodies) + TIE_POINTS.get(kind, 0)
        if kind in SOLIDS:
            bodies.append(read_solid(obj, origin))
        elif kind in ASSEMBLIES:
            pose, half = bounds(obj, origin)
            balls, links = ASSEMBLIES[kind](obj.name_full, pose, half, settings.mass, len(bodies))
            bodies += balls
            springs += links
        elif kind == "TRIGGER":
            pose, half = bounds(obj, origin)
            effect, throw = Effect[settings.effect], _throw(settings, origin)
            triggers.append(Trigger(obj.name_full, pose, half, effect, settings.keep, throw))
        elif kind == "POOL":
            pose, half = _leveled(*bounds(obj, origin))
            pools.append(Pool(obj.name_full, pose, half, settings.density, settings.drag))
    if len(bodies) > MAX_BODIES:
        raise MomentumError(f"The props have {len(bodies):,} parts; the limit is {MAX_BODIES:,}")
    for obj in (obj for obj in objects if kind_of(obj) == "SPRING"):
        settings, (first, second) = obj.momentum.prop, map(numbers.get, spring_ends(obj))
        if first is not None and second is not None and first != second:
            strength = settings.rest_length, settings.stiffness, settings.damping
            springs.append(Spring(obj.name_full, first, second, *strength))
    return Props(tuple(bodies), tuple(springs), tuple(triggers), tuple(pools))


def _leveled(pose: Pose, half: Vec) -> tuple[Pose, Vec]:
    """Stands a box on its most upright axis, which for an imported mesh is often Y."""
    axes = (cross(pose.forward, pose.up), pose.forward, pose.up)
    upright = max((2, 1, 0), key=lambda axis: abs(axes[axis][2]))
    across, along = (axis for axis in range(3) if axis != upright)
    x, y, _ = axes[along]
    forward = Vector((x, y or 1e-9, 0)).normalized()[:]
    return Pose(pose.position, forward, WORLD_UP), (half[across], half[along], half[upright])


def _throw(settings: bpy.types.PropertyGroup, origin: Vector) -> Throw | None:
    if settings.effect != "LAUNCH" or not settings.launcher:
        return None
    matrix = world_matrix(settings.launcher)
    velocity = matrix.col[2].xyz.normalized() * settings.speed
    return Throw((matrix.translation - origin)[:], velocity[:])
