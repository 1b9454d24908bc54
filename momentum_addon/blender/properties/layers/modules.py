"""A module's settings."""

import bpy
from bpy.props import CollectionProperty, PointerProperty

from ..built import MomentumLink
from ..fields import OVERRIDABLE, EnumItems, choice, count, length, link, switch
from .listed import ListedLayer

SIDES: EnumItems = (
    ("DECK", "Deck", "Lay it across the road, following its width and its profile", 0),
    ("BOTH", "Both Edges", "Stand it on the right edge, and its mirror image on the left", 1),
    ("LEFT", "Left Edge", "Stand its mirror image on the left edge", 2),
    ("RIGHT", "Right Edge", "Stand it on the right edge", 3),
)


class MomentumModule(ListedLayer, bpy.types.PropertyGroup):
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
    seed: count("Seed", "Pick another order of variants", 0, 0, 2**20)
    end_piece: link(
        "End Piece",
        "Cap the module with this object wherever it stops. Its +Y points away from the module",
        bpy.types.Object,
    )
    side: choice("Side", "Choose where on the road the module goes", SIDES)
    is_flipped: switch("Flip", "Mirror the module from left to right on the deck")
    source_width: length(
        "Modeled Width",
        "Set the road width it was modeled for, centered on its origin. Zero fits it edge to edge",
        0,
        0,
        1e4,
    )
    offset: length(
        "Offset", "Move it outward from an edge, or to the right on the deck", 0, -1e3, 1e3
    )
    height: length("Height", "Move it up from the deck", 0, -1e3, 1e3)
    is_alone: switch(
        "Replace Others",
        "Hide the track-wide modules on this side within the section. "
        "A deck module always replaces another",
    )
    is_solid: switch("Solid", "Let cars hit it, and export a collision mesh for it")

    objects: CollectionProperty(type=MomentumLink, override=OVERRIDABLE)
    kit: PointerProperty(type=bpy.types.Object)
