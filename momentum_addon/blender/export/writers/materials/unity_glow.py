"""Multiplies a material's emission strength into its emission texture.

Unity's importer takes such a texture as it is, and leaves the strength out.
"""

from collections.abc import Iterable

import bpy
import numpy as np
from bpy_extras.node_shader_utils import PrincipledBSDFWrapper

from ....look.images import pixels_of, to_linear, to_srgb


def bake_strengths(materials: Iterable[bpy.types.Material]) -> None:
    for material in sorted(materials, key=lambda material: material.name_full):
        seen = PrincipledBSDFWrapper(material)  # as the FBX exporter sees it
        texture = seen.emission_color_texture
        image = texture and texture.image
        if not image or texture.node_image.mute or image.source not in ("FILE", "GENERATED"):
            continue
        strength = seen.node_principled_bsdf.inputs["Emission Strength"]
        if strength.is_linked or strength.default_value in (0, 1) or not image.size[0]:
            continue
        baked = _multiplied(image, strength.default_value)
        _swap(texture.node_image, seen.node_principled_bsdf.inputs["Emission Color"], baked)
        strength.default_value = 1
        if not image.users:
            name = image.name.removesuffix(".png")
            bpy.data.images.remove(image)
            baked.name = name


def _multiplied(image: bpy.types.Image, strength: float) -> bpy.types.Image:
    """A new image with the colors multiplied. If any is brighter than white, it is an HDR image."""
    color = pixels_of(image)[:, :3].astype(np.float64)
    is_encoded = not image.is_float and image.colorspace_settings.name == "sRGB"
    color = (to_linear(color) if is_encoded else color) * strength
    is_bright = bool(color.max() > 1)
    pixels = np.ones((len(color), 4), dtype=np.float32)
    pixels[:, :3] = color if is_bright else to_srgb(color)
    # As data, or Blender would save a Radiance file's linear values as sRGB.
    kind = {"float_buffer": is_bright, "is_data": is_bright}
    baked = bpy.data.images.new(f"{image.name} glow", *image.size, **kind)
    baked.pixels.foreach_set(pixels.ravel())
    if is_bright:
        baked.file_format, baked.filepath_raw = "HDR", "//glow.hdr"
    return baked


def _swap(old: bpy.types.Node, socket: bpy.types.NodeSocket, image: bpy.types.Image) -> None:
    """Feeds an input from a new image node. The old node may still give the base color."""
    tree = old.id_data
    new = tree.nodes.new("ShaderNodeTexImage")
    new.image, new.extension, new.projection = image, old.extension, old.projection
    for link in old.inputs["Vector"].links:
        tree.links.new(link.from_socket, new.inputs["Vector"])
    tree.links.new(new.outputs["Color"], socket)
    if not any(output.links for output in old.outputs):
        tree.nodes.remove(old)
