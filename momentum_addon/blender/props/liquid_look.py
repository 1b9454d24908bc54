"""How a pool's waves and spray are shaded, in a drive and in a bake.

Solid shading has no lights in a drive and runs no shader, but it does show an image. So nodes turn
the surface's slope and height into a tone, which they store as a UV: an image maps that to a color
there, and a shader does so everywhere else.
"""

from collections.abc import Callable
from math import pi
from typing import Any

import bpy
import numpy as np

from ...common.arrays import Floats
from ..base.modifier_nodes import Nodes
from ..look import graph
from ..look.graph import Graph, Wire
from ..look.images import packed_image
from ..look.materials import plain_material
from ..look.palettes import WHITE, Color

TAG = "momentum_liquid"  # on a material: the color that it was made for
UV_MAP = "UVMap"
TROUGH, LEVEL, FOAM = 0.04, 0.45, 0.85  # tones
DARKEST = 0.12  # of the color, in a trough
# Bright lines run along a wave at this many tones in all, and stand for its fine ripples.
RIPPLES, RIPPLE_SHARPNESS, RIPPLE_GLINT = 9.0, 8.0, 0.22
FOAM_COLOR = (0.6, 0.95, 1.0)
OPACITY = 0.72
SLOPE_TONE, HEIGHT_TONE = (7.0, -9.0, 0.0), 7.0  # for each unit of the normal, and each meter


def _shade_and_foam(
    tone: Any, fade: Callable[[Any, float, float], Any], sine: Callable[[Any], Any]
) -> tuple[Any, Any, Any]:
    """Returns a tone's shares of the pool's color, of foam and of a ripple's glint.

    `tone` is a shader's `Wire` or an array, and the two functions are those for its type.
    """
    lit = fade(tone, TROUGH, LEVEL)
    ripples = abs(sine((tone - LEVEL) * (RIPPLES * pi))) ** RIPPLE_SHARPNESS
    return lit**2.0 + DARKEST, fade(tone, LEVEL, FOAM) ** 2.0, ripples * lit * RIPPLE_GLINT


def liquid(g: Graph) -> None:
    """Shades a liquid that glows, from dark in its troughs to foam on its crests."""
    color, strength = g.input("Color", WHITE), g.input("Strength", 0.55)
    tone = g.source("TexCoord", "UV").xyz()[0]
    shade, foam, glint = _shade_and_foam(tone, Wire.fade, Wire.sine)
    light = g.light((color, shade), (FOAM_COLOR, (foam + glint) * 2.0))
    facing = g.source("LayerWeight", "Facing")
    mirror = g.node("BsdfAnisotropic", facing**5.0 * 0.5 + 0.03, g.input("Roughness", 0.05))[0]
    cover = (facing**3.0 + foam).fade(0.0, 1.0, g.input("Opacity", OPACITY), 1.0)
    surface = g.add(mirror, g.emission(light, strength))
    g.output("Shader", g.node("MixShader", cover, g.node("BsdfTransparent")[0], surface)[0])


def liquid_material(color: Color) -> bpy.types.Material:
    """Finds or makes the material for a surface of this color."""
    key = " ".join(f"{part:.3f}" for part in color)
    if material := graph.find_own(bpy.data.materials, TAG, key):
        return material
    material = plain_material("Momentum Liquid", liquid)
    material[TAG], material.diffuse_color = key, (*color, OPACITY)
    material.surface_render_method, material.use_transparency_overlap = "BLENDED", False
    graph.inputs_of(material)["Color"].default_value = (*color, 1.0)
    nodes = material.node_tree.nodes
    nodes.active = texture = nodes.new("ShaderNodeTexImage")
    texture.image = packed_image("Momentum Liquid", _tone_colors(color)[None])
    texture.label, texture.location = "Solid Shading", (-620, 0)
    return material


def _tone_colors(color: Color) -> Floats:
    """Returns the color of each tone for Solid shading, which has no glow."""
    tones = np.linspace(0.0, 1.0, 256)[:, None]
    shade, foam, glint = _shade_and_foam(
        tones, lambda tone, start, stop: np.interp(tone, (start, stop), (0.0, 1.0)), np.sin
    )
    return 0.7 * shade * color + (foam + glint) * FOAM_COLOR


def wave_tones(nodes: Nodes) -> None:
    """Stores the tone of the surface. The sides, which are upright, keep their own."""
    normal = nodes.add("FieldOnDomain", nodes.add("InputNormal")[0], data_type="FLOAT_VECTOR")[0]
    is_top = nodes.math("GREATER_THAN", nodes.dot(normal, (0, 0, 1)), 0.01)
    height = nodes.dot(nodes.add("InputPosition")[0], (0, 0, 1))
    level = nodes.add("AttributeStatistic", nodes.geometry, is_top, height)["Median"]
    above = nodes.math("SUBTRACT", height, level)
    swing = nodes.math("MULTIPLY_ADD", above, HEIGHT_TONE, nodes.dot(normal, SLOPE_TONE))
    # It levels off slowly, so that both a ripple and a splash show their shape.
    eased = nodes.math("DIVIDE", swing, nodes.math("ADD", nodes.math("ABSOLUTE", swing), 0.7))
    tone = nodes.math("MULTIPLY_ADD", eased, LEVEL - TROUGH + 0.03, LEVEL)
    inputs = nodes.geometry, is_top, UV_MAP, nodes.add("ShaderNodeCombineXYZ", tone, 0.5)[0]
    stored = nodes.add("StoreNamedAttribute", *inputs, data_type="FLOAT2", domain="CORNER")
    nodes.geometry = stored[0]
