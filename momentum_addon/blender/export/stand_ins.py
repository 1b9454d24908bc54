"""The objects that Blender's exporters are shown: clean ones, alone in a scene of their own."""

from collections import Counter

import bpy

from ...track.layers.mesher.meshing import Detail, build_meshes
from ..base.meshes import write_mesh
from .level import Level


def empty_stage() -> None:
    """Removes every object of the open file, which frees their names. In the new scene a unit
    is a metre, so the exporters' differing ways with Unit Scale do not matter."""
    bpy.data.batch_remove(bpy.data.objects)
    for scene in bpy.data.scenes:
        scene.name = "Source"
    bpy.context.window.scene = bpy.data.scenes.new("Track")


def clear() -> None:
    bpy.data.batch_remove(bpy.data.objects)


def add(name: str, mesh: bpy.types.Mesh | None = None) -> bpy.types.Object:
    obj = bpy.data.objects.new(name, mesh)
    bpy.context.scene.collection.objects.link(obj)
    return obj


def add_roads(level: Level, detail: Detail, prefix: str, suffix: str) -> list[bpy.types.Object]:
    """An object for each piece."""
    built = build_meshes([piece.chunk for piece in level.pieces], detail)
    objects = []
    for piece in level.pieces:
        mesh, name = piece.mesh, f"{prefix}{piece.name}{suffix}"
        if detail is not Detail.LOD0:
            mesh = bpy.data.meshes.new(name)
            write_mesh(mesh, next(built))
            for material in piece.mesh.materials if detail is not Detail.COLLISION else ():
                mesh.materials.append(material)
        mesh.name = name
        objects.append(add(name, mesh))
        objects[-1].location = level.origin
    return objects


def add_props(level: Level, prefix: str = "") -> None:
    counts: Counter[str] = Counter()
    named = set()
    for kind, mesh, matrix in level.props:
        counts[kind] += 1
        name = f"{prefix}{kind}_{counts[kind]:03}"
        add(name, mesh).matrix_world = matrix
        if mesh not in named:
            mesh.name = name
            named.add(mesh)
