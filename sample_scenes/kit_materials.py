"""The materials of the mountain pass: packed pictures through a Principled BSDF, which export."""

from pathlib import Path
from tempfile import TemporaryDirectory

import bpy
import numpy as np

from . import kit_textures as textures
from .kit_textures import Pixels

QUALITY = 85  # of the JPEG files; as PNG, the grain would double the size of the sample


def make_all() -> None:
    for name, pixels, roughness in (
        ("Asphalt", textures.asphalt(), 0.85),
        ("Asphalt Patched", textures.asphalt("patched"), 0.85),
        ("Asphalt Cracked", textures.asphalt("cracked"), 0.85),
        ("Concrete", textures.concrete(), 0.9),
        ("Masonry", textures.masonry(), 0.9),
        ("Steel", textures.steel((0.68, 0.7, 0.72)), 0.4),
        ("Red Steel", textures.steel(textures.RED), 0.5),
        ("Curb", textures.curb(), 0.6),
        ("Hazard", textures.hazard(), 0.6),
        ("Checkers", textures.checkers(), 0.7),
    ):
        _feed(shader(name, roughness), "Base Color", name, pixels)
    lining = shader("Lining", 0.6)
    _feed(lining, "Base Color", "Lining", textures.lining())
    _feed(lining, "Emission Color", "Lamplight", textures.lamplight())
    lining.inputs["Emission Strength"].default_value = 1.6
    lamp = shader("Lamp", 0.4, (1.0, 0.8, 0.5))
    lamp.inputs["Emission Color"].default_value = (1.0, 0.8, 0.5, 1.0)
    lamp.inputs["Emission Strength"].default_value = 30.0


def shader(name: str, roughness: float, color: tuple[float, ...] = (1, 1, 1)) -> bpy.types.Node:
    """Makes a material, and returns its Principled BSDF."""
    material = bpy.data.materials.new(name)
    material.use_nodes, material.diffuse_color = True, (*color, 1)
    node = material.node_tree.nodes["Principled BSDF"]
    node.inputs["Base Color"].default_value = (*color, 1)
    node.inputs["Roughness"].default_value = roughness
    node.inputs["Specular IOR Level"].default_value = 0.25
    return node


def _feed(node: bpy.types.Node, socket: str, name: str, pixels: Pixels) -> None:
    tree = node.id_data
    texture = tree.nodes.new("ShaderNodeTexImage")
    texture.image, texture.location = _packed(name, pixels), (-320, 900 - 200 * len(tree.nodes))
    tree.links.new(texture.outputs["Color"], node.inputs[socket])
    if socket == "Base Color":  # for Solid shading
        bpy.data.materials[name].diffuse_color = (*pixels.mean(axis=(0, 1)) ** 2.2, 1)
        tree.nodes.active = texture


def _packed(name: str, pixels: Pixels) -> bpy.types.Image:
    height, width, _ = pixels.shape
    draft = bpy.data.images.new("Draft", width, height)
    draft.pixels = np.dstack([pixels.clip(0, 1), np.ones((height, width))]).ravel()
    draft.file_format = "JPEG"
    with TemporaryDirectory() as folder:
        draft.save(filepath=str(path := Path(folder, "draft.jpg")), quality=QUALITY)
        data = path.read_bytes()
    bpy.data.images.remove(draft)
    image = bpy.data.images.new(name, width, height)
    image.filepath_raw = f"//textures/{name.lower().replace(' ', '_')}.jpg"
    image.pack(data=data, data_len=len(data))
    image.source = "FILE"
    return image
