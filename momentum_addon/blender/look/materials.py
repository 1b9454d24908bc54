"""The neon materials. Each is one node group, with a color and a strength."""

from math import dist
from typing import NamedTuple

import bpy
import numpy as np

from . import deck_pattern, graph, shaders, sky
from .images import packed_srgb_image
from .palettes import PALETTES, WHITE, Color

ROLE = "momentum_role"  # marks a material as ours, whatever it has been renamed to
GRID_GROUND, GRID_LINE = np.array([(0.06, 0.045, 0.13), (0.5, 0.42, 0.9)])  # sRGB


class Finish(NamedTuple):
    shader: graph.Shader
    color: Color
    strength: float
    solid: float = 1.0  # the share of the color that Solid shading shows
    opacity: float = 1.0  # in Solid shading; below 1, the shader is see-through too
    pale: float = 0.0  # white that Solid shading adds, to stand out from a dark viewport


_ROAD, _AMBER = PALETTES["SUNSET"], (1.0, 0.4, 0.02)
FINISHES = {
    "DECK": Finish(shaders.deck, _ROAD.deck, 1.5, solid=0.55, pale=0.45),
    "EDGE": Finish(shaders.strip, _ROAD.edge, 2.2),
    "WALL": Finish(shaders.wall, _ROAD.wall, 0.5, solid=0.92, pale=0.08),
    "RAIL": Finish(shaders.strip, _ROAD.rail, 2.6),
    "START": Finish(shaders.shimmer, (0.75, 0.8, 1.0), 1.6),
    "CHECKPOINT": Finish(shaders.shimmer, (0.04, 1.0, 0.35), 2.0),
    "PAD": Finish(shaders.shimmer, _AMBER, 2.5),
    "PLATE": Finish(shaders.chevrons, _AMBER, 0.35, solid=0.35),
    "ANCHOR": Finish(shaders.shimmer, (1.0, 0.65, 0.06), 4.0),
    "FRAME": Finish(shaders.paint, (0.03, 0.022, 0.07), 1.0),
    "PILLAR": Finish(shaders.shimmer, (0.2, 0.3, 1.0), 1.8),
    "FLOOR": Finish(sky.floor, (0.45, 0.03, 1.0), 0.7, opacity=0.0),
    "HULL": Finish(shaders.paint, (0.62, 0.56, 0.8), 0.7, solid=0.8),
    "PAINT": Finish(shaders.paint, WHITE, 0.55, solid=0.45),
    "LIGHT": Finish(shaders.shimmer, WHITE, 2.6),
    "ROPE": Finish(shaders.shimmer, (1.0, 0.6, 0.06), 2.2),
    "FLAME": Finish(shaders.flame, (1.0, 0.2, 0.03), 2.2, opacity=0.6),
    "TRAIL": Finish(shaders.flame, WHITE, 1.2, opacity=0.35),
    "SPARKS": Finish(shaders.sparks, (1.0, 0.45, 0.08), 14.0, opacity=0.9),
    "SIGN": Finish(shaders.shimmer, WHITE, 1.0, solid=0.75),
    "GHOST": Finish(shaders.hologram, (0.3, 0.65, 1.0), 0.4, opacity=0.25),
}
OLD_SOLIDS = {"DECK": 0.12, "WALL": 0.25}  # `solid` in earlier releases, which had no `pale`


def shared_material(role: str) -> bpy.types.Material:
    """Finds or makes the material that everything in a file with this role shares."""
    return graph.find_own(bpy.data.materials, ROLE, role) or new_material(role)


def new_material(role: str, color: Color | None = None) -> bpy.types.Material:
    finish = FINISHES[role]
    material = plain_material(f"Momentum {role.title()}", finish.shader)
    material[ROLE] = role
    material.use_backface_culling = True
    if finish.opacity < 1:
        material.surface_render_method = "BLENDED"
    set_color(material, color or finish.color)
    if role == "DECK":
        nodes = material.node_tree.nodes
        nodes.active = texture = nodes.new("ShaderNodeTexImage")
        texture.image, texture.label, texture.location = _grid_image(), "Solid Shading", (-620, 0)
    return material


def plain_material(name: str, shader: graph.Shader) -> bpy.types.Material:
    material = bpy.data.materials.new(name)
    if hasattr(material, "cycles"):  # as lamps, kilometers of strip would only add noise
        material.cycles.emission_sampling = "NONE"
    graph.shade_with(material, shader)
    return material


def set_color(material: bpy.types.Material, color: Color, glow: float = 1.0) -> None:
    finish, inputs = FINISHES[material[ROLE]], graph.inputs_of(material)
    material.diffuse_color = _solid_color(finish, color)
    for name, value in (("Color", (*color, 1.0)), ("Strength", finish.strength * glow)):
        if name in inputs:
            inputs[name].default_value = value


def renew_solid_color(material: bpy.types.Material, color: Color) -> None:
    """Lightens a material's Solid shading color, if it is still the dark one of an earlier
    release."""
    if share := OLD_SOLIDS.get(role := material.get(ROLE)):
        old = (*(share * part for part in color), 1.0)
        if dist(material.diffuse_color, old) < 1e-5:
            material.diffuse_color = _solid_color(FINISHES[role], color)


def _solid_color(finish: Finish, color: Color) -> tuple[float, ...]:
    return (*(finish.pale + finish.solid * part for part in color), finish.opacity)


def _grid_image() -> bpy.types.Image:
    """Finds or makes the image of one tile of deck that Solid shading shows, since that cannot run
    shaders. All palettes share it."""
    if image := graph.find_own(bpy.data.images, ROLE, "DECK"):
        return image
    grid, marks = (cover[..., None] for cover in deck_pattern.deck_tile())
    mark_color = GRID_LINE + (1 - GRID_LINE) * deck_pattern.MARK_WHITENESS
    pixels = GRID_GROUND + grid * (GRID_LINE - GRID_GROUND)
    pixels += marks * (mark_color - pixels)
    image = packed_srgb_image("Momentum Grid", pixels)
    image[ROLE] = "DECK"
    return image
