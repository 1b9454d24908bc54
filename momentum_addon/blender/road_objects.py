"""Keeps a track's chunk objects equal to its chunks.

A chunk object belongs to a track when the track lists it and its Copy Location constraint points
back. So a user's copy of a chunk is never touched, and a copied curve gets a road of its own.
Parenting cannot serve: Blender moves a curve's children along it when Path Animation is on.
"""

import bpy

from ..track.build import Track
from ..track.meshing import build_mesh
from .curves import world_matrix
from .materials import road_materials
from .meshes import write_mesh

CONSTRAINT = "Momentum Track"


def owner_of(obj: bpy.types.Object) -> bpy.types.Object | None:
    constraint = obj.constraints.get(CONSTRAINT)
    return constraint.target if constraint else None


def chunk_objects(curve: bpy.types.Object) -> list[bpy.types.Object]:
    """In order along the track."""
    return [link.object for link in curve.momentum.chunks if _is_owned(link.object, curve)]


def update_road(curve: bpy.types.Object, track: Track) -> None:
    """Rewrites only the chunks that changed."""
    links = curve.momentum.chunks
    for index in reversed(range(len(links))):
        obj = links[index].object
        if not _is_owned(obj, curve):
            links.remove(index)
            if obj and not obj.users:  # deleted by the user, and kept only by the list
                _remove(obj)
    chunks = track.chunks()
    while len(links) < len(chunks):
        obj = _new_chunk_object(curve)
        links.add().object = obj

    wanted = {chunk.digest for chunk in chunks}
    location = world_matrix(curve).translation
    for index, chunk in enumerate(chunks):
        later = range(index, len(links))
        source = next((k for k in later if links[k].digest == chunk.digest), None)
        if source is None:
            source = next((k for k in later if links[k].digest not in wanted), index)
        links.move(source, index)
        link = links[index]
        if link.digest != chunk.digest:
            road = build_mesh(chunk)
            if link.object.data.users > 1:  # shared with a linked duplicate, which stays as it is
                link.object.data = link.object.data.copy()
            write_mesh(link.object.data, road)
            link.digest, link.rings, link.error = chunk.digest, road.rings, road.error
            link.triangles = len(road.triangles)
        if link.object.location != location:
            link.object.location = location
    while len(links) > len(chunks):
        obj = links[-1].object
        links.remove(len(links) - 1)
        _remove(obj)


def _is_owned(obj: bpy.types.Object | None, curve: bpy.types.Object) -> bool:
    return bool(obj and owner_of(obj) == curve and obj.users_collection)


def _new_chunk_object(curve: bpy.types.Object) -> bpy.types.Object:
    links = curve.momentum.chunks
    name = f"{curve.name[:48]} Road"
    if links:
        sibling = links[-1].object
        collection, materials = sibling.users_collection[0], list(sibling.data.materials)
    else:
        collection, materials = bpy.data.collections.new(name), road_materials()
        curve.users_collection[0].children.link(collection)
    mesh = bpy.data.meshes.new(f"{name}.{len(links) + 1:03}")
    for material in materials:
        mesh.materials.append(material)
    obj = bpy.data.objects.new(mesh.name, mesh)
    obj.lock_location = obj.lock_rotation = obj.lock_scale = (True, True, True)
    constraint = obj.constraints.new("COPY_LOCATION")
    constraint.name, constraint.target = CONSTRAINT, curve
    collection.objects.link(obj)
    return obj


def _remove(obj: bpy.types.Object) -> None:
    mesh = obj.data
    bpy.data.objects.remove(obj)
    if not mesh.users:
        bpy.data.meshes.remove(mesh)
