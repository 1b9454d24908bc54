"""Changes each material as little as its format needs."""

from collections.abc import Iterable
from enum import Enum, auto

import bpy

from ....base import compat
from ....look import graph
from ...surfaces import is_projected
from . import losses, nearest, plain_colors
from .links import Socket, feed, source_of, sources_before, straighten

DONE = "momentum_simplified"  # on a material, which several tracks may share
GLASS_ALPHA = 0.3
COLORS = ("Base Color", "Emission Color")
NUMBERS = ("Metallic", "Roughness", "Alpha", "Transmission Weight", "Emission Strength")
PICTURES = {"TEX_IMAGE", "VERTEX_COLOR", "ATTRIBUTE"}
CONSTANTS = {"RGB", "VALUE"}
MIXES = {"MIX", "MIX_RGB"}


class MaterialSupport(Enum):
    IMAGES = auto()  # FBX and OBJ: one Principled BSDF, with images linked straight to it
    GODOT = auto()  # glTF without transmission
    GLTF = auto()


def simplify(materials: Iterable[bpy.types.Material], support: MaterialSupport) -> None:
    for material in materials:
        output = compat.uses_nodes(material) and graph.output_of(material)
        if output and DONE not in material:
            material[DONE] = True
            straighten(output)
            _simplify(material, output, support)


def _simplify(
    material: bpy.types.Material, output: bpy.types.Node, support: MaterialSupport
) -> None:
    surface, nodes = output.inputs["Surface"], material.node_tree.nodes
    for other in [own for own in nodes if own.type == output.type and own != output]:
        nodes.remove(other)
    output.target, output.is_active_output = "ALL", True
    for name in ("Displacement", "Volume")[: 1 if support is MaterialSupport.GLTF else 2]:
        if output.inputs[name].is_linked:
            losses.note(material, losses.NODES, name)
    if _kind(surface) != "BSDF_PRINCIPLED" and (
        support is MaterialSupport.IMAGES or not _is_read_by_gltf(surface)
    ):
        source = source_of(surface)
        losses.note(material, losses.SHADER, source.node.bl_label if source else "no surface")
        nearest.replace(output)
    for source in sources_before(surface, lambda own: own.type == "SHADER"):
        node = source.node
        if node.type == "BSDF_PRINCIPLED":
            for name in (*COLORS, *NUMBERS):
                _simplify_input(material, node.inputs[name], support)
            _drop_bumps(material, node.inputs["Normal"])
            if support is not MaterialSupport.GLTF:
                _see_through(material, node)
        elif node.type in ("EMISSION", "BACKGROUND"):
            _simplify_input(material, node.inputs["Color"], support)
            _simplify_input(material, node.inputs["Strength"], support)
    used = {output, *(own.node for own in sources_before(surface))}
    if any(map(is_projected, used)):
        losses.note(material, losses.PROJECTION, "Image Texture")
    if support is MaterialSupport.IMAGES:  # OBJ's exporter reads the first node of a kind
        for node in set(nodes) - used:
            nodes.remove(node)


def _kind(socket: Socket) -> str | None:
    source = source_of(socket)
    return source and source.node.type


def _is_read_by_gltf(surface: Socket) -> bool:
    """Whether a surface's shaders are arranged in a way that the glTF exporter's manual lists."""
    if (source := source_of(surface)) and source.node.type == "ADD_SHADER":
        return set(map(_kind, source.node.inputs)) == {"BSDF_PRINCIPLED", "EMISSION"}
    return _kind(surface) == "EMISSION" or _is_unlit(surface)


def _is_unlit(socket: Socket) -> bool:
    if not (source := source_of(socket)):
        return False
    if source.node.type == "MIX_SHADER":
        factor, first, second = source.node.inputs
        if (ray := source_of(factor)) and ray.name == "Is Camera Ray":
            return _kind(second) == "EMISSION" or _is_unlit(second)
        return _kind(first) == "BSDF_TRANSPARENT" and _is_unlit(second)
    is_plain = all(_is_in_gltf(own.node, socket) for own in sources_before(socket, _is_shown))
    return source.node.type == "BACKGROUND" or (source.type == "RGBA" and is_plain)


def _is_shown(socket: Socket) -> bool:
    """Whether an input contributes color. An image at a factor is only a mask, and one at a vector
    only distorts another texture."""
    node = socket.node
    return socket.type != "VECTOR" and not (node.type in MIXES and socket == node.inputs[0])


def _is_in_gltf(node: bpy.types.Node, socket: Socket) -> bool:
    if node.type in MIXES:
        return node.blend_type == "MULTIPLY"
    if node.type == "MATH":  # any may clip an alpha
        return node.operation == "MULTIPLY" or socket.name == "Alpha"
    return node.type in {*PICTURES, *CONSTANTS, "SEPARATE_COLOR"}


def _simplify_input(material: bpy.types.Material, socket: Socket, support: MaterialSupport) -> None:
    sources = sources_before(socket, _is_shown)
    nodes = [own.node for own in sources]
    kinds = {node.type for node in nodes}
    images = [own for own in sources if own.node.type == "TEX_IMAGE"]
    is_channel = support is MaterialSupport.IMAGES and "SEPARATE_COLOR" in kinds
    if kinds.isdisjoint(PICTURES) or is_channel:
        if kinds:
            feed(socket, plain_colors.mean(socket))
        if kinds - CONSTANTS:
            losses.note(material, losses.PROCEDURAL, socket.name)
        return
    if support is MaterialSupport.IMAGES:
        lost = [node for node in nodes if node.type not in PICTURES | CONSTANTS]
        if images:
            feed(socket, images[0])
    else:  # the glTF exporter finds the image by itself
        lost = [node for node in nodes if not _is_in_gltf(node, socket)]
    for node in lost + [own.node for own in images if own.node != images[0].node]:
        losses.note(material, losses.NODES, node.bl_label)


def _drop_bumps(material: bpy.types.Material, normal: Socket) -> None:
    """Removes Bump nodes, whose heights an exporter might take for a normal map."""
    while (source := source_of(normal)) and source.node.type == "BUMP":
        feed(normal, source_of(source.node.inputs["Normal"]))
        losses.note(material, losses.NODES, "Bump")


def _see_through(material: bpy.types.Material, shader: bpy.types.Node) -> None:
    weight, alpha = shader.inputs["Transmission Weight"], shader.inputs["Alpha"]
    metal = plain_colors.mean(shader.inputs["Metallic"]).mean()
    if clear := (0.5 if weight.is_linked else weight.default_value) * (1 - metal):
        alpha.default_value *= 1 - clear * (1 - GLASS_ALPHA)
        material.surface_render_method = "BLENDED"
        feed(weight, 0.0)
        losses.note(material, losses.GLASS, "Transmission")
