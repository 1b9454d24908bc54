"""The objects that show one racer. A drive sets their values, and a bake keys the same values."""

from typing import Any, NamedTuple

import bpy
from mathutils import Matrix, Vector

COLORS = (
    (0.1, 0.9, 1.0),
    (1.0, 0.2, 0.65),
    (1.0, 0.85, 0.2),
    (0.3, 1.0, 0.5),
    (1.0, 0.5, 0.1),
    (0.6, 0.4, 1.0),
    (1.0, 0.2, 0.2),
    (0.9, 0.9, 0.9),
)

Value = tuple[bpy.types.Object, str, Any]  # an object, one of its properties, and a value for it


class RigState(NamedTuple):
    """In world space."""

    matrix: Matrix  # of the body: X right, Y forward and Z up
    throttle: float = 0.0  # 0 to 1
    pace: float = 0.0  # speed, as a share of top speed
    anchor: Vector | None = None  # while the rope is out
    sparks: Vector | None = None  # where a wall is being scraped
    body_visible: bool = True  # not from its own cockpit


class Rig:
    def __init__(
        self,
        collection: bpy.types.Collection,
        name: str,
        number: int,
        body: bpy.types.Object | None = None,
        ghost: bool = False,
    ) -> None:
        """`number` picks the colour. `body` is the user's own car, which is never changed."""
        self.root = bpy.data.objects.new(name, None)
        self.root.rotation_mode = "QUATERNION"
        if body:
            self._body = bpy.data.objects.new(f"{name} Body", None)
            holder = bpy.data.collections.new(f"{name} Body")
            for obj in (body, *body.children_recursive):
                holder.objects.link(obj)
            holder.instance_offset = body.matrix_world.translation
            self._body.instance_type, self._body.instance_collection = "COLLECTION", holder
        else:
            self._body = bpy.data.objects.new(f"{name} Body", _mesh(name, _HULL, _HULL_FACES))
        self._body.parent, self._body.color = self.root, (*COLORS[number], 1.0)
        self._body.display_type = "WIRE" if ghost else "TEXTURED"
        self._rope = bpy.data.objects.new(f"{name} Rope", _mesh("Rope", _ROPE, _ROPE_FACES))
        self._rope.rotation_mode = "QUATERNION"
        for obj in (self.root, self._body, self._rope):
            collection.objects.link(obj)

    def values(self, state: RigState) -> list[Value]:
        """The same properties in the same order, whatever the state."""
        location, rotation, _ = state.matrix.decompose()
        rope = state.anchor - location if state.anchor else Vector()
        return [
            (self.root, "location", location),
            (self.root, "rotation_quaternion", rotation),
            (self._body, "scale", [float(state.body_visible)] * 3),
            (self._rope, "location", location),
            (self._rope, "rotation_quaternion", rope.to_track_quat("Y", "Z")),
            (self._rope, "scale", (bool(state.anchor), rope.length, bool(state.anchor))),
        ]


_HULL = [(0, 2, 0), (-1, -2, 0), (1, -2, 0), (0, -1.5, 0.35), (0, -1.5, -0.35)]
_HULL_FACES = [(0, 1, 3), (0, 3, 2), (1, 2, 3), (0, 4, 1), (0, 2, 4), (1, 4, 2)]
_ROPE = [(x, y, z) for y in (0, 1) for x, z in ((-0.08, 0), (0, 0.12), (0.08, 0))]
_ROPE_FACES = [(0, 1, 4, 3), (1, 2, 5, 4), (2, 0, 3, 5)]


def _mesh(name: str, vertices: list[Any], faces: list[Any]) -> bpy.types.Mesh:
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(vertices, [], faces)
    return mesh
