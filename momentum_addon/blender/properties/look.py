"""Colors, materials and the stage."""

import bpy
from bpy.props import BoolProperty, CollectionProperty, PointerProperty, StringProperty

from ...track.ribbon.settings import TILE
from ..look.palettes import PALETTES, Palette
from .fields import EnumItems, choice, color, length, link, number, switch

PALETTE_ITEMS: EnumItems = (
    ("SUNSET", "Sunset", "Cyan and hot pink on violet", 0),
    ("LASER", "Laser", "Ice and electric blue", 1),
    ("EMBER", "Ember", "Gold and orange on red", 2),
    ("ARCADE", "Arcade", "Lime and phosphor green", 3),
    ("MIAMI", "Miami", "Flamingo and turquoise", 4),
    ("CUSTOM", "Custom", "Colors of your own", 5),
)
MAPPINGS: EnumItems = (
    ("TILE", "Tile", "Repeat the texture across the road, in squares of the tile length", 0),
    ("FIT", "Fit", "Run U from 0 to 1 across each surface, whatever its width", 1),
)


class MomentumMaterialSet(bpy.types.PropertyGroup):
    """The materials that show one look."""

    deck: PointerProperty(type=bpy.types.Material)
    edge: PointerProperty(type=bpy.types.Material)
    wall: PointerProperty(type=bpy.types.Material)
    rail: PointerProperty(type=bpy.types.Material)


class MomentumMaterialFields(bpy.types.PropertyGroup):
    """The user's materials. An empty field leaves what is there: the track's, or the neon."""

    deck: link("Deck", "Use this material on the deck", bpy.types.Material)
    edge: link("Edges", "Use this material on the bands along the deck's edges", bpy.types.Material)
    wall: link("Walls", "Use this material on the walls and the underside", bpy.types.Material)
    rail: link(
        "Rails", "Use this material on the tops of walls and the bars of cages", bpy.types.Material
    )


class MomentumLook(bpy.types.PropertyGroup):
    """The colors and materials of a track or a section."""

    use_colors: switch("Own Colors", "Give this section its own palette")
    palette: choice("Palette", "Choose the road's colors", PALETTE_ITEMS)
    deck: color("Grid", "Color the lines on the deck", PALETTES["SUNSET"].deck)
    edge: color("Edges", "Color the bands along the deck's edges", PALETTES["SUNSET"].edge)
    wall: color("Walls", "Color the walls and the underside", PALETTES["SUNSET"].wall)
    rail: color("Rails", "Color the tops of walls and the bars of cages", PALETTES["SUNSET"].rail)
    glow: number("Glow", "Brighten or dim all the road's lights", 1, 0, 100, soft_max=3)
    materials: PointerProperty(type=MomentumMaterialFields)

    # On the track only.
    coats: CollectionProperty(type=MomentumMaterialSet)
    mapping: choice("Across", "Choose how your textures are mapped across the road", MAPPINGS)
    tile_length: length(
        "Tile Length",
        "Set the length of road that a texture of yours covers before it repeats",
        TILE,
        0.1,
        1000,
        soft_min=1,
        soft_max=64,
    )

    def colors(self) -> Palette:
        custom = (tuple(getattr(self, name)) for name in Palette._fields)
        return PALETTES.get(self.palette) or Palette(*custom)


class MomentumStage(bpy.types.PropertyGroup):
    """The Neon Stage, and what the scene had before it: `Scene.momentum.stage`."""

    is_on: BoolProperty()
    sky: PointerProperty(type=bpy.types.World)
    floor: PointerProperty(type=bpy.types.Object)

    # What the scene had before.
    world: PointerProperty(type=bpy.types.World)
    view_transform: StringProperty()
    look: StringProperty()
    raytracing: BoolProperty()
    compositing: BoolProperty()
