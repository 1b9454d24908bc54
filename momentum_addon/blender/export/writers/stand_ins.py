"""Makes the plain objects that Blender's exporters write, alone in a scene of their own."""

import bpy
import numpy as np

from ....track.layers.mesher.meshing import Detail
from ...base.meshes import write_mesh
from .. import lamps
from ..level import MIRRORED, Level
from ..lightmaps.uv_map import add_lightmap

BUILT = "momentum_built"  # on a mesh that was made for one file


def empty_stage() -> None:
    """Removes every object of the open file, which frees their names. In the new scene a unit
    is a meter, so the exporters' differing ways with Unit Scale do not matter."""
    bpy.data.batch_remove(bpy.data.objects)
    for scene in bpy.data.scenes:
        scene.name = "Source"
    bpy.context.window.scene = bpy.data.scenes.new("Track")
    if bpy.data.libraries:  # a linked image cannot be unpacked
        bpy.ops.object.make_local(type="ALL")


def clear() -> None:
    """Removes the objects, lights and built meshes of the last file written, to free their
    names."""
    built = (mesh for mesh in bpy.data.meshes if BUILT in mesh)
    bpy.data.batch_remove([*bpy.data.objects, *bpy.data.lights, *built])


def add(name: str, data: bpy.types.ID | None = None) -> bpy.types.Object:
    obj = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(obj)
    return obj


def add_layers(
    level: Level, detail: Detail, prefix: str, suffix: str
) -> dict[str, bpy.types.Object]:
    """Adds an object for each piece of each layer, and returns them by their pieces' names. LOD0
    goes out as it is in the scene, and the other levels are built now."""
    meshes = {}
    if detail is Detail.LOD0:
        meshes = {piece.name: piece.mesh for piece in level.pieces_with(Detail.LOD0)}
    else:
        for piece, built in level.meshes(detail):
            mesh = meshes[piece.name] = bpy.data.meshes.new(f"{prefix}{piece.name}{suffix}")
            mesh[BUILT] = True
            write_mesh(mesh, built)
            for material in piece.materials if detail is not Detail.COLLISION else ():
                mesh.materials.append(material)
        for module in level.modules_with(detail):
            mesh = meshes[module.name] = module.meshes[detail].copy()
            mesh[BUILT] = True
    if level.use_lightmap and detail is not Detail.COLLISION:
        road = {piece.name: piece.chunk for piece in level.pieces}
        for name, mesh in meshes.items():
            add_lightmap(mesh, road.get(name), detail)
    objects = {}
    for name, mesh in meshes.items():
        mesh.name = f"{prefix}{name}{suffix}"
        objects[name] = add(f"{prefix}{name}{suffix}", mesh)
        objects[name].location = level.origin
    return objects


def add_placed(level: Level, prefix: str = "") -> dict[str, bpy.types.Object]:
    """Adds the markers, repeats and scenery, and returns them by their names in the level."""
    objects, named = {}, set()
    for name, mesh, matrix, *_ in level.placed:
        objects[name] = add(f"{prefix}{name}", mesh)
        objects[name].matrix_world = matrix
        if mesh and mesh not in named:
            name_mesh(mesh, f"{prefix}{name}")
            named.add(mesh)
    return objects


def name_mesh(mesh: bpy.types.Mesh, name: str) -> None:
    """Names a mesh. A suffix tells the game's shaders if it was mirrored."""
    mesh.name = f"{name}_Mirrored" if mesh.get(MIRRORED) else name


def add_lamps(level: Level) -> None:
    for lamp in level.lamps:
        add(lamp.node, lamps.light_of(lamp)).matrix_world = lamp.matrix


def add_scenery_collision(level: Level, prefix: str) -> None:
    """Adds the solid scenery as one welded mesh, in which a sliding body meets no seams."""
    if len(level.scenery):
        vertices, corners = np.unique(level.scenery.reshape(-1, 3), axis=0, return_inverse=True)
        mesh = bpy.data.meshes.new(f"{prefix}Scenery_Collision")
        mesh[BUILT] = True
        mesh.from_pydata(vertices.tolist(), [], corners.reshape(-1, 3).tolist())
        mesh.validate()
        add(f"{prefix}Scenery_Collision", mesh).location = level.origin
