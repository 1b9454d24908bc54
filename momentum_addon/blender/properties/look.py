"""Colours and the stage."""

import bpy
from bpy.props import BoolProperty, CollectionProperty, PointerProperty, StringProperty

from ..look.palettes import PALETTES, Palette
from .fields import EnumItems, choice, color, number, switch

PALETTE_ITEMS: EnumItems = (
    ("SUNSET", "Sunset", "Cyan and hot pink on violet", 0),
    ("LASER", "Laser", "Ice and electric blue", 1),
    ("EMBER", "Ember", "Gold and orange on red", 2),
    ("ARCADE", "Arcade", "Lime and phosphor green", 3),
    ("MIAMI", "Miami", "Flamingo and turquoise", 4),
    ("CUSTOM", "Custom", "Colors of your own", 5),
)


class MomentumMaterialSet(bpy.types.PropertyGroup):
    """The materials that show one look."""

    deck: PointerProperty(type=bpy.types.Material)
    edge: PointerProperty(type=bpy.types.Material)
    wall: PointerProperty(type=bpy.types.Material)
    rail: PointerProperty(type=bpy.types.Material)


class MomentumLook(bpy.types.PropertyGroup):
    """`look`, on a track and on each section."""

    use_colors: switch("Own Colors", "Give this section its own palette")
    palette: choice("Palette", "Choose the road's colors", PALETTE_ITEMS)
    deck: color("Grid", "Color the lines on the deck", PALETTES["SUNSET"].deck)
    edge: color("Edges", "Color the strips along the deck", PALETTES["SUNSET"].edge)
    wall: color("Walls", "Color the walls and the underside", PALETTES["SUNSET"].wall)
    rail: color("Rails", "Color the tops of walls and the bars of cages", PALETTES["SUNSET"].rail)
    glow: number("Glow", "Brighten or dim all the road's lights", 1, 0, 100, soft_max=3)
    coats: CollectionProperty(type=MomentumMaterialSet)  # on the track only

    def colors(self) -> Palette:
        custom = (tuple(getattr(self, name)) for name in Palette._fields)
        return PALETTES.get(self.palette) or Palette(*custom)


class MomentumStage(bpy.types.PropertyGroup):
    """`Scene.momentum.stage`."""

    is_on: BoolProperty()
    sky: PointerProperty(type=bpy.types.World)
    floor: PointerProperty(type=bpy.types.Object)

    # What the scene had before.
    world: PointerProperty(type=bpy.types.World)
    view_transform: StringProperty()
    look: StringProperty()
    raytracing: BoolProperty()
    compositing: BoolProperty()
