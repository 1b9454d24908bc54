"""Gives a track's chunks the materials of its look, and of its sections' looks.

A *coat* is one material for each slot. The track has the first, and each section with colours of
its own has the next. A change of colour only sets values in a coat, so it is safe in Edit Mode.
"""

import bpy

from ...track.profile.outline import Surface
from ...track.ribbon.chunks import Chunk
from ...track.ribbon.zones import section_rows
from ..look import materials
from . import stored_settings

SLOTS = tuple(surface.name.lower() for surface in Surface)
APPLIED = "momentum_look"  # on a material: the colour and glow that it was last given


def materials_of(coat: bpy.types.PropertyGroup) -> list[bpy.types.Material | None]:
    return [getattr(coat, slot) for slot in SLOTS]


def prepare(curve: bpy.types.Object, chunks: list[Chunk], may_create: bool) -> dict[Chunk, int]:
    """Brings the coats up to date. Returns the number of each chunk's."""
    coats, sections = curve.momentum.look.coats, stored_settings.colored_sections(curve)
    looks = [curve.momentum.look, *(section.look for section in sections)]
    while may_create and len(coats) < len(looks):
        coats.add()
    for coat, look in zip(coats, looks, strict=False):
        if may_create:
            _complete(coat)
        _color(coat, look)
    stretches = [stored_settings.stretch_of(section) for section in sections[: len(coats) - 1]]
    numbers = dict.fromkeys(chunks, 0)
    for number, stretch in enumerate(stretches, 1):
        if on_path := [chunk for chunk in chunks if chunk.path.spline == stretch.spline]:
            centre = on_path[0].path.centre
            start, stop = section_rows(centre, stretch)
            for chunk in on_path:
                if ((chunk.start + chunk.stop) // 2 - start) % centre.spans < stop - start:
                    numbers[chunk] = number
    return numbers


def put_on(curve: bpy.types.Object, mesh: bpy.types.Mesh, number: int) -> None:
    """Only slots that hold one of the track's own materials change; the user's stay."""
    coats = curve.momentum.look.coats
    if not coats:
        return
    wanted = materials_of(coats[number])
    for slot, (worn, material) in enumerate(zip(mesh.materials, wanted, strict=False)):
        if worn != material and (not worn or any(worn in materials_of(coat) for coat in coats)):
            mesh.materials[slot] = material


def unshare(curve: bpy.types.Object) -> None:
    """A copied track starts with its original's materials."""
    others = {
        material
        for obj in bpy.data.objects
        if obj != curve and obj.type == "CURVE" and obj.is_property_set("momentum")
        for coat in obj.momentum.look.coats
        for material in materials_of(coat)
    }
    for coat in curve.momentum.look.coats:
        for slot, material in zip(SLOTS, materials_of(coat), strict=True):
            if material and material in others:
                setattr(coat, slot, material.copy())


def _complete(coat: bpy.types.PropertyGroup) -> None:
    for slot in SLOTS:
        if getattr(coat, slot) is None:
            setattr(coat, slot, materials.new_material(slot.upper()))


def _color(coat: bpy.types.PropertyGroup, look: bpy.types.PropertyGroup) -> None:
    """Only when the look has changed, so that edits in the Shader Editor last until then."""
    for material, color in zip(materials_of(coat), look.colors(), strict=True):
        wanted = " ".join(f"{value:.5g}" for value in (*color, look.glow))
        if material and material.is_editable and material.get(APPLIED) != wanted:
            materials.set_color(material, color, look.glow)
            material[APPLIED] = wanted
