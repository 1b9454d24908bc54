"""Follows and straightens the links of a material's nodes."""

from collections.abc import Callable
from typing import Any, TypeAlias

import bpy
import numpy as np

from ....look import graph

Socket: TypeAlias = bpy.types.NodeSocket


def is_socket(value: object) -> bool:
    return isinstance(value, bpy.types.NodeSocket)


def source_of(socket: Socket) -> Socket | None:
    """The output that feeds an input, past reroutes and muted nodes."""
    while link := next((own for own in socket.links if own.is_valid and not own.is_muted), None):
        node, source = link.from_node, link.from_socket
        if node.type == "REROUTE":
            socket = node.inputs[0]
        elif node.mute:
            ways = (own.from_socket for own in node.internal_links if own.to_socket == source)
            if (socket := next(ways, None)) is None:
                break
        else:
            return source
    return None


def sources_before(
    socket: Socket, follows: Callable[[Socket], bool] = lambda _: True
) -> list[Socket]:
    """The outputs that reach an input, nearest first, by way of the inputs that it `follows`."""
    found, waiting = [], [socket]
    for own in waiting:
        if (source := source_of(own)) and source not in found:
            found.append(source)
            waiting += [own for own in source.node.inputs if own.enabled and follows(own)]
    return found


def feed(socket: Socket, value: Any) -> None:
    """Links an output to an input, or gives that a number or a color in place of its link."""
    tree = socket.id_data
    for link in socket.links:
        tree.links.remove(link)
    if is_socket(value):
        tree.links.new(value, socket)
    elif value is not None:
        three = np.resize(np.array(value, dtype=np.float64), 3)
        if socket.type == "VECTOR":  # some have two parts, or four
            socket.default_value = np.resize(three, len(socket.default_value))
        else:
            socket.default_value = (*three, 1) if socket.type == "RGBA" else three.mean()


def straighten(output: bpy.types.Node) -> None:
    """Removes the reroutes, muted nodes and user's groups that feed a node. The FBX and OBJ
    exporters see past none of them."""
    seen, waiting = {output}, list(output.inputs)
    while waiting:
        if not (socket := waiting.pop()).is_linked:
            continue
        while (source := source_of(socket)) and _is_users_group(source.node):
            _ungroup(source.node)
        if source != socket.links[0].from_socket:
            feed(socket, source)
        if source and source.node not in seen:
            seen.add(source.node)
            waiting += source.node.inputs


def _is_users_group(node: bpy.types.Node) -> bool:
    return bool(node.type == "GROUP" and node.node_tree and not graph.is_ours(node))


def _ungroup(group: bpy.types.Node) -> None:
    """Replaces a group node with its contents. Blender's own operator needs a node editor."""
    tree, inside = group.id_data, group.node_tree
    given = {own.identifier: source_of(own) or _value_of(own) for own in group.inputs}
    twins: dict[Socket, Any] = {}
    results: list[Socket] = []
    for node in inside.nodes:
        if node.type == "GROUP_INPUT":
            twins |= {own: given.get(own.identifier) for own in node.outputs}
        elif node.type == "GROUP_OUTPUT":
            results += node.inputs if node.is_active_output else ()
        elif node.type not in ("FRAME", "REROUTE", "OUTPUT_MATERIAL") and not node.mute:
            twin = _copy(node, tree)
            for ours, theirs in ((node.inputs, twin.inputs), (node.outputs, twin.outputs)):
                twins |= zip(ours, theirs, strict=False)
    ends = [(own, twin) for own, twin in twins.items() if not own.is_output]
    for result, output in zip(results, group.outputs, strict=False):
        ends += [(result, link.to_socket) for link in output.links if not link.is_muted]
    for own, twin in ends:
        value = twins.get(source) if (source := source_of(own)) else _value_of(own)
        if is_socket(value) or twin.node.type != "REROUTE":
            feed(twin, value if is_socket(value) or _value_of(twin) is not None else None)
        elif value is not None:  # a reroute holds no value
            constant = tree.nodes.new("ShaderNodeRGB").outputs[0]
            feed(constant, value)
            feed(twin, constant)
    tree.nodes.remove(group)


def _value_of(socket: Socket) -> Any:
    if socket.type in ("RGBA", "VECTOR"):
        return socket.default_value[:3]
    return socket.default_value if socket.type == "VALUE" else None


def _copy(node: bpy.types.Node, tree: bpy.types.NodeTree) -> bpy.types.Node:
    twin = tree.nodes.new(node.bl_idname)
    common = bpy.types.ShaderNode.bl_rna.properties
    for own in node.bl_rna.properties:
        if not own.is_readonly and own.identifier not in common:
            setattr(twin, own.identifier, getattr(node, own.identifier))
    if node.type in ("RGB", "VALUE"):
        twin.outputs[0].default_value = node.outputs[0].default_value
    if node.type == "VALTORGB":
        stops = twin.color_ramp.elements
        twin.color_ramp.interpolation = node.color_ramp.interpolation
        stops.remove(stops[1])
        for number, own in enumerate(node.color_ramp.elements):
            stop = stops.new(own.position) if number else stops[0]
            stop.position, stop.color = own.position, own.color
    return twin
