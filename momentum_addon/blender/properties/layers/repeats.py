"""The settings of a repeat, and of supports."""

from math import pi

import bpy
from bpy.props import PointerProperty, StringProperty

from ....track.layers.world.repeats import Repeat
from ....track.layers.world.supports import Supports
from ..fields import OVERRIDABLE, EnumItems, choice, count, length, link, number, switch
from .listed import ListedLayer, source_of

SOURCES: EnumItems = (
    ("OBJECT", "Object", "One object", 0),
    ("COLLECTION", "Collection", "A collection", 1),
)
FAR = 1e4  # m


def _name_for_source(item: bpy.types.PropertyGroup, context: bpy.types.Context) -> None:
    """Names an item after its source, unless the user has typed a name."""
    if (source := source_of(item)) and item.name in ("", item.kind, item.given_name):
        old, item.given_name = item.name, f"{source.name} {item.kind}"
        item.name = item.given_name
        if old and item.carrier and item.carrier.name.startswith(old):
            item.carrier.name = item.name
    item.id_data.update_tag()


class CarriedLayer(ListedLayer):
    """The settings of a layer whose copies are all shown by one object, the carrier."""

    source: choice("Source", "Choose what to copy", SOURCES, update=_name_for_source)
    object: link(
        "Object",
        "Copy this object; its Y axis points along the track",
        bpy.types.Object,
        update=_name_for_source,
    )
    collection: link(
        "Collection", "Copy this collection", bpy.types.Collection, update=_name_for_source
    )
    use_children: switch("With Children", "Copy each object together with its children")
    size: number("Size", "Scale every copy", 1, 0.001, 1000, soft_min=0.1, soft_max=10)
    given_name: StringProperty()
    carrier: PointerProperty(type=bpy.types.Object, override=OVERRIDABLE)


def _angle(name: str, description: str, default: float, most: float) -> object:
    return number(name, description, default, 0, most, subtype="ANGLE", step=100)


def _spacing(default: float, least: float) -> object:
    words = "Set the distance between copies"
    return length("Spacing", words, default, least, 100_000, soft_min=2, step=100)


class MomentumRepeat(CarriedLayer, bpy.types.PropertyGroup):
    kind = "Repeat"

    use_variants: switch(
        "Pick One", "Make each copy one object or child of the collection, chosen at random"
    )
    spacing: _spacing(25, 0.05)
    side: choice(
        "Side",
        "Choose where the copies stand",
        (
            ("BOTH", "Both Edges", "", 0),
            ("LEFT", "Left Edge", "", 1),
            ("RIGHT", "Right Edge", "", 2),
            ("CENTER", "Center", "", 3),
            ("ANCHORS", "At Anchors", "One at each of the hook's anchors", 4),
        ),
    )
    offset: length(
        "Offset", "Move the copies outward from an edge, or right of center", 1.5, -FAR, FAR
    )
    height: length("Height", "Move the copies up from the deck, or from the ground", 0, -FAR, FAR)
    band: length(
        "Scatter",
        "Scatter upright copies over a band this wide, beyond the offset. Zero keeps them in line",
        0,
        0,
        FAR,
        step=100,
    )
    source_width: length(
        "Modeled Width",
        "Set the road width it was modeled for, to stretch it to others. Zero never stretches it",
        0,
        0,
        FAR,
    )
    is_upright: switch("Keep Upright", "Point the copies at the sky, however the road banks")
    is_on_ground: switch(
        "On the Ground", "Stand them upright on the terrain, the Scenery collection or the floor"
    )
    is_mirrored: switch(
        "Mirror on Left", "Mirror the copies on the left instead of turning them around"
    )

    seed: count("Seed", "Pick another random arrangement", 0, 0, 2**20)
    chance: number("Chance", "Keep this share of the copies", 1, 0, 1, subtype="FACTOR")
    random_turn: _angle("Turn", "Turn each copy by up to this much, either way", 0, pi)
    random_lean: _angle("Lean", "Tip each copy over by up to this much", 0, pi)
    random_size: number(
        "Size", "Scale each copy up or down by up to this share", 0, 0, 0.95, subtype="FACTOR"
    )
    random_offset: length("Offset", "Move each copy outward by up to this much more", 0, 0, FAR)
    random_height: length("Height", "Move each copy up or down by up to this much", 0, 0, FAR)

    keeps_clear: switch(
        "Keep Clear", "Leave out copies that would block a road, a jump or the hook's sight"
    )
    skips_modules: switch(
        "Skip Modules", "Leave out the sections that have a module of their own, such as a tunnel"
    )
    where: choice(
        "Where",
        "Choose which parts of the road get copies",
        (
            ("ANYWHERE", "Anywhere", "In bends and on straights", 0),
            (
                "OUTSIDE",
                "Outside of Bends",
                "Only on the outer side of bends. Copies in the center go in every bend",
                1,
            ),
            ("STRAIGHTS", "Straights", "Only where the road is not a bend", 2),
        ),
    )
    bend_radius: length(
        "Bend Radius",
        "Count a road as a bend where its radius is less than this",
        Repeat.bend_radius,
        1,
        100_000,
        step=1000,
    )
    above: choice(
        "Only Above",
        "Leave out the copies that are too low",
        (
            ("NONE", "Any Height", "", 0),
            ("ROAD", "Road over Ground", "Where the road is at least Height above the ground", 1),
            ("GROUND", "Ground Level", "Where the ground's altitude is at least Height", 2),
        ),
    )
    least_height: length("Height", "Leave out copies below this height", 5, -FAR, FAR, step=100)


class MomentumSupports(CarriedLayer, bpy.types.PropertyGroup):
    kind = "Supports"

    spacing: _spacing(Supports.spacing, 1)
    under: choice(
        "Under",
        "Choose what the supports hold up",
        (
            ("CENTER", "Center", "One under the middle of the road", 0),
            ("EDGES", "Edges", "A pair, near the edges of the road", 1),
            ("ANCHORS", "Anchors", "A mast under each of the hook's anchors", 2),
        ),
    )
    max_slope: _angle(
        "Max Slope",
        "Leave them out where the road climbs or banks more steeply",
        Supports.max_slope,
        0.4 * pi,
    )
