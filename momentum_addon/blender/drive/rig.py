"""The objects that show one racer. A drive sets their values, and a bake keys the same values."""

from collections import deque
from typing import NamedTuple

import bpy
from mathutils import Color, Matrix, Quaternion, Vector

from ...sim.base.tuning import VehicleKind
from ..base import units
from ..base.poses import Value
from ..look import car
from ..look.materials import new_material, shared_material
from ..look.palettes import RACERS
from ..look.solids import Face, new_mesh
from ..look.vehicles import bodywork

# As the HUD draws them.
COLORS: list[tuple[float, float, float]] = [Color(c).from_scene_linear_to_srgb()[:] for c in RACERS]
FLAME = (0.3, 2.4)  # m long, idling and at full throttle
TRAIL = 16.0  # m long at top speed
MOST_PACE = 1.5  # top speeds beyond which a trail grows no more
TRAIL_STEP = 1.0  # m between remembered places
TELEPORT = 60.0  # m between two states, beyond which the car was put there


class RigState(NamedTuple):
    """In the world, in metres."""

    matrix: Matrix  # of the body: X right, Y forward and Z up
    throttle: float = 0.0  # 0 to 1
    pace: float = 0.0  # speed, as a share of top speed
    anchor: Vector | None = None  # while the rope is out
    sparks: Vector | None = None  # where a wall is being scraped
    body_visible: bool = True  # not from its own cockpit


def show_body(empty: bpy.types.Object, body: bpy.types.Object) -> None:
    """Makes an empty show the user's car and its children about the car's origin, in metres."""
    holder = bpy.data.collections.new(empty.name)
    for obj in (body, *body.children_recursive):
        holder.objects.link(obj)
    holder.instance_offset = body.matrix_world.translation
    empty.instance_type, empty.instance_collection = "COLLECTION", holder
    empty.delta_scale = Vector.Fill(3, units.scene_unit())


class Rig:
    def __init__(
        self,
        collection: bpy.types.Collection,
        name: str,
        number: int,
        body: bpy.types.Object | None = None,
        ghost: bool = False,
        vehicle: VehicleKind = VehicleKind.HOVER,
    ) -> None:
        """`number` picks the colour. `body` is the user's own car, which is never changed.

        A ghost is always a hologram of the built-in body.
        """
        color = RACERS[number % len(RACERS)]
        work = bodywork(vehicle)
        self._has_jets = work.has_jets
        hologram = shared_material("GHOST") if ghost else None
        self.root = bpy.data.objects.new(name, None)
        self.root.rotation_mode = "QUATERNION"
        collection.objects.link(self.root)
        self._path: deque[Vector] = deque(maxlen=round(2 * TRAIL / TRAIL_STEP))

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
        self._trails = part("Trails", {hologram or new_material("TRAIL", color): car.trails()})
        self._flames.location.y = self._trails.location.y = car.TAIL
        self._sparks = part("Sparks", {hologram or shared_material("SPARKS"): car.sparks()})
        self._rope = part("Rope", {hologram or shared_material("ROPE"): car.rope()})
        self._rope.parent = None
        for obj in (self._flames, self._trails, self._sparks, self._rope):
            obj.scale, obj.visible_shadow = (0, 0, 0), False

    def values(self, state: RigState) -> list[Value]:
        """The same properties in the same order, whatever the state. States come in time order."""
        location, rotation, _ = state.matrix.decompose()
        hooked, scraping = state.anchor is not None, state.sparks is not None
        rope = Vector() if state.anchor is None else state.anchor - location
        sparks = Vector() if state.sparks is None else state.sparks - location
        shown = float(state.body_visible)
        jets = shown * self._has_jets
        flame = FLAME[0] + (FLAME[1] - FLAME[0]) * state.throttle
        trail = TRAIL * min(abs(state.pace), MOST_PACE)
        return [
            (self.root, "location", location),
            (self.root, "rotation_quaternion", rotation),
            (self._body, "scale", (shown, shown, shown)),
            (self._flames, "scale", (jets, jets * flame, jets)),
            (self._trails, "rotation_quaternion", self._trail_turn(state.matrix, trail)),
            (self._trails, "scale", (jets, jets * trail, jets)),
            (self._sparks, "location", rotation.inverted() @ sparks),
            (self._sparks, "scale", (float(scraping),) * 3),
            (self._rope, "location", location),
            (self._rope, "rotation_quaternion", rope.to_track_quat("Y", "Z")),
            (self._rope, "scale", (float(hooked), rope.length, float(hooked))),
        ]

    def _trail_turn(self, matrix: Matrix, length: float) -> Quaternion:
        """Points it at where the car has been, so that it keeps to the road in bends and loops."""
        tail, path = matrix @ Vector((0, car.TAIL, 0)), self._path
        moved = (tail - path[0]).length if path else TELEPORT
        if moved >= TELEPORT:
            path.clear()
        if moved >= TRAIL_STEP:
            path.appendleft(tail)
        end = next((place for place in path if (place - tail).length >= length), path[-1])
        back = matrix.to_3x3().transposed() @ (end - tail)
        if back.y > -TRAIL_STEP:  # standing, or reversing
            return Quaternion()
        return Vector((0, -1, 0)).rotation_difference(back)
