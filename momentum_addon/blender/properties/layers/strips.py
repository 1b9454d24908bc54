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
    left: number("Side Left", f"Place the strip's left side{_SIDES}", -1, -1, 1, step=5)
    right: number("Right", f"Place the strip's right side{_SIDES}", 1, -1, 1, step=5)
    look: choice("Look", "Choose how the strip looks. This does not affect driving", LOOKS)
    material: link("Material", "Draw the strip with this material", bpy.types.Material)
    grip: number("Grip", "Multiply how hard a vehicle can turn and brake", 1, 0.05, 3, step=5)
    drag: number(
        "Drag", "Slow a vehicle by this share of its speed a second", 0, 0, 5, soft_max=1, step=5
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
