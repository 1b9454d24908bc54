"""The neon materials. They use only nodes that glTF can carry."""

import bpy
import numpy as np

from ..track.outline import Surface
from . import compat

ROLE = "momentum_role"  # marks a material as ours, whatever it has been renamed to

Color = tuple[float, float, float]

DARK: Color = (0.012, 0.008, 0.03)
GLOWS: dict[str, tuple[Color, float]] = {
    "DECK": ((0.25, 0.08, 0.9), 1.5),
    "EDGE": ((0.0, 0.75, 1.0), 4.0),
    "WALL": ((0.05, 0.01, 0.12), 0.6),
    "RAIL": ((1.0, 0.03, 0.45), 4.0),
    "START": ((1.0, 0.9, 0.9), 3.0),
    "CHECKPOINT": ((0.1, 1.0, 0.4), 3.0),
    "PAD": ((1.0, 0.6, 0.05), 4.0),
}


def road_materials() -> list[bpy.types.Material]:
    """One for each slot of a chunk."""
    return [thing_material(surface.name) for surface in Surface]


def thing_material(role: str) -> bpy.types.Material:
    """Shared by the tracks of a file."""
    ours = (m for m in bpy.data.materials if m.get(ROLE) == role and not m.library)
    return next(ours, None) or _new_material(role)


def _new_material(role: str) -> bpy.types.Material:
    material = bpy.data.materials.new(f"Momentum {role.title()}")
    material[ROLE] = role
    material.use_backface_culling = True
    color, strength = GLOWS[role]
    material.diffuse_color = (*color, 1.0)
    tree = compat.node_tree(material)
    shader = next(node for node in tree.nodes if node.type == "BSDF_PRINCIPLED")
    shader.inputs["Base Color"].default_value = (*DARK, 1.0)
    shader.inputs["Roughness"].default_value = 0.3
    shader.inputs["Emission Color"].default_value = (*color, 1.0)
    shader.inputs["Emission Strength"].default_value = strength
    if role == "DECK":
        material.diffuse_color = (0.03, 0.02, 0.08, 1.0)
        texture = tree.nodes.new("ShaderNodeTexImage")
        texture.image = _grid_image()
        texture.location = (-320, 0)
        tree.links.new(texture.outputs["Color"], shader.inputs["Emission Color"])
    return material


def _grid_image(size: int = 128) -> bpy.types.Image:
    near_border = np.abs(np.arange(size) - (size - 1) / 2) > size / 2 - 2
    lines = (near_border[:, None] | near_border)[..., None]
    pixels = np.where(lines, (0.5, 0.3, 1.0, 1.0), (0.06, 0.04, 0.13, 1.0))
    image = bpy.data.images.new("Momentum Grid", size, size)
    image.pixels.foreach_set(pixels.astype(np.float32).ravel())
    image.pack()
    return image


def export_colors(obj: bpy.types.Object) -> dict[str, tuple[Color, float]]:
    """The linear emission colour and strength of each role that the object wears."""
    roles = (slot.material.get(ROLE) for slot in obj.material_slots if slot.material)
    return {role: GLOWS[role] for role in roles if role}
