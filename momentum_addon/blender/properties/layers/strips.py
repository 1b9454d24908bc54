"""A track's strips."""

import bpy
from bpy.props import PointerProperty

from ..built import MomentumLayer
from ..fields import OVERRIDABLE, EnumItems, choice, link, number
from ..track_items import MomentumLocation

KINDS: EnumItems = (
    ("ICE", "Ice", "Little grip, for turning or braking", 0),
    ("DIRT", "Dirt", "Drags a vehicle down to a lower speed", 1),
    ("SPEED", "Speed", "Boosts a vehicle for as long as it stays on", 2),
)
LOOKS: EnumItems = (
    ("ICE", "Ice", "A blue, cracked sheet", 0),
    ("DIRT", "Dirt", "Brown, rutted soil", 1),
    ("SPEED", "Speed", "Green arrows", 2),
    ("CUSTOM", "Material", "A material of your own", 3),
)
_SIDES = ", from -1 at the road's left edge to 1 at its right"


class MomentumStrip(bpy.types.PropertyGroup):
    start: PointerProperty(type=MomentumLocation)
    end: PointerProperty(type=MomentumLocation)
    left: number("Side Left", f"Set where the strip begins{_SIDES}", -1, -1, 1, step=5)
    right: number("Right", f"Set where the strip ends{_SIDES}", 1, -1, 1, step=5)
    look: choice("Look", "Choose how the strip is drawn, which does not change its feel", LOOKS)
    material: link("Material", "Draw the strip with this material", bpy.types.Material)
    grip: number("Grip", "Multiply how hard a vehicle can turn and brake", 1, 0.05, 3, step=5)
    drag: number(
        "Drag", "Take this share of a vehicle's speed each second", 0, 0, 5, soft_max=1, step=5
    )
    boost: number(
        "Boost",
        "Add this acceleration at full throttle, past top speed too",
        0,
        0,
        200,
        soft_max=40,
        step=100,
        unit="ACCELERATION",
    )
    worn: PointerProperty(type=bpy.types.Material)  # what its objects were last given
    layer: PointerProperty(type=MomentumLayer, override=OVERRIDABLE)
