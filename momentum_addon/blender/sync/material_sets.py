"""Gives a track's chunks the materials of its look, and of its sections' looks.

A *material set* is one material for each slot. The track has the first, and each section with
colours of its own has the next. A change of colour only sets values, so it is safe in Edit Mode.
"""

from collections.abc import Sequence

import bpy

from ...track.profile.outline import Surface
from ...track.ribbon.chunks import Chunk
from ...track.ribbon.zones import section_rows
from ..look import materials
from ..properties.fields import with_settings
from . import stored_settings
from .locations import CurveEdit

SLOTS = tuple(surface.name.lower() for surface in Surface)
APPLIED = "momentum_look"  # on a material: the colour and glow that it was last given


def materials_of(material_set: bpy.types.PropertyGroup) -> list[bpy.types.Material | None]:
    return [getattr(material_set, slot) for slot in SLOTS]


def _looks(curve: bpy.types.Object) -> list[bpy.types.PropertyGroup]:
    return [owner.look for owner in (curve.momentum, *stored_settings.colored_sections(curve))]


def complete(curve: bpy.types.Object) -> None:
    """Makes the material sets, and the materials in them, that the track's looks lack."""
    sets, count = curve.momentum.look.coats, len(_looks(curve))
    while len(sets) < count:
        sets.add()
    for material_set in sets[:count]:
        for slot in SLOTS:
            if getattr(material_set, slot) is None:
                setattr(material_set, slot, materials.new_material(slot.upper()))


def color(curve: bpy.types.Object) -> None:
    """Colours each material whose look has changed. Edits in the Shader Editor last until then."""
    for material_set, look in zip(curve.momentum.look.coats, _looks(curve), strict=False):
        for material, rgb in zip(materials_of(material_set), look.colors(), strict=True):
            wanted = " ".join(f"{value:.5g}" for value in (*rgb, look.glow))
            if material and material.is_editable and material.get(APPLIED) != wanted:
                materials.set_color(material, rgb, look.glow)
                material[APPLIED] = wanted


def numbers_of(curve: bpy.types.Object, chunks: Sequence[Chunk], edit: CurveEdit) -> list[int]:
    """The number of each chunk's material set, among those that exist."""
    numbers = [0] * len(chunks)
    sections = stored_settings.colored_sections(curve, edit)
    for number, section in zip(range(1, len(curve.momentum.look.coats)), sections, strict=False):
        stretch = stored_settings.stretch_of(section, edit)
        if on_path := [k for k, chunk in enumerate(chunks) if chunk.path.spline == stretch.spline]:
            centre = chunks[on_path[0]].path.centre
            (start, stop), spans = section_rows(centre, stretch), centre.spans
            for index in on_path:
                chunk = chunks[index]
                if ((chunk.start + chunk.stop) // 2 - start) % spans < stop - start:
                    numbers[index] = number
    return numbers


def by_slot(curve: bpy.types.Object) -> list[set[bpy.types.Material | None]]:
    """For each slot, what any of the track's sets puts there. An empty slot is theirs to fill."""
    sets = map(materials_of, curve.momentum.look.coats)
    return [set(own) for own in zip([None] * len(SLOTS), *sets, strict=True)]


def put_on(curve: bpy.types.Object, mesh: bpy.types.Mesh, number: int) -> None:
    """Gives a mesh one of the track's material sets. A slot with the user's material keeps it."""
    sets = curve.momentum.look.coats
    if not sets:
        return
    wanted = materials_of(sets[number])
    for slot, (held, material) in enumerate(zip(mesh.materials, wanted, strict=False)):
        if held != material and held in by_slot(curve)[slot]:
            mesh.materials[slot] = material


def unshare(curve: bpy.types.Object, objects: list[bpy.types.Object]) -> None:
    """Gives a track, and these objects of it, a copy of each material that another track has."""
    others = {
        material
        for obj in with_settings(bpy.data.objects)
        if obj != curve and obj.users
        for material_set in obj.momentum.look.coats
        for material in materials_of(material_set)
    }
    copies = {}
    for material_set in curve.momentum.look.coats:
        for slot, material in zip(SLOTS, materials_of(material_set), strict=True):
            if material and material in others:
                copies[material] = material.copy()
                setattr(material_set, slot, copies[material])
    for worn in (slot for obj in objects for slot in obj.material_slots) if copies else ():
        if worn.material in copies:
            worn.material = copies[worn.material]
