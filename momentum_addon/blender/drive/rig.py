"""The objects that show one racer. A drive sets their values, and a bake keys the same values."""

from typing import NamedTuple

import bpy
from mathutils import Color, Matrix, Vector

from ...sim.base.tuning import VehicleKind
from ..base import units
from ..base.poses import Value
from ..look import car
from ..look.materials import new_material, shared_material
from ..look.palettes import RACERS
from ..look.solids import Face, new_mesh
from ..look.vehicles import bodywork
from .trails import Trails

# The racers' colors in sRGB, for the HUD.
COLORS: list[tuple[float, float, float]] = [Color(c).from_scene_linear_to_srgb()[:] for c in RACERS]
FLAME = (0.3, 2.4)  # m long, idling and at full throttle
CAR_REACH = 2.3  # m from the middle of the built-in car to its furthest corner
RIDER_SIZE = 0.7


class RigState(NamedTuple):
    """What a rig shows at one moment, in world space and in meters."""

    matrix: Matrix  # of the body: X right, Y forward and Z up
    throttle: float = 0.0  # 0 to 1
    pace: float = 0.0  # speed, as a share of top speed
    anchor: Vector | None = None  # while the rope is out
    sparks: Vector | None = None  # where a wall is being scraped
    body_visible: bool = True  # False when seen from its own cockpit


def show_body(empty: bpy.types.Object, body: bpy.types.Object) -> None:
    """Makes an empty show the user's car and its children about the car's origin, in meters."""
    holder = bpy.data.collections.new(empty.name)
    for obj in (body, *body.children_recursive):
        holder.objects.link(obj)
    holder.instance_offset = body.matrix_world.translation
    empty.instance_type, empty.instance_collection = "COLLECTION", holder
    empty.delta_scale = Vector.Fill(3, units.scene_unit())


def vehicle_size(body: bpy.types.Object | None, vehicle: VehicleKind) -> float:
    """Returns how large a vehicle is drawn, as a share of the built-in car's size."""
    if not body or vehicle is VehicleKind.ON_FOOT:
        return RIDER_SIZE if vehicle in (VehicleKind.MONOWHEEL, VehicleKind.ON_FOOT) else 1.0
    reach = max(
        (obj.matrix_world @ Vector(corner) - body.matrix_world.translation).length
        for obj in (body, *body.children_recursive)
        for corner in obj.bound_box
    )
    return max(units.to_meters(reach) / CAR_REACH, RIDER_SIZE)


class Rig:
    def __init__(
        self,
        collection: bpy.types.Collection,
        name: str,
        number: int,
        body: bpy.types.Object | None = None,
        ghost: tuple[float, float, float] | None = None,
        vehicle: VehicleKind = VehicleKind.HOVER,
    ) -> None:
        """Makes the objects.

        `number` picks the color, and `body` is the user's own car, which is never changed. A
        `ghost` color makes the rig a hologram of the built-in body.
        """
        color = RACERS[number % len(RACERS)]
        work = bodywork(vehicle)
        self._has_jets = work.has_jets
        hologram = new_material("GHOST", ghost) if ghost else None
        self.root = bpy.data.objects.new(name, None)
        self.root.rotation_mode = "QUATERNION"
        collection.objects.link(self.root)

        def part(label: str, faces: dict[bpy.types.Material, list[Face]]) -> bpy.types.Object:
            label = f"{name} {label}"
            obj = bpy.data.objects.new(label, new_mesh(label, faces) if faces else None)
            obj.parent, obj.color, obj.rotation_mode = self.root, (*color, 1.0), "QUATERNION"
            collection.objects.link(obj)
            return obj

        if hologram:
            self._body = part("Body", {hologram: work.hull + work.paint + work.machinery})
        elif body and vehicle is not VehicleKind.ON_FOOT:
            self._body = part("Body", {})
            show_body(self._body, body)
        else:
            faces = {
                shared_material("HULL"): work.hull,
                shared_material("FRAME"): work.machinery,
                new_material("PAINT", color): work.paint,
                new_material("LIGHT", color): work.lights,
            }
            self._body = part("Body", faces)
        self._flames = part("Flames", {hologram or shared_material("FLAME"): car.flames()})
        trails = part("Trails", {hologram or new_material("TRAIL", color): car.trails()})
        self._flames.location.y = trails.location.y = car.TAIL
        self._trails = Trails(trails)
        self._sparks = part("Sparks", {hologram or shared_material("SPARKS"): car.sparks()})
        self._rope = part("Rope", {hologram or shared_material("ROPE"): car.rope()})
        self._rope.parent = None
        for obj in (self._flames, trails, self._sparks, self._rope):
            obj.scale, obj.visible_shadow = (0, 0, 0), False

    def values(self, state: RigState) -> list[Value]:
        """Returns the values that show a state, always for the same properties in the same order.

        Call it in time order.
        """
        location, rotation, _ = state.matrix.decompose()
        hooked, scraping = state.anchor is not None, state.sparks is not None
        rope = Vector() if state.anchor is None else state.anchor - location
        sparks = Vector() if state.sparks is None else state.sparks - location
        shown = float(state.body_visible)
        jets = shown * self._has_jets
        flame = FLAME[0] + (FLAME[1] - FLAME[0]) * state.throttle
        return [
            (self.root, "location", location),
            (self.root, "rotation_quaternion", rotation),
            (self._body, "scale", (shown, shown, shown)),
            (self._flames, "scale", (jets, jets * flame, jets)),
            *self._trails.values(state.matrix, state.pace, jets),
            (self._sparks, "location", rotation.inverted() @ sparks),
            (self._sparks, "scale", (float(scraping),) * 3),
            (self._rope, "location", location),
            (self._rope, "rotation_quaternion", rope.to_track_quat("Y", "Z")),
            (self._rope, "scale", (float(hooked), rope.length, float(hooked))),
        ]
