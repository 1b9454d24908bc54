"""Gives a track's chunks the materials of its look, and of its sections' looks.

A *material set* is one material for each slot. The track has the first, and each section with
colors of its own has the next. A change of color only sets values, so it is safe in Edit Mode.
A material in a field of the track or of a section takes the place of the set's.
"""

from collections.abc import Sequence
from typing import NamedTuple

import bpy

from ...track.profile.outline import Surface
from ...track.ribbon.chunks import Chunk
from ...track.ribbon.settings import Section
from ...track.ribbon.zones import section_rows
from ..look import materials
from . import marker_lists, stored_settings
from .locations import CurveEdit

SLOTS = tuple(surface.name.lower() for surface in Surface)
APPLIED = "momentum_look"  # on a material: the color and glow that it was last given
GIVEN = "momentum_given"  # on a mesh: the materials that fields put in its slots, and not a hand
TRACK = -1  # in place of a section's index


class Outfit(NamedTuple):
    """What a chunk wears."""

    number: int = 0  # of its material set
    # For each slot, the section whose field fills it, and the name of that material.
    fields: tuple[tuple[int, str] | None, ...] = (None,) * len(SLOTS)

    def __repr__(self) -> str:
        """The text that stands for this outfit in saved keys."""
        names = [field and field[1] for field in self.fields]
        return f"{self.number}{names if any(names) else ''}"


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
    """Colors each material whose look has changed. Edits in the Shader Editor last until then."""
    for material_set, look in zip(curve.momentum.look.coats, _looks(curve), strict=False):
        for material, rgb in zip(materials_of(material_set), look.colors(), strict=True):
            wanted = " ".join(f"{value:.5g}" for value in (*rgb, look.glow))
            if material and material.is_editable and material.get(APPLIED) != wanted:
                materials.set_color(material, rgb, look.glow)
                material[APPLIED] = wanted
            elif material and material.is_editable:
                materials.renew_solid_color(material, rgb)


def outfits_of(curve: bpy.types.Object, chunks: Sequence[Chunk], edit: CurveEdit) -> list[Outfit]:
    """What each chunk is to wear, of the material sets that exist. Later sections win."""
    stored = curve.momentum
    outfits = [_with_fields(Outfit(), stored, TRACK)] * len(chunks)
    numbers = iter(range(1, len(stored.look.coats)))
    for owner, section in enumerate(stored.sections):
        is_colored = section.look.use_colors
        has_look = is_colored or any(stored_settings.materials_in(section))
        if has_look and stored_settings.has_road(section, edit):
            number = next(numbers, 0) if is_colored else 0
            inside = _chunks_in(stored_settings.stretch_of(section, edit), chunks)
            changed = {
                old: _with_fields(old._replace(number=number or old.number), section, owner)
                for old in {outfits[index] for index in inside}
            }
            for index in inside:
                outfits[index] = changed[outfits[index]]
    return outfits


def _with_fields(outfit: Outfit, style: bpy.types.PropertyGroup, owner: int) -> Outfit:
    fields = list(outfit.fields)
    for slot, material in enumerate(stored_settings.materials_in(style)):
        if material:
            is_foreign = material.library != style.id_data.library
            fields[slot] = owner, material.name + " (linked)" * is_foreign
    return outfit._replace(fields=tuple(fields))


def _chunks_in(stretch: Section, chunks: Sequence[Chunk]) -> list[int]:
    on_path = {k: chunk for k, chunk in enumerate(chunks) if chunk.path.spline == stretch.spline}
    if not on_path:
        return []
    center = next(iter(on_path.values())).path.center
    start, stop = section_rows(center, stretch)
    middles = {index: (chunk.start + chunk.stop) // 2 for index, chunk in on_path.items()}
    return [index for index, row in middles.items() if (row - start) % center.spans < stop - start]


def by_slot(curve: bpy.types.Object) -> list[set[bpy.types.Material | None]]:
    """For each slot, what any of the track's sets puts there. An empty slot is theirs to fill."""
    sets = map(materials_of, curve.momentum.look.coats)
    return [set(own) for own in zip([None] * len(SLOTS), *sets, strict=True)]


def with_given(
    own: list[set[bpy.types.Material | None]], mesh: bpy.types.Mesh | None
) -> list[set[bpy.types.Material | None]]:
    """Adds to what `by_slot` returns the materials that fields have put on a mesh."""
    given = mesh and mesh.get(GIVEN)
    if not given:
        return own
    return [materials | {given.get(slot)} for slot, materials in zip(SLOTS, own, strict=True)]


def put_on(curve: bpy.types.Object, mesh: bpy.types.Mesh, outfit: Outfit) -> None:
    """Puts an outfit's materials on a mesh. A slot that the user has filled by hand is left
    alone."""
    stored = curve.momentum
    if not stored.look.coats:
        return
    wanted, given = materials_of(stored.look.coats[outfit.number]), {}
    for slot, (held, field) in enumerate(zip(mesh.materials, outfit.fields, strict=False)):
        if field:
            style = stored if field[0] == TRACK else stored.sections[field[0]]
            wanted[slot] = stored_settings.materials_in(style)[slot]
        elif held == wanted[slot]:
            continue
        if held in with_given(by_slot(curve), mesh)[slot]:
            if held != wanted[slot]:
                mesh.materials[slot] = wanted[slot]
            if field:
                given[SLOTS[slot]] = wanted[slot]
    if given:
        mesh[GIVEN] = given
    elif GIVEN in mesh:
        del mesh[GIVEN]


def unshare(curve: bpy.types.Object, objects: list[bpy.types.Object]) -> None:
    """Gives a track, and these objects of it, a copy of each material that another track has."""
    others = {
        material
        for obj in marker_lists.objects_with_settings()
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
