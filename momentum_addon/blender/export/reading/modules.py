"""Makes a module's meshes for export. The nodes that bend it in the scene also bend its coarser
LODs."""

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
from ...base.meshes import loose_parts, set_attribute
from ...sync.modules import cutting, kits, models, nodes, sources
from ...sync.modules.sources import Source, SourceModel
from .. import as_seen
from ..surfaces import Surfaces

# By LOD, for a model whose author made none: the largest crease that is flattened, and the size in
# meters below which loose parts are dropped.
SIMPLIFIED = {1: (radians(5), 0.2), 2: (radians(15), 0.7)}
KEPT_NORMAL, AT_REST = "momentum_kept_normal", "momentum_at_rest"


def meshes_of(
    objects: Sequence[bpy.types.Object], origin: Floats, surfaces: Surfaces
) -> list[bpy.types.Mesh]:
    """The meshes that a module's objects show, in meters about `origin`. It changes the module's
    kit, so the file must not be saved afterward."""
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
    """A mesh for each of a module's stretches, at a coarser LOD. Collision is made from LOD1's
    models."""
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
    """A model's coarser version: the author's own, or else a simplified one. It keeps the model's
    length and width, so that its copies lie in the same places."""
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
    """A new object with a model's mesh simplified. The vertices at its ends stay, so that it meets
    any other LOD without a crack."""
    materials = source.materials
    mesh = cutting.whole(model, materials, Matrix(), kits.main_maps(source.models[0])[0])

    def is_inner(vertex: bmesh.types.BMVert) -> bool:
        return bool(cutting.SNAP < vertex.co.y < model.size.length - cutting.SNAP)

    small = [
        vertex
        for part in loose_parts(mesh)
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


def _carry_normals(kit: bpy.types.Mesh) -> None:
    """Stores a kit's custom normals as attributes, in versions of Blender whose nodes drop them."""
    if not compat.JOINS_CUSTOM_NORMALS and nodes.NORMAL in kit.attributes:
        kit.attributes[nodes.NORMAL].name = KEPT_NORMAL
        positions = column(kit.vertices, "co", 3)
        set_attribute(kit.attributes.new(AT_REST, "FLOAT_VECTOR", "POINT"), positions)
        kit.update()


def _restore_normals(mesh: bpy.types.Mesh) -> None:
    """Restores the normals that `_carry_normals` stored. They are set while the copies are
    straight, so that they bend with their faces."""
    if AT_REST in mesh.attributes:
        bent = column(mesh.vertices, "co", 3)
        mesh.vertices.foreach_set("co", column(mesh.attributes[AT_REST].data, "vector", 3).ravel())
        mesh.update()
        kits.set_custom_normals(mesh, KEPT_NORMAL)
        mesh.vertices.foreach_set("co", bent.ravel())
        for name in (KEPT_NORMAL, AT_REST):
            mesh.attributes.remove(mesh.attributes[name])
        mesh.update()
