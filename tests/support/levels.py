"""Scenes to export, and readers for what comes out."""

import json
import struct

import bpy
import numpy as np

from support import scene
from support.scene import addon

L_SHAPE = [(0, 0, 0), (0, 200, 0), (100, 200, 20)]
READERS = {
    ".glb": lambda path: bpy.ops.import_scene.gltf(filepath=path),
    ".fbx": lambda path: bpy.ops.import_scene.fbx(filepath=path),
    ".obj": lambda path: bpy.ops.wm.obj_import(filepath=path),
}


def l_track(name="Track"):
    """North, then east and up: no mirror or turn of it is itself."""
    curve = scene.point_curve(L_SHAPE)
    curve.location, curve.name = (10, 0, 5), name
    return scene.make_track(curve)


def place(kind, location, curve):
    from mathutils import Vector

    collection = bpy.context.scene.collection
    return addon("blender.sync.markers.settling").add_marker(
        kind, Vector(location), curve, collection
    )


def add_posts(curve, spacing=50):
    bpy.ops.mesh.primitive_cube_add(size=1, location=(0, 0, -500))
    repeat = curve.momentum.repeats.add()
    repeat.object, repeat.spacing = bpy.context.active_object, spacing
    scene.activate(curve)
    return repeat


def save(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    bpy.ops.wm.save_as_mainfile(filepath=str(path))
    return path


def export_here(source, target="gltf", *options):
    """Does a worker's job in this Blender. The first track's files go in the folder `target`/0."""
    return addon("blender.export.worker").export_file(
        source, source.parent / target, target, *options
    )


def read_back(path):
    bpy.ops.wm.read_homefile(use_empty=True)
    READERS[path.suffix](str(path))
    return {obj.name: obj for obj in bpy.context.scene.objects if obj.type == "MESH"}


def glb_json(path):
    data = path.read_bytes()
    (size,) = struct.unpack_from("<I", data, 12)
    return json.loads(data[20 : 20 + size])


def contents(folder):
    """The files in a folder, apart from Momentum's records of them."""
    files = (p for p in folder.rglob("*") if p.is_file() and p.parent.name != ".momentum")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def z_up(vectors):
    return np.array(vectors, dtype=float)[..., [0, 2, 1]] * (1, -1, 1)


def textured(name, image):
    material = bpy.data.materials.new(name)
    tree = addon("blender.base.compat").node_tree(material)
    node = tree.nodes.new("ShaderNodeTexImage")
    node.image = image
    tree.links.new(node.outputs["Color"], tree.nodes["Principled BSDF"].inputs["Base Color"])
    return material


def add_box(name, location, size, collection=None):
    bpy.ops.mesh.primitive_cube_add(size=1, location=location)
    box = bpy.context.active_object
    box.name, box.scale = name, size
    if collection:
        box.users_collection[0].objects.unlink(box)
        collection.objects.link(box)
    return box


def add_lamp(kind, location, power):
    bpy.ops.object.light_add(type=kind, location=location)
    lamp = bpy.context.active_object
    lamp.name, lamp.data.energy = kind.title(), power
    return lamp
