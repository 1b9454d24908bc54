"""Gives each strip's objects the material of its look."""

import bpy

from ...look import strip_looks
from ...properties.fields import store
from .. import ownership, track_memory


def dress(curve: bpy.types.Object, may_create: bool) -> None:
    """Gives each strip's objects its look's material, unless the user has given them another."""
    memory = track_memory.of(curve)
    for strip in curve.momentum.strips:
        wanted = _material_of(strip, may_create)
        if wanted is None and strip.look != "CUSTOM":
            memory.is_stuck = True  # until the material can be made
            continue
        objects = (link.object for link in strip.layer.chunks)
        for obj in filter(ownership.is_present, objects):
            slots = obj.data.materials
            if not obj.data.is_editable or (slots and slots[0] == wanted):
                continue
            if not slots:
                slots.append(wanted)
            elif slots[0] in (None, strip.worn):
                slots[0] = wanted
            else:
                continue
            memory.inspected = None
        store(strip, worn=wanted)


def _material_of(strip: bpy.types.PropertyGroup, may_create: bool) -> bpy.types.Material | None:
    if strip.look == "CUSTOM":
        return strip.material
    if strip.worn and strip.worn.get(strip_looks.TAG) == strip.look:
        return strip.worn
    found = strip_looks.find_material(strip.look)
    return strip_looks.new_material(strip.look) if may_create and not found else found
