"""The materials that go out. Exporters cannot carry procedural nodes, so plain stand-ins take the
place of Momentum's own; the user's go as they are."""

import re
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

import bpy

from .. import compat
from ..materials import ROLE, Color, export_colors
from .files import Names
from .tiles import PATTERNS, tile

BASE_COLOR = (0.012, 0.008, 0.03, 1.0)
# What Godot reads as a hint in a material's name, and what would end a line of an MTL file.
_UNSAFE = re.compile(r"[-_$](?=alpha|vcol)|[\x00-\x1f]", re.IGNORECASE)


class Surfaces:
    def __init__(self) -> None:
        self._plain: dict[tuple[str, Color, float], bpy.types.Material] = {}

    def worn_by(self, obj: bpy.types.Object) -> list[bpy.types.Material | None]:
        colors = export_colors(obj.original)
        materials = (slot.material and slot.material.original for slot in obj.material_slots)
        return [material and self._going_out(material, colors) for material in materials]

    def dress(self, mesh: bpy.types.Mesh, like: bpy.types.Object) -> bpy.types.Mesh:
        for slot, material in enumerate(self.worn_by(like)[: len(mesh.materials)]):
            mesh.materials[slot] = material
        return mesh

    def _going_out(
        self, material: bpy.types.Material, colors: dict[str, tuple[Color, float]]
    ) -> bpy.types.Material:
        role = material.get(ROLE)
        if role in colors:
            key = role, *colors[role]
            if key not in self._plain:
                self._plain[key] = _plain_material(*key)
            return self._plain[key]
        if _UNSAFE.search(material.name):
            material = material.make_local()
            material.name = _UNSAFE.sub(" ", material.name)
        return material


def _plain_material(role: str, color: Color, strength: float) -> bpy.types.Material:
    material = bpy.data.materials.new(f"Neon{role.title()}")
    material.use_backface_culling = True
    tree = compat.node_tree(material)
    shader = next(node for node in tree.nodes if node.type == "BSDF_PRINCIPLED")
    shader.inputs["Base Color"].default_value = BASE_COLOR
    shader.inputs["Roughness"].default_value = 0.3
    shader.inputs["Emission Color"].default_value = (*color, 1.0)
    shader.inputs["Emission Strength"].default_value = strength
    if role in PATTERNS:
        texture = tree.nodes.new("ShaderNodeTexImage")
        texture.image = tile(role, color)
        tree.links.new(texture.outputs["Color"], shader.inputs["Emission Color"])
    return material


def unpack_textures(meshes: Iterable[bpy.types.Mesh], folder: Path) -> list[str]:
    """For formats that refer to their textures: copies each into the folder, and points its image
    there. Returns a warning for each that is missing."""
    materials = {material for mesh in meshes for material in mesh.materials if material}
    images = {image for material in materials for image in _images(material.node_tree)}
    names, warnings = Names(), []
    for image in sorted(images, key=lambda image: image.name_full):
        source = Path(bpy.path.abspath(image.filepath, library=image.library))
        suffix = source.suffix if source.suffix[1:].isalnum() else ".png"
        target = folder / f"{names.claim(image.name.removesuffix(suffix))}{suffix}"
        folder.mkdir(parents=True, exist_ok=True)
        if image.packed_file:
            target.write_bytes(image.packed_file.data)
            image.unpack(method="REMOVE")
        elif image.source == "GENERATED":
            image.save(filepath=str(target))
        elif source.is_file():
            shutil.copyfile(source, target)
        else:
            warnings.append(f"The texture {source} is missing")
            continue
        image.source, image.filepath_raw = "FILE", str(target)
    return warnings


def _images(tree: bpy.types.NodeTree | None) -> Iterator[bpy.types.Image]:
    for node in tree.nodes if tree else ():
        if node.type == "TEX_IMAGE" and node.image:
            yield node.image
        elif node.type == "GROUP":
            yield from _images(node.node_tree)
