"""What an artist does to a track and to its chunks, with Blender's own commands."""

import bmesh
import bpy
import numpy as np

from support import handiwork, scene
from support.scene import addon

ops = bpy.ops


def circuit():
    """The ready circuit, without its pads and anchors."""
    ops.momentum.add_circuit()
    bpy.data.batch_remove(scene.addon("blender.sync.marker_lists").markers_of(bpy.context.object))
    scene.run_timers()
    ops.ed.undo_push()
    return bpy.context.object


def circuit_off_origin():
    curve = circuit()
    curve.location = (40, -30, 10)
    scene.run_timers()
    return curve


def select(*objects):
    scene.activate(objects[0])
    for obj in objects:
        obj.select_set(True)


def move_points(curve, indices, by):
    """In Edit Mode, which it enters and does not leave."""
    if curve.mode != "EDIT":
        scene.activate(curve)
        ops.object.editmode_toggle("EXEC_DEFAULT", True)
    scene.select_points(curve, *indices)
    ops.transform.translate("EXEC_DEFAULT", True, value=by)
    scene.run_timers()


def leave_edit_mode():
    ops.object.editmode_toggle("EXEC_DEFAULT", True)
    scene.run_timers()


def chunk_at(curve, point):
    """The chunk nearest to a control point."""
    place = curve.matrix_world @ curve.data.splines[0].bezier_points[point].co
    return min(scene.chunks(curve), key=lambda obj: scene.tree_of([obj]).find_nearest(place)[3])


def aside():
    homes = addon("blender.sync.objects.set_aside").collections()
    return [obj for home in homes for obj in home.objects]


def state_of(obj):
    """All that is the user's about an object, and where its vertices are in the world."""
    return handiwork.of(obj) | {
        "materials": [m.name for m in obj.data.materials if not m.name.startswith("Momentum")],
        "modifiers": [modifier.type for modifier in obj.modifiers],
        "children": sorted(child.name for child in obj.children),
        "properties": {key: obj[key] for key in ("surface",) if key in obj},
        "normals": scene.array(obj.data.corner_normals, "vector", 3).round(2).tolist(),
        "faces": [(face.material_index, face.use_smooth) for face in obj.data.polygons],
        "place": scene.triangles([obj]).round(2).tolist(),
    }


def paint(obj):
    colors = obj.data.color_attributes.new("Paint", "FLOAT_COLOR", "POINT")
    colors.data.foreach_set("color", np.linspace(0, 1, 4 * len(colors.data), dtype=np.float32))


def sculpt(obj):
    obj.data.vertices[len(obj.data.vertices) // 2].co.z += 0.002


def add_uv_map(obj):
    obj.data.uv_layers.new(name="Lightmap")


def move_a_uv(obj):
    obj.data.uv_layers["UVMap"].uv[5].vector.x += 0.01


def add_group(obj):
    obj.vertex_groups.new(name="Curb").add([0, 1], 0.5, "REPLACE")


def add_fifth_material(obj):
    obj.data.materials.append(bpy.data.materials.new("Fifth"))


def assign_a_face(obj):
    obj.data.polygons[0].material_index = (obj.data.polygons[0].material_index + 1) % 4


def shade_flat(obj):
    obj.data.shade_flat()


def turn_normals(obj):
    normals = scene.array(obj.data.corner_normals, "vector", 3)
    normals[:6] = (0.6, 0.8, 0)
    if bpy.app.version < (4, 5):
        obj.data.normals_split_custom_set(normals.tolist())
    else:
        obj.data.attributes["custom_normal"].data.foreach_set("vector", normals.ravel())
        obj.data.update()


def mark_a_seam(obj):
    obj.data.edges[3].use_seam = True


def poke_a_face(obj):
    mesh = bmesh.new()
    mesh.from_mesh(obj.data)
    bmesh.ops.poke(mesh, faces=list(mesh.faces)[:1])
    mesh.to_mesh(obj.data)


def add_shape_key(obj):
    obj.shape_key_add()


def add_modifier(obj):
    obj.modifiers.new("Weld", "WELD")


def add_property(obj):
    obj["surface"] = "ice"


def key(obj):
    obj.keyframe_insert("location")


def key_transform(obj, name, value):
    obj.keyframe_insert(name, frame=1)
    setattr(obj, name, value)
    obj.keyframe_insert(name, frame=21)


def other_object(name="Sign"):
    obj = bpy.data.objects.new(name, bpy.data.meshes.new(name))
    bpy.context.scene.collection.objects.link(obj)
    return obj


def add_child(obj):
    other_object().parent = obj


def shrinkwrap_onto(obj):
    other_object().modifiers.new("Wrap", "SHRINKWRAP").target = obj


def point_a_node_at(obj):
    tree = bpy.data.node_groups.new("Scatter", "GeometryNodeTree")
    tree.nodes.new("GeometryNodeObjectInfo").inputs["Object"].default_value = obj
    other_object().modifiers.new("Scatter", "NODES").node_group = tree


WORK = (
    *(paint, sculpt, add_uv_map, move_a_uv, add_group, add_fifth_material, assign_a_face),
    *(shade_flat, turn_normals, mark_a_seam, poke_a_face, add_shape_key, add_modifier),
    *(add_property, key, add_child, shrinkwrap_onto, point_a_node_at),
)
