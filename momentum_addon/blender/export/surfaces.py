"""Chooses the materials to export. Exporters cannot carry procedural nodes, so plain stand-ins take
the place of Momentum's own materials. The user's are exported as they are."""

import re
import shutil
from collections.abc import Collection
from pathlib import Path

import bpy

from ...common.findings import MomentumError
from ..base import compat, units
from ..look import graph, strip_looks
from ..look.materials import FINISHES
from ..look.palettes import Color
from . import missing
from .disk.files import Names
from .textures import PATTERNS, tile

BASE_COLOR = (0.012, 0.008, 0.03, 1.0)
FAKE_LIGHT = {"matte", "tiled"}  # the shaders that shade their faces themselves
PATTERN_NODES = {"TEX_NOISE", "TEX_VORONOI", "VALTORGB"}  # only the game can show these
NAME = "momentum_name"  # on a material that has given its name to its stand-in
_OUR_NAME = re.compile(r"Momentum ([A-Z][a-z]+)(\.\d+)?")
# What Godot reads as a hint in a material's name, and what would end a line of an MTL file.
_UNSAFE = re.compile(r"[-_$](?=alpha|vcol)|[\x00-\x1f]", re.IGNORECASE)


class Surfaces:
    def __init__(self) -> None:
        self._plain: dict[object, bpy.types.Material] = {}
        self._verified: set[bpy.types.Material] = set()  # the user's materials that lack nothing
        self._judged: set[bpy.types.Material] = set()  # for whether the game compiles them
        # Maps an exported material to the full node tree that the game compiles in its place.
        self.originals: dict[bpy.types.Material, bpy.types.Material] = {}
        self.warnings: list[str] = []  # the worker takes these after each level

    def worn_by(self, obj: bpy.types.Object) -> list[bpy.types.Material | None]:
        materials = (slot.material and slot.material.original for slot in obj.material_slots)
        return [material and self.going_out(material) for material in materials]

    def dress(self, mesh: bpy.types.Mesh, like: bpy.types.Object) -> bpy.types.Mesh:
        for slot, material in enumerate(self.worn_by(like)[: len(mesh.materials)]):
            mesh.materials[slot] = material
        return mesh

    def going_out(self, material: bpy.types.Material) -> bpy.types.Material:
        node = graph.whole_shader(material)
        if not (node and {"Color", "Strength"} <= set(node.inputs.keys())):
            if material not in self._verified:
                needed = material, *missing.shading(material.node_tree)
                missing.require_present(dict.fromkeys(needed, material))
                self._verified.add(material)
            if _UNSAFE.search(material.name):
                material = material.make_local()
                material.name = _UNSAFE.sub(" ", material.name)
            is_new = material not in self._judged and material not in self.originals
            if is_new and _is_worth_compiling(material):
                kept = self.originals[material] = material.copy()  # a writer takes nodes out
                kept[NAME], kept.name = material.name, "Kept"
            self._judged.add(material)
            return material
        name = name_of(material)
        image = _tile_of(node)
        self.warnings += [
            f"{name} goes out without the nodes that are linked to its {socket.name}"
            for socket in node.inputs
            if socket.is_linked and not (image and socket.name == "Tile")
        ]
        recipe, color = node.node_tree[graph.KEY], node.inputs["Color"].default_value[:3]
        numbers = {s.name: s.default_value for s in node.inputs if s.type == "VALUE"}
        if recipe in FAKE_LIGHT:
            numbers["Shade"] = max(node.inputs["Shade"].default_value[:3])
        if found := _OUR_NAME.fullmatch(name):
            name = f"Neon{found[1]}"
        elif NAME not in material:  # the stand-in needs the name
            material[NAME] = name
            if not material.library:
                material.name = "Replaced"
        key = name, node.node_tree, *map(_setting, node.inputs)
        if key not in self._plain:
            missing.require_present({image: material} if image else {})
            plain = _plain_material(_UNSAFE.sub(" ", name), recipe, color, numbers, image)
            plain.use_backface_culling = material.use_backface_culling
            self._plain[key], self.originals[plain] = plain, material
        return self._plain[key]


def name_of(material: bpy.types.Material) -> str:
    """A material's name from before the export renamed it."""
    return material.get(NAME) or material.name


def has_our_shading(material: bpy.types.Material) -> bool:
    groups = missing.shading(material.node_tree)
    return strip_looks.TAG in material or any(graph.KEY in group for group in groups)


def is_projected(node: bpy.types.Node) -> bool:
    """Whether a node is an image texture that is mapped by anything but UVs."""
    if node.type != "TEX_IMAGE":
        return False
    link = next(iter(node.inputs["Vector"].links), None)
    while link and link.from_node.type in ("MAPPING", "REROUTE"):
        link = next(iter(link.from_node.inputs[0].links), None)
    is_uv = not link or link.from_socket.name == "UV" or link.from_node.type == "ATTRIBUTE"
    return node.projection != "FLAT" or not is_uv


def _is_worth_compiling(material: bpy.types.Material) -> bool:
    """Whether the game should compile a material's nodes. The user's procedural patterns count only
    at a Unit Scale of 1, since the game's coordinates are in meters."""
    nodes = material.node_tree.nodes if material.node_tree and units.scene_unit() == 1 else ()
    has_pattern = any(node.type in PATTERN_NODES or is_projected(node) for node in nodes)
    return has_pattern or has_our_shading(material)


def _setting(socket: bpy.types.NodeSocket) -> object:
    """An input's value, as part of the key by which materials share a stand-in. A linked input
    equals no other."""
    if socket.is_linked:
        return socket
    if socket.type in ("RGBA", "VECTOR"):
        return socket.default_value[:]
    return getattr(socket, "default_value", None)


def _tile_of(node: bpy.types.Node) -> bpy.types.Image | None:
    """The image that a theme's shader shows."""
    links = node.inputs["Tile"].links if "Tile" in node.inputs else ()
    return next((getattr(link.from_node, "image", None) for link in links), None)


def _plain_material(
    name: str, recipe: str, color: Color, numbers: dict[str, float], image: bpy.types.Image | None
) -> bpy.types.Material:
    material = bpy.data.materials.new(name)
    tree = compat.node_tree(material)
    shader = next(node for node in tree.nodes if node.type == "BSDF_PRINCIPLED")
    shader.inputs["Base Color"].default_value = BASE_COLOR
    shader.inputs["Roughness"].default_value = 0.3
    shader.inputs["Emission Color"].default_value = (*color, 1.0)
    shader.inputs["Emission Strength"].default_value = numbers["Strength"]
    if image or recipe in PATTERNS:
        texture = tree.nodes.new("ShaderNodeTexImage")
        texture.image = image or tile(recipe, color, numbers)
        tree.links.new(texture.outputs["Color"], shader.inputs["Emission Color"])
    if recipe == "hologram":  # a trigger or a pool, which must not hide the road
        shader.inputs["Alpha"].default_value = FINISHES["GHOST"].opacity
        material.surface_render_method = "BLENDED"
    if recipe in FAKE_LIGHT:  # it glows as in the shade, and a game's lamps give it the rest
        shader.inputs["Base Color"].default_value = (*color, 1.0)
        shader.inputs["Roughness"].default_value = 0.9
        shader.inputs["Emission Strength"].default_value *= numbers["Shade"]
        if image:
            tree.links.new(texture.outputs["Color"], shader.inputs["Base Color"])
    return material


def unpack_textures(materials: Collection[bpy.types.Material], folder: Path) -> None:
    """Copies the materials' textures into a folder and points their images there, for formats that
    do not embed textures."""
    used = (block for material in materials for block in missing.shading(material.node_tree))
    images, names = {block for block in used if isinstance(block, bpy.types.Image)}, Names()
    for tree in filter(None, (material.node_tree for material in materials)):
        for node in tree.nodes:
            if node.type == "TEX_IMAGE" and node.image not in images:
                node.image = None  # or a muted one's path would go out
    for image in sorted(images, key=lambda image: image.name_full):
        source, suffix = missing.path_of(image), Path(image.filepath).suffix
        suffix = suffix if suffix[1:].isalnum() else ".png"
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
            raise MomentumError(
                f"The texture {image.name} is in tiles, which this target cannot hold"
            )
        image.source, image.filepath_raw = "FILE", str(target)
