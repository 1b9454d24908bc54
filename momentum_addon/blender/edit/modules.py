"""Adds and removes a track's modules, and makes a template to model one from."""

from typing import TypeAlias

import bmesh
import bpy
from mathutils import Matrix, Vector

from ...common.findings import MomentumError
from ...sim.road.profile import SLAB_THICKNESS
from ...track.profile.outline import WALL_THICKNESS
from ..base import units
from ..base.curves import world_matrix
from ..properties.fields import pin, remove_active
from ..sync import copies, ownership, stored_layers, tracks
from ..sync.modules import kits, showing
from ..sync.modules.sources import roots_of
from ..sync.objects import set_aside

TEMPLATE_LENGTH = 8.0  # m
BESIDE_ROAD = 2.0  # road widths from the center line, where the first template stands

Chosen: TypeAlias = bpy.types.Object | bpy.types.Collection


def source_named(name: str) -> Chosen:
    found = bpy.data.objects.get(name) or bpy.data.collections.get(name)
    if found is None:
        raise MomentumError(f'There is no object or collection named "{name}"')
    return found


def selected_source(
    context: bpy.types.Context, curve: bpy.types.Object, side: str
) -> bpy.types.Object | None:
    """The active object, or else a selected one, that is not part of a track. A source of the
    track's deck modules is not offered as a barrier, nor a barrier's as a deck."""
    others = (own for own in curve.momentum.modules if (own.side == "DECK") != (side == "DECK"))
    taken = {root for own in others for root in roots_of(own)}
    selected = [o for o in context.selected_objects if not (tracks.track_behind(o) or o in taken)]
    return first_root(context, selected)


def first_root(
    context: bpy.types.Context, selected: list[bpy.types.Object]
) -> bpy.types.Object | None:
    """The active object or else the first, among the selected ones whose parent is not selected."""
    roots = [obj for obj in selected if obj.parent not in selected]
    return context.active_object if context.active_object in roots else next(iter(roots), None)


def add_module(
    curve: bpy.types.Object, source: Chosen | None, side: str, section: str = ""
) -> bpy.types.PropertyGroup:
    """Adds a module, with a new template if there is no source. If the module cannot be built, it
    is removed again."""
    stored, track = curve.momentum, tracks.evaluate(curve)
    if section and section not in stored.sections:
        raise MomentumError(f'The track has no section named "{section}"')
    module = stored.modules.add()
    module.side, module.section = side, section
    template = None if source else _template(curve, side)
    source = source or template
    assert source
    if isinstance(source, bpy.types.Collection):
        module.source, module.collection = "COLLECTION", source
    else:
        module.object, module.source_width = source, stored.width * bool(template)
    module.name = source.name.removesuffix(" Template")
    pin(module)
    try:
        ((layer, _),) = showing.measured([stored_layers.module_level(curve, module)])
        layer.stretches(track, [])
    except MomentumError:
        stored.modules.remove(len(stored.modules) - 1)
        ownership.remove([template] if template else [])
        raise
    stored.active_module = len(stored.modules) - 1
    return module


def remove_module(curve: bpy.types.Object) -> None:
    """Removes the active module, with its objects and its kit. The source object stays."""
    stored = curve.momentum
    copies.make_whole(curve)
    module = stored.modules[stored.active_module]
    objects, kit = stored_layers.module_level(curve, module).all_objects(), module.kit
    remove_active(stored, "module")
    set_aside.discard_from(curve, objects)
    ownership.remove([kit] if kit and not kits.users_of(kit) else [])


def _template(curve: bpy.types.Object, side: str) -> bpy.types.Object:
    """Makes a slab or a wall like the built-in road's, whose UVs run from 0 to 1 along it."""
    stored, half = curve.momentum, curve.momentum.width / 2
    low, high = Vector((-half, 0, -SLAB_THICKNESS)), Vector((half, TEMPLATE_LENGTH, 0))
    if side != "DECK":
        low.x, high.x, high.z = 0, WALL_THICKNESS, max(stored.wall_left, stored.wall_right) or 1
    box = bmesh.new()
    place = Matrix.Translation((low + high) / 2) @ Matrix.Diagonal((*(high - low), 1))
    bmesh.ops.create_cube(box, size=1, matrix=place)
    box.normal_update()
    bmesh.ops.delete(box, geom=[f for f in box.faces if abs(f.normal.y) > 0.5], context="FACES")
    uvs = box.loops.layers.uv.new("UVMap")
    for face in box.faces:
        axis = 0 if abs(face.normal.z) > 0.5 else 2
        for loop in face.loops:
            share = (loop.vert.co - low)[axis] / (high - low)[axis]
            loop[uvs].uv = share, loop.vert.co.y / TEMPLATE_LENGTH
    box.transform(units.to_scene(Matrix()))
    name = "Deck Template" if side == "DECK" else "Barrier Template"
    obj = bpy.data.objects.new(name, bpy.data.meshes.new(name))
    box.to_mesh(obj.data)
    start = tracks.read(curve).main.excerpt(0, 0)
    aside = start.binormal[0] * stored.width * (BESIDE_ROAD + 1.25 * (len(stored.modules) - 1))
    units.set_position(obj, world_matrix(curve).translation + Vector(start.position[0] + aside))
    obj.hide_render = True
    curve.users_collection[0].objects.link(obj)
    return obj
