"""Rewrites the node groups that an earlier release made, unless the user has changed them."""

from functools import cache
from hashlib import blake2b
from typing import Any

import bpy

from ..base.handlers import Handlers
from . import graph, shader_units, shaders

# Each shader that has changed since a release, with the fingerprints that it had there: as it was
# made, and as `shader_units` converted it.
OUTDATED: dict[graph.Shader, set[str]] = {
    shaders.deck: {"681949e44385d846", "2d66fd406aa4e01a"},
}

# Every setting of the kinds of node that our shaders use. Blender's own lists differ by version.
SETTINGS = (
    *("bl_idname", "label", "mute", "operation", "use_clamp", "clamp", "interpolation_type"),
    *("data_type", "blend_type", "factor_mode", "clamp_factor", "clamp_result", "distribution"),
    *("attribute_type", "attribute_name", "rotation_type", "invert", "from_instancer", "object"),
    *("noise_dimensions", "noise_type", "normalize", "voronoi_dimensions", "feature", "distance"),
)


def fingerprint(tree: bpy.types.NodeTree) -> str:
    """A hash of what a group does and offers, whatever its nodes' names, order and places."""
    links = {link.to_socket: link for link in tree.links}

    def fed(socket: bpy.types.NodeSocket) -> object:
        if (link := links.get(socket)) is None:
            return _value(socket)
        output = link.from_socket
        name = output.name if link.from_node.type in ("GROUP", "GROUP_INPUT") else output.identifier
        return link.is_valid and not link.is_muted and (of_node(link.from_node), name)

    @cache
    def of_node(node: bpy.types.Node) -> str:
        called = getattr(node, "node_tree", None)
        settings = [getattr(node, name, None) for name in SETTINGS]
        inputs = [fed(socket) for socket in node.inputs if socket.enabled]
        return short_hash((settings, called and called.get(graph.KEY), inputs))

    limits = ("min_value", "max_value", "hide_value")
    sockets = [
        (item.name, _value(item), [getattr(item, name, None) for name in limits])
        for item in tree.interface.items_tree
    ]
    return short_hash((sorted(map(of_node, tree.nodes)), sockets))


def _value(socket: bpy.types.bpy_struct) -> object:
    value: Any = getattr(socket, "default_value", None)
    parts = value if hasattr(value, "__len__") else [value]
    return [f"{part:.6g}" if isinstance(part, float) else part for part in parts]


def short_hash(contents: object) -> str:
    """A hash of a value's `repr`. Users' files store these, so it must never change."""
    return blake2b(repr(contents).encode(), digest_size=8).hexdigest()


def _is_outdated(tree: bpy.types.NodeTree, shader: graph.Shader) -> bool:
    if tree.get(graph.KEY) != shader.__name__ or tree.library or tree.override_library:
        return False
    called = {node.node_tree for node in tree.nodes if node.type == "GROUP" and node.node_tree}
    calls_a_copy = len({each.get(graph.KEY) for each in called}) < len(called)
    return not (tree.animation_data or calls_a_copy) and fingerprint(tree) in OUTDATED[shader]


def _on_load(*_: object) -> None:
    """Rewrites outdated groups. That may make a new group, which is safe here because it comes
    before the first undo step."""
    for shader in OUTDATED:
        for tree in [tree for tree in bpy.data.node_groups if _is_outdated(tree, shader)]:
            graph.write(tree, shader)
            if shader_units.UNIT in tree:
                shader_units.convert(tree)


_HANDLERS = Handlers(load_post=_on_load)
register, unregister = _HANDLERS.register, _HANDLERS.unregister
