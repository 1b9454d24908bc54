"""Reads meshes as the viewport shows them, and finds what the user has changed in a chunk."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import bpy
import numpy as np
from mathutils import Matrix

from ...common.arrays import Floats
from ...track.layers.mesher.mesh import RoadMesh
from ..base import units
from ..base.curve_data import column, indices
from ..base.meshes import set_attribute
from ..sync.objects import stamps

SAME_PLACE = 0.005  # m, or UV units; above what float32 loses to Set Origin on a long track
SHAPE = "the changes of shape"


def hidden(scene: bpy.types.Scene, objects: Iterable[bpy.types.Object]) -> list[bpy.types.Object]:
    """The objects that are hidden in the viewport or in renders."""
    collections = [scene.collection]
    for collection in collections:
        collections += [child for child in collection.children if not child.hide_render]
    rendered = {
        obj for collection in collections for obj in collection.objects if not obj.hide_render
    }
    return [obj for obj in objects if not (obj in rendered and obj.visible_get())]


def reveal(scene: bpy.types.Scene, objects: Iterable[bpy.types.Object]) -> None:
    """Makes objects visible, since Blender does not evaluate hidden ones."""
    # Touching one that is visible would have Blender work out the whole scene's relations again.
    objects = [obj for obj in objects if not obj.visible_get()]
    linked = set(scene.collection.objects)
    for obj in objects:
        obj.hide_viewport = False
        if obj not in linked:
            scene.collection.objects.link(obj)
    for obj in objects:  # a second loop, or each call would sort the view layer again
        obj.hide_set(False)


@contextmanager
def visibility_kept(scene: bpy.types.Scene) -> Iterator[None]:
    """Undoes `reveal`, so that the next track of the scene finds it as this one did."""
    linked = set(scene.collection.objects)
    unseen = [(o, o.hide_viewport, o.hide_get()) for o in scene.objects if not o.visible_get()]
    uids = [obj.session_uid for obj, *_ in unseen]
    try:
        yield
    finally:
        shown = {obj.session_uid for obj in scene.collection.objects if obj.visible_get()}
        revealed = [own for own, uid in zip(unseen, uids, strict=True) if uid in shown]
        for obj, _, was_hidden in revealed:
            obj.hide_set(was_hidden)
        for obj, was_disabled, _ in revealed:
            obj.hide_viewport = was_disabled
            if obj not in linked:
                scene.collection.objects.unlink(obj)


def mesh_of(obj: bpy.types.Object, origin: Floats) -> bpy.types.Mesh:
    """A new mesh of an evaluated object, in meters along the world's axes about `origin`."""
    mesh = bpy.data.meshes.new_from_object(obj)
    matrix = Matrix.Translation(-origin) @ units.to_meters(obj.matrix_world)
    if not np.allclose(matrix, np.eye(4), rtol=0, atol=1e-6):
        transform(mesh, matrix)
    for uv_map in mesh.uv_layers:
        if uv_map.active_render:  # OBJ would take the one that was last clicked
            mesh.uv_layers.active = uv_map
    return mesh


def transform(mesh: bpy.types.Mesh, matrix: Matrix) -> None:
    """Transforms a mesh. Unlike `Mesh.transform`, it turns the custom normals too, and keeps
    mirrored faces pointing outward."""
    linear = np.array(matrix.to_3x3(), dtype=np.float64)
    if linear[0, 0] > 0 and np.allclose(linear / linear[0, 0], np.eye(3), rtol=0, atol=1e-6):
        mesh.transform(matrix)
        return
    normals = column(mesh.corner_normals, "vector", 3) @ np.linalg.pinv(linear)
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)
    if "custom_normal" in mesh.attributes:
        mesh.attributes.remove(mesh.attributes["custom_normal"])
    held = mesh.attributes.new("momentum_normal", "FLOAT_VECTOR", "CORNER")  # flips with its face
    set_attribute(held, normals)
    mesh.transform(matrix)
    if matrix.is_negative:
        mesh.flip_normals()
    normals = column(mesh.attributes["momentum_normal"].data, "vector", 3)
    mesh.attributes.remove(mesh.attributes["momentum_normal"])
    mesh.normals_split_custom_set(normals.tolist())


def additions(obj: bpy.types.Object, mesh: bpy.types.Mesh, built: RoadMesh) -> list[str]:
    """Describes each way in which a chunk's object differs from the road that Momentum builds.
    `mesh` is the object's `mesh_of`."""
    found = [f"the UV map {uv.name}" for uv in mesh.uv_layers if uv.name != "UVMap"]
    found += [f"the color attribute {color.name}" for color in mesh.color_attributes]
    slots = indices(mesh.polygons, "material_index")
    worn = dict(enumerate(mesh.materials))
    extra = [worn.get(slot) for slot in np.setdiff1d(slots, built.surfaces)]
    found += [f"the material {material.name}" for material in extra if material]
    if not _are_same(column(mesh.vertices, "co", 3), built.vertices):
        causes = [f"the modifier {each.name}" for each in obj.modifiers if each.show_viewport]
        causes += ["shape keys"] * bool(obj.data.shape_keys)
        if not (causes or stamps.has_moved_vertices(obj.data, stamps.read(obj.data, ["position"]))):
            return found  # the same road, as an earlier build triangulated it
        return [*found, f"{SHAPE} ({', '.join(causes)})" if causes else SHAPE]
    if not (extra or _are_same(slots, built.surfaces)):
        found.append("the materials assigned to faces")
    uv_map = mesh.uv_layers.get("UVMap")
    # A chunk that Reverse kept has other UVs than the built road, though the user changed nothing.
    may_differ = uv_map and (obj.modifiers or not stamps.has_built_uvs(obj.data))
    if may_differ and not _are_same(column(uv_map.uv, "vector", 2), built.uvs.reshape(-1, 2)):
        found.append("the changes to UVMap")
    return found


def _are_same(first: np.ndarray, second: np.ndarray) -> bool:
    """Compares rows in any order, since that differs between versions of Blender."""
    return first.shape == second.shape and np.allclose(
        np.sort(first, axis=0), np.sort(second, axis=0), rtol=0, atol=SAME_PLACE
    )
