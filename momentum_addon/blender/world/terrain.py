"""Adds and removes a track's terrains."""

import bpy
import numpy as np

from ...common.findings import MomentumError
from ...track.terrain.hills import Hills, hills_around
from ...track.terrain.land import Land
from ..base import compat, units
from ..base.curves import world_matrix
from ..base.meshes import set_attribute
from ..look.graph import find_own
from ..properties.fields import pin, store
from ..sync import marker_lists, tracks
from ..sync.terrain import fitting, modifier, stand_in

GROUND = "momentum_ground"  # marks a material as ours, whatever it has been renamed to
COLORS = {"Ground": (0.075, 0.12, 0.045, 1.0), "Lining": (0.22, 0.22, 0.23, 1.0)}
UV_TILE = 16.0  # m


def chosen_terrain(context: bpy.types.Context, name: str) -> bpy.types.Object:
    """The object with this name or, given no name, the selected mesh or else the track's active
    terrain."""
    if name:
        if obj := context.scene.objects.get(name):
            return obj
        raise MomentumError(f'The scene has no object called "{name}"')
    selected = [obj for obj in context.selected_objects if not tracks.track_behind(obj)]
    meshes = [obj for obj in selected if obj.type == "MESH"] or selected
    if len(meshes) > 1 and context.active_object not in meshes:
        raise MomentumError("Several objects are selected; select only the ground and the track")
    if meshes:
        return context.active_object if context.active_object in meshes else meshes[0]
    stored = tracks.required_track(context).momentum
    for item in stored.terrains[stored.active_terrain :][:1]:
        if item.object and item.object.users_collection:
            return item.object
    raise MomentumError("Select the mesh that is to be the ground, or use Add Terrain")


def require_ground(obj: bpy.types.Object, is_changed: bool = True) -> None:
    """Refuses an object that cannot be a terrain. A linked one will do unless it `is_changed`."""
    reason = fitting.refusal(obj)
    if tracks.is_track(obj) or marker_lists.kind_of(obj) != "NONE":
        reason = "is part of a track; choose the mesh that is to be the ground"
    elif obj.mode != "OBJECT":
        reason = reason or "is being edited; switch to Object Mode"
    if reason and (is_changed or reason != fitting.LINKED):
        raise MomentumError(f'"{obj.name}" {reason}')


def fit_terrain(curve: bpy.types.Object, obj: bpy.types.Object) -> bpy.types.PropertyGroup:
    """Lists a mesh as a track's terrain, and fits it. Returns its `MomentumTerrain`."""
    require_ground(obj)
    stored = curve.momentum
    item = next((each for each in stored.terrains if each.object == obj), None)
    roads = {curve: fitting.placed_road(curve, tracks.read(curve), item)}
    outcome = fitting.work_out(obj, roads, fitting.key_of(obj))
    if outcome.error:
        raise MomentumError(f'"{obj.name}" {outcome.error}')

    others = [each.id_data for each in fitting.items_for(obj) if each.id_data != curve]
    if item is None:
        item = stored.terrains.add()
        item.object = obj
        pin(item)
    store(item, is_fitted=True)
    stored.active_terrain = stored.terrains[:].index(item)
    table = modifier.table_of(modifier.find(obj) or modifier.attach(obj), may_create=True)
    if table and len(outcome.rows):
        fitting.show(obj, table, outcome)
    for other in others:
        if not other.momentum.error:
            tracks.read(other)  # so that the fit need not wait for its rebuild
    fitting.fit(curve, roads[curve].track, may_create=True)
    return item


def remove_terrain(curve: bpy.types.Object, index: int) -> None:
    """Takes the fit off a terrain, and the terrain off the track's list. Its mesh stays."""
    stored = curve.momentum
    fitting.take_off(stored.terrains[index])
    stored.terrains.remove(index)
    stored.active_terrain = max(stored.active_terrain - (stored.active_terrain >= index), 0)


def render_warning(obj: bpy.types.Object) -> str:
    found = stand_in.differing_modifier(obj)
    return f'Renders use the viewport\'s settings of the "{found.name}" modifier' if found else ""


def add_terrain(curve: bpy.types.Object, hills: Hills) -> bpy.types.PropertyGroup:
    """Makes hills around a track and fits them. If the fit fails, it removes them again."""
    mesh = mesh_of(hills_around(tracks.read(curve), hills))
    obj = bpy.data.objects.new(mesh.name, mesh)
    units.set_position(obj, world_matrix(curve).translation)
    curve.users_collection[0].objects.link(obj)
    try:
        item = fit_terrain(curve, obj)
    except MomentumError:
        bpy.data.batch_remove([obj, mesh])
        raise
    mesh.materials.append(_material("Ground"))
    item.lining = _material("Lining")
    return item


def mesh_of(land: Land) -> bpy.types.Mesh:
    mesh = bpy.data.meshes.new("Terrain")
    mesh.vertices.add(len(land.vertices))
    mesh.loops.add(len(land.corners))
    mesh.polygons.add(len(land.starts))
    set_attribute(mesh.attributes["position"], units.to_scene(land.vertices))
    set_attribute(mesh.attributes[".corner_vert"], land.corners)
    mesh.polygons.foreach_set("loop_start", land.starts.astype(np.uint32))
    mesh.uv_layers.new(name="UVMap", do_init=False)
    set_attribute(mesh.attributes["UVMap"], land.vertices[land.corners, :2] / UV_TILE)
    mesh.update(calc_edges=True)
    return mesh


def _material(name: str) -> bpy.types.Material:
    """Finds or makes the ground's or the lining's material. It has no procedural nodes, so every
    format can export it."""
    material = find_own(bpy.data.materials, GROUND, name)
    if material is None:
        material = bpy.data.materials.new(f"Momentum {name}")
        material[GROUND] = name
        material.diffuse_color, material.roughness = COLORS[name], 1.0
        shader = next(n for n in compat.node_tree(material).nodes if n.type == "BSDF_PRINCIPLED")
        shader.inputs["Base Color"].default_value = COLORS[name]
        shader.inputs["Roughness"].default_value = 1.0
        shader.inputs["Specular IOR Level"].default_value = 0.1
    return material
