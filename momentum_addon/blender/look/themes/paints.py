"""The themes' materials. A file has one material for each paint that each theme uses."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

import bpy
import numpy as np

from ....common.arrays import Floats
from .. import graph
from ..images import packed_image
from ..materials import plain_material
from ..palettes import WHITE, Color
from . import textures
from .air import Air
from .scenery_shaders import matte, neon, tiled, water, wire

PAINT = "momentum_paint"  # on a paint's material and image: the names of the theme and the paint


class SceneryPaint(NamedTuple):
    shader: graph.Shader
    color: Color = WHITE
    strength: float = 1.0
    tile: Callable[[], Floats] | None = None
    tile_size: float = 1.0  # m
    inputs: Mapping[str, float | Color] = {}


def _facade(lights: tuple[Color, Color], lit: float, pane: tuple[int, int]) -> SceneryPaint:
    tile = partial(textures.windows, lights, lit, pane)
    return SceneryPaint(
        tiled, WHITE, 1.0, tile, 3.2 * textures.WINDOWS, {"Shade": (0.75, 0.8, 0.9)}
    )


def _wireframe(
    shader: graph.Shader, color: Color, strength: float, **inputs: float
) -> SceneryPaint:
    named = {name.replace("_", " ").title(): value for name, value in inputs.items()}
    return SceneryPaint(
        shader, color, strength, partial(textures.grid, color), inputs["cell"], named
    )


_WARM, _COOL, _TEAL = (1.0, 0.5, 0.15), (0.35, 0.7, 1.0), (0.0, 0.75, 0.7)
_CELLS = partial(textures.grid, (0.12, 0.2, 0.4), (0.008, 0.03, 0.2), 0.1)
PAINTS = {
    "SOOT": SceneryPaint(matte, (0.008, 0.009, 0.02)),
    "STEEL": SceneryPaint(matte, (0.04, 0.055, 0.1)),
    "STUCCO": SceneryPaint(matte, (0.6, 0.26, 0.3)),
    "BARK": SceneryPaint(matte, (0.035, 0.012, 0.05)),
    "LEAF": SceneryPaint(matte, (0.004, 0.07, 0.06)),
    "CERAMIC": SceneryPaint(matte, (0.72, 0.74, 0.78)),
    "ALLOY": SceneryPaint(matte, (0.1, 0.12, 0.17)),
    "ORANGE": SceneryPaint(matte, (0.9, 0.2, 0.02)),
    "ROCK": SceneryPaint(matte, (0.17, 0.11, 0.09)),
    "DUST": SceneryPaint(neon, (0.42, 0.27, 0.16)),
    "ICE": SceneryPaint(neon, (0.5, 0.78, 1.0), 1.2),
    "CYAN": SceneryPaint(neon, (0.0, 0.5, 1.0), 1.2),
    "MINT": SceneryPaint(neon, (0.02, 1.0, 0.55), 1.1),
    "AMBER": SceneryPaint(neon, (1.0, 0.3, 0.025), 1.5),
    "RED": SceneryPaint(neon, (1.0, 0.03, 0.025), 1.5),
    "PINK": SceneryPaint(neon, (1.0, 0.05, 0.4), 1.6),
    "HOMES": _facade((_WARM, _COOL), 0.3, (6, 6)),
    "OFFICES": _facade((_COOL, WHITE), 0.26, (12, 4)),
    "SHAFTS": _facade((_TEAL, _WARM), 0.28, (4, 12)),
    "CABINS": _facade((_WARM, WHITE), 1.0, (8, 6)),
    "STREETS": SceneryPaint(
        tiled,
        tile=textures.streets,
        tile_size=360,
        inputs={"Shade": WHITE, "Mist": (0.006, 0.003, 0.002)},
    ),
    "PLATING": SceneryPaint(tiled, tile=textures.plating, tile_size=48),
    "SOLAR": SceneryPaint(tiled, tile=_CELLS, tile_size=3, inputs={"Shade": (0.4, 0.5, 0.7)}),
    "PLANET": SceneryPaint(
        tiled, tile=textures.cloud_belts, inputs={"Shade": (0.004, 0.008, 0.02)}
    ),
    "LAND": _wireframe(wire, _TEAL, 1.0, cell=16.0, summit_height=110.0),
    "PEAKS": _wireframe(wire, (0.1, 0.5, 1.0), 1.3, cell=45.0, summit_height=220.0),
    "SEA": _wireframe(water, (0.0, 0.3, 1.0), 1.1, cell=48.0),
}
BEYOND_HAZE = {"PLANET", "DUST"}


def paint_material(theme: str, air: Air, name: str) -> bpy.types.Material:
    """Finds or makes the material of one paint in one theme."""
    tag, paint = f"{theme} {name}".title(), PAINTS[name]
    if found := graph.find_own(bpy.data.materials, PAINT, tag):
        return found
    material = plain_material(tag, paint.shader)
    material[PAINT], material.diffuse_color = tag, (*paint.color, 1.0)
    values = {field.replace("_", " ").title(): value for field, value in air._asdict().items()}
    values |= {"Color": paint.color, "Strength": paint.strength, **paint.inputs}
    values |= {"Haze Distance": 1e9} if name in BEYOND_HAZE else {}
    inputs = graph.inputs_of(material)
    for label in inputs.keys() & values.keys():
        value = values[label]
        inputs[label].default_value = (*value, 1.0) if isinstance(value, tuple) else value
    if paint.tile:
        tree, pixels = material.node_tree, paint.tile()
        tree.nodes.active = texture = tree.nodes.new("ShaderNodeTexImage")
        texture.image, texture.location = packed_image(tag, pixels), (-620, 0)
        texture.image[PAINT] = tag
        material.diffuse_color = (*np.mean(pixels, axis=(0, 1)), 1.0)
        if "Tile" in inputs:
            tree.links.new(texture.outputs["Color"], inputs["Tile"])
    return material
