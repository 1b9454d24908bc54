"""Gives a plain value to each input of a material that procedural nodes feed. No format holds
those, and an exporter would write white."""

from collections.abc import Iterable, Iterator

import bpy
import numpy as np

from ....common.arrays import Floats

INPUTS = ("Base Color", "Emission Color", "Metallic", "Roughness")
READ_BY_EXPORTERS = {"TEX_IMAGE", "VERTEX_COLOR", "ATTRIBUTE"}
REPLACED = "momentum_replaced"  # on a material, which other tracks may share: those inputs
SAMPLES = np.linspace(0.3, 0.7, 9)  # of a ramp; most of a noise lies between these


def replace_procedural(materials: Iterable[bpy.types.Material]) -> None:
    for material in materials:
        nodes = material.node_tree.nodes if material.node_tree else ()
        shaders = (node for node in nodes if node.type == "BSDF_PRINCIPLED")
        for socket in [shader.inputs[name] for shader in shaders for name in INPUTS]:
            kinds = {node.type for node in _feeding(socket)}
            if kinds and kinds.isdisjoint(READ_BY_EXPORTERS):
                color = _mean(socket)
                material.node_tree.links.remove(socket.links[0])
                socket.default_value = (*color, 1) if socket.type == "RGBA" else color.mean()
                if kinds - {"RGB", "VALUE", "REROUTE"}:
                    material[REPLACED] = [*material.get(REPLACED, ()), socket.name]


def replaced_in(materials: Iterable[bpy.types.Material]) -> list[str]:
    return sorted({f"{own.name} ({name})" for own in materials for name in own.get(REPLACED, ())})


def _feeding(socket: bpy.types.NodeSocket) -> Iterator[bpy.types.Node]:
    """The nodes before a socket, with all that is in their groups."""
    seen, waiting = set(), [link.from_node for link in socket.links]
    while waiting:
        if (node := waiting.pop()) not in seen:
            seen.add(node)
            yield node
            waiting += [link.from_node for own in node.inputs for link in own.links]
            waiting += node.node_tree.nodes if node.type == "GROUP" and node.node_tree else ()


def _mean(socket: bpy.types.NodeSocket) -> Floats:
    """A guess at its color over a whole surface. Without a better one, it is the value that the
    socket had before it was linked."""
    link = next((link for link in socket.links if link.is_valid and not link.is_muted), None)
    if link is None:
        return _color(socket)
    node = link.from_node
    colors = [own for own in node.inputs if own.enabled and own.type == "RGBA"]
    if node.type in ("RGB", "VALUE"):
        return _color(link.from_socket)
    if node.type == "VALTORGB":
        return np.mean([node.color_ramp.evaluate(at)[:3] for at in SAMPLES], axis=0)
    if node.type in ("MIX", "MIX_RGB") and colors:
        first, second = map(_mean, colors)
        share = 0.5 if node.inputs[0].is_linked else node.inputs[0].default_value
        blended = {"MIX": second, "MULTIPLY": first * second, "ADD": first + second}
        return first + share * (blended.get(node.blend_type, first) - first)
    if colors and link.from_socket.type == "RGBA":  # a checker, bricks, or a correction
        return np.mean([_mean(own) for own in colors[:2]], axis=0)
    return _color(socket)


def _color(socket: bpy.types.NodeSocket) -> Floats:
    return np.resize(np.array(socket.default_value, dtype=np.float64), 3)
