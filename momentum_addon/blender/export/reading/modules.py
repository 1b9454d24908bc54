"""A module's meshes as they go out. The same nodes bend its coarser levels as in the scene."""

from collections.abc import Sequence
from dataclasses import replace
from math import radians

import bmesh
import bpy
import numpy as np
from mathutils import Matrix, Vector

from ....common.arrays import Floats
from ....track.build import Track
from ....track.layers.mesher.meshing import LOD_STEP, Detail
from ....track.layers.modules.layer import Module
from ...base import compat, units
from ...base.curve_data import column
from ...base.meshes import set_attribute
from ...sync.modules import cutting, kits, models, nodes, sources
from ...sync.modules.sources import Source, SourceModel
from .. import as_seen
from ..surfaces import Surfaces

# For a variant with no level of the user's: the creases that are flattened, and the size in meters
# of the loose parts that are left out.
SIMPLIFIED = {1: (radians(5), 0.2), 2: (radians(15), 0.7)}
KEPT_NORMAL, AT_REST = "momentum_kept_normal", "momentum_at_rest"


def meshes_of(
    objects: Sequence[bpy.types.Object], origin: Floats, surfaces: Surfaces
) -> list[bpy.types.Mesh]:
    """What a module's objects show, in meters about `origin`. The file must not be saved after."""
    for kit in filter(None, {nodes.kit_of(obj) for obj in objects}):
        _carry_normals(kit.data)
    as_seen.reveal(bpy.context.scene, objects)
    depsgraph = bpy.context.evaluated_depsgraph_get()
    evaluated = [obj.evaluated_get(depsgraph) for obj in objects]
    found = [surfaces.dress(as_seen.mesh_of(obj, origin), obj) for obj in evaluated]
    for mesh in found:
        _restore_normals(mesh)
    return found


def coarser_meshes(
    track: Track, layer: Module, source: Source, detail: Detail, origin: Floats, surfaces: Surfaces
) -> list[bpy.types.Mesh]:
    """One for each of the layer's stretches. The collision is made from the first coarser level."""
    is_collision = detail is Detail.COLLISION
    found = [_coarser(model, source, 1 if is_collision else detail) for model in source.models]
    settings = track.settings
    factor = settings.collision_tolerance / settings.tolerance if is_collision else LOD_STEP**detail
    sizes = tuple(model.size for model in found)
    stretches = replace(layer, sizes=sizes, coarseness=max(factor, 1.0)).stretches(track, [])
    kit = kits.new_kit("Kit")
    kits.stock(kit, source._replace(models=found), stretches)
    objects = [bpy.data.objects.new("Level", bpy.data.meshes.new("Level")) for _ in stretches]
    for obj, stretch in zip(objects, stretches, strict=True):
        nodes.write_table(obj.data, [stretch.copies.bends])
        nodes.add_bending(obj)
        nodes.show_kit(obj, kit)
        units.set_position(obj, origin)
    meshes = meshes_of(objects, origin, surfaces)
    bpy.data.batch_remove([kit, *objects])
    for mesh in meshes if is_collision else ():
        mesh.materials.clear()
    return meshes


def _coarser(model: SourceModel, source: Source, level: int) -> SourceModel:
    """It takes the place of the variant, and so keeps its length and its width."""
    own = next(filter(None, (sources.coarser(model.root, n) for n in range(level, 0, -1))), None)
    if own:
        parts = models.parts_of(own, sources.family_of(own), model.is_flipped)
        parts = models.moved(parts, model.shift)
    else:
        own = _simplified(model, source, *SIMPLIFIED[level])
        parts = [models.ModelPart(own, Matrix())]
    key, faces = sources.measured(own, parts)
    size = sources.size_of(faces, Vector(), model.half_width)
    size = size._replace(length=model.size.length, across=model.size.across)
    return model._replace(parts=parts, key=key, size=size)


def _simplified(model: SourceModel, source: Source, angle: float, least: float) -> bpy.types.Object:
    """The vertices at its ends stay, so that it meets any other level without a crack."""
    materials = source.materials
    mesh = cutting.whole(model, materials, Matrix(), kits.main_maps(source.models[0])[0])

    def is_inner(vertex: bmesh.types.BMVert) -> bool:
        return bool(cutting.SNAP < vertex.co.y < model.size.length - cutting.SNAP)

    small = [
        vertex
        for part in _loose_parts(mesh)
        if np.ptp([vertex.co for vertex in part], axis=0).max() < least and all(map(is_inner, part))
        for vertex in part
    ]
    bmesh.ops.delete(mesh, geom=small, context="VERTS")
    bmesh.ops.dissolve_limit(
        mesh,
        angle_limit=angle,
        verts=list(filter(is_inner, mesh.verts)),
        edges=[edge for edge in mesh.edges if all(map(is_inner, edge.verts))],
        delimit={"MATERIAL", "SHARP", "UV"},
    )
    bmesh.ops.triangulate(mesh, faces=[face for face in mesh.faces if len(face.verts) > 4])
    obj = bpy.data.objects.new("Simplified", bpy.data.meshes.new("Simplified"))
    mesh.to_mesh(obj.data)
    kits.set_custom_normals(obj.data, nodes.NORMAL)
    kits.choose_maps(obj.data, *kits.main_maps(source.models[0]))
    if nodes.NORMAL in obj.data.attributes:
        obj.data.attributes.remove(obj.data.attributes[nodes.NORMAL])
    for material in materials:
        obj.data.materials.append(material)
    return obj


def _loose_parts(mesh: bmesh.types.BMesh) -> list[list[bmesh.types.BMVert]]:
    parts, seen = [], set()
    for first in mesh.verts:
        if first not in seen:
            seen.add(first)
            part = [first]
            for vertex in part:
                others = {edge.other_vert(vertex) for edge in vertex.link_edges} - seen
                seen |= others
                part += others
            parts.append(part)
    return parts


def _carry_normals(kit: bpy.types.Mesh) -> None:
    """Where nodes drop custom normals, they are taken through as attributes."""
    if not compat.JOINS_CUSTOM_NORMALS and nodes.NORMAL in kit.attributes:
        kit.attributes[nodes.NORMAL].name = KEPT_NORMAL
        positions = column(kit.vertices, "co", 3)
        set_attribute(kit.attributes.new(AT_REST, "FLOAT_VECTOR", "POINT"), positions)
        kit.update()


def _restore_normals(mesh: bpy.types.Mesh) -> None:
    """Sets them while the copies are straight, so that they bend with their faces."""
    if AT_REST in mesh.attributes:
        bent = column(mesh.vertices, "co", 3)
        mesh.vertices.foreach_set("co", column(mesh.attributes[AT_REST].data, "vector", 3).ravel())
        mesh.update()
        kits.set_custom_normals(mesh, KEPT_NORMAL)
        mesh.vertices.foreach_set("co", bent.ravel())
        for name in (KEPT_NORMAL, AT_REST):
            mesh.attributes.remove(mesh.attributes[name])
        mesh.update()
