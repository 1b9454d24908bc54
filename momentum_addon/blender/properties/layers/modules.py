"""A module's settings."""

from uuid import uuid4

import bpy
from bpy.props import CollectionProperty, PointerProperty, StringProperty

from ..built import MomentumLink
from ..fields import OVERRIDABLE, EnumItems, choice, count, length, link, switch

SIDES: EnumItems = (
    ("DECK", "Deck", "Lay it across the road, following its width and its profile", 0),
    ("BOTH", "Both Edges", "Stand it on the right edge, and its mirror image on the left", 1),
    ("LEFT", "Left Edge", "Stand its mirror image on the left edge", 2),
    ("RIGHT", "Right Edge", "Stand it on the right edge", 3),
)


def _section_name(module: "MomentumModule") -> str:
    section = module.find_section()
    return section.name if section else ""


def _set_section(module: "MomentumModule", name: str) -> None:
    """It goes by identity, so that the section can be renamed. An unknown name changes nothing."""
    if not name:
        module.section_identity = ""
    elif section := module.id_data.momentum.sections.get(name):
        module.section_identity = section.identity = section.identity or uuid4().hex
    module.id_data.update_tag()


def _section_names(module: "MomentumModule", context: bpy.types.Context, typed: str) -> list[str]:
    return list(module.id_data.momentum.sections.keys())


class MomentumModule(bpy.types.PropertyGroup):
    is_shown: switch("Show", "Build this module, and export it", True)
    source: choice(
        "Source",
        "Choose what to bend along the road",
        (
            ("OBJECT", "Object", "One object, with its children", 0),
            ("COLLECTION", "Collection", "Each object of a collection, as a variant", 1),
        ),
    )
    object: link("Object", "Bend this object: X across, Y along and Z up", bpy.types.Object)
    collection: link("Collection", "Choose each copy from these objects", bpy.types.Collection)
    seed: count("Seed", "Draw another order of variants", 0, 0, 2**20)
    end_piece: link(
        "End Piece",
        "Put this wherever the module stops. Its +Y is the free end",
        bpy.types.Object,
    )
    side: choice("Side", "Choose where it goes", SIDES)
    source_width: length(
        "Modeled Width",
        "Say how wide a road it was modeled for, about its origin. Zero fits it from edge to edge",
        0,
        0,
        1e4,
    )
    offset: length(
        "Offset", "Move it outward from an edge, or to the right on the deck", 0, -1e3, 1e3
    )
    height: length("Height", "Move it up from the deck", 0, -1e3, 1e3)
    section: StringProperty(
        name="Section",
        description="Keep it to this section. With none, it runs along the whole track",
        get=_section_name,
        set=_set_section,
        search=_section_names,
        search_options=set(),
    )
    section_identity: StringProperty()
    is_alone: switch(
        "Replace Others",
        "Leave the whole track's modules on this side out of the section. "
        "A deck always replaces a deck",
    )
    is_solid: switch("Solid", "Let cars hit it, and export a collision mesh for it")

    objects: CollectionProperty(type=MomentumLink, override=OVERRIDABLE)
    kit: PointerProperty(type=bpy.types.Object)

    def find_section(self) -> bpy.types.PropertyGroup | None:
        sections = self.id_data.momentum.sections if self.section_identity else ()
        return next((each for each in sections if each.identity == self.section_identity), None)
