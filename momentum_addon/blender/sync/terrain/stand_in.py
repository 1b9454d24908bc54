"""Keeps a terrain fitted in renders, when those would give it other vertices than the viewport."""

import bmesh
import bpy

from ...base import compat, modifiers
from .. import ownership
from . import modifier, reading


def differing_modifier(obj: bpy.types.Object) -> bpy.types.Modifier | None:
    """The first modifier before the fit that acts differently in renders, if there is one."""
    own = modifier.find(obj)
    for each in obj.modifiers:
        if each == own:
            break
        levels = (getattr(each, name, 0) for name in ("levels", "render_levels"))
        if each.show_viewport != each.show_render or (each.show_render and len(set(levels)) > 1):
            return each
    return None


def follow(obj: bpy.types.Object, own: bpy.types.NodesModifier, may_create: bool) -> None:
    if not differing_modifier(obj):
        if may_create and compat.node_input(own, modifier.STAND_IN):
            compat.set_node_input(own, modifier.STAND_IN, None)
            modifier.remove_spare_tables()
        return
    mesh = modifier.table_of(own, may_create, modifier.STAND_IN)
    worn = [slot.material for slot in obj.material_slots]
    layers = obj.data.attributes.keys()
    key = repr((reading.unfitted(obj).key, [m and m.name_full for m in worn], sorted(layers)))
    if mesh is None or mesh.get(ownership.KEY) == key:
        return
    copy = bmesh.new()
    with modifiers.evaluated(obj, before=obj.modifiers.find(own.name)) as bare:
        copy.from_mesh(bare.data)
        worn = [material and material.original for material in bare.data.materials]
    mesh.materials.clear()
    for material in worn:
        mesh.materials.append(material)
    copy.to_mesh(mesh)
    copy.free()
    mesh[ownership.KEY] = key
    mesh.update()
