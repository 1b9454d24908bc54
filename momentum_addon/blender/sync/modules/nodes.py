"""The nodes that bend a module, so that a file stays small and renders without the extension.

A kit's nodes part its mesh into pieces. Those of each stretch put a piece at each copy, and move
its vertices by the table that the stretch's own mesh holds.
"""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import bpy

from ....track.layers.modules.bends import Bends
from ...base import compat, units
from ...base.meshes import Attributes, set_attribute
from ...base.modifier_nodes import Nodes
from ...look.graph import own_group
from ..ownership import BENDING

# Attributes of a kit's vertices: the factors of `across`, `fan` and `up`; their cell, their share
# of the copy's length and their share of the cell's width; and the number of their piece.
IN_CELL, IN_COPY, PIECE = "momentum_in_cell", "momentum_in_copy", "momentum_piece"
NORMAL = "momentum_normal"  # of a kit's corners: the source's custom normal, or zero
TABLE = {name: f"momentum_{name}" for name in Bends._fields} | {"position": "position"}
GIVEN_WAY = 0.02  # a face that is no more clear than this is under another road, and is deleted

Socket: TypeAlias = bpy.types.NodeSocket


def write_table(mesh: bpy.types.Mesh, parts: Sequence[Bends]) -> Attributes:
    bends = Bends.joined(parts)
    mesh.clear_geometry()
    if not len(bends.position):
        return {}
    mesh.vertices.add(len(bends.position))
    written = {}
    for field, values in zip(Bends._fields, bends, strict=True):
        name, kind = TABLE[field], "FLOAT_VECTOR" if values.ndim > 1 else "INT"
        attribute = mesh.attributes.get(name) or mesh.attributes.new(name, kind, "POINT")
        is_length = values.ndim > 1 and field != "clear"
        written[name] = set_attribute(attribute, units.to_scene(values) if is_length else values)
    mesh.update()
    return written


def add_splitting(kit: bpy.types.Object) -> None:
    kit.modifiers.new(BENDING, "NODES").node_group = own_group(pieces)


def add_bending(obj: bpy.types.Object) -> None:
    obj.modifiers.new(BENDING, "NODES").node_group = own_group(bend)


def kit_of(obj: bpy.types.Object) -> bpy.types.Object | None:
    modifier = obj.modifiers.get(BENDING)
    return compat.node_input(modifier, "Kit") if modifier and modifier.node_group else None


def show_kit(obj: bpy.types.Object, kit: bpy.types.Object | None) -> None:
    modifier = obj.modifiers.get(BENDING)
    if modifier and modifier.node_group and kit_of(obj) != kit:
        compat.set_node_input(modifier, "Kit", kit)
        obj.update_tag()


def pieces(nodes: Nodes) -> None:
    split = nodes.add("SplitToInstances", nodes.geometry, None, nodes.named(PIECE, "INT"))
    inputs = _without(nodes, split["Instances"], PIECE, NORMAL), None, PIECE, split["Group ID"]
    nodes.geometry = nodes.add("StoreNamedAttribute", *inputs, data_type="INT", domain="INSTANCE")[
        0
    ]


def bend(nodes: Nodes) -> None:
    nodes.tree.interface.new_socket("Kit", socket_type="NodeSocketObject")
    table, kit = nodes.geometry, nodes.add("ObjectInfo", nodes.geometry.node.outputs["Kit"])
    copies, first, steps = _straight_copies(nodes, table, kit["Geometry"])

    cell, along, across = nodes.add("ShaderNodeSeparateXYZ", nodes.named(IN_COPY))
    step = nodes.math("MULTIPLY", along, steps)
    start = nodes.math("MULTIPLY_ADD", cell, nodes.math("ADD", steps, 1), first)
    behind = nodes.math("ADD", start, nodes.math("FLOOR", step))
    rows, share = (behind, nodes.math("ADD", behind, 1)), nodes.math("FRACT", step)

    def between(value: Socket, kind: str, use: Callable[[Socket], Socket]) -> Socket:
        near, far = (use(_sample(nodes, table, value, row, kind)) for row in rows)
        return nodes.add("ShaderNodeMix", share, None, None, None, near, far, data_type="VECTOR")[1]

    axes = [nodes.named(TABLE[name]) for name in ("across", "fan", "up", "position")]
    columns = [(*nodes.add("ShaderNodeSeparateXYZ", axis), None) for axis in axes]
    frame = nodes.add("FunctionNodeCombineMatrix", *(n for column in columns for n in column))[0]
    in_cell = nodes.named(IN_CELL)
    place = between(
        frame, "FLOAT4X4", lambda m: nodes.add("FunctionNodeTransformPoint", in_cell, m)[0]
    )
    bent = nodes.add("SetPosition", copies, None, place)[0]

    clear = nodes.named(TABLE["clear"])
    left, right, _ = nodes.add("ShaderNodeSeparateXYZ", between(clear, "FLOAT_VECTOR", lambda v: v))
    mixed = nodes.math("MULTIPLY_ADD", across, nodes.math("SUBTRACT", right, left), left)
    own = nodes.add("FieldOnDomain", mixed, domain="POINT")[0]
    cut = nodes.add("DeleteGeometry", bent, nodes.math("LESS_THAN", own, GIVEN_WAY), domain="FACE")
    least = nodes.add("AttributeStatistic", table, None, clear, data_type="FLOAT_VECTOR")["Min"]
    is_all_clear = nodes.math("MINIMUM", *nodes.add("ShaderNodeSeparateXYZ", least)[:2])
    chosen = nodes.add("Switch", is_all_clear, cut[0], bent, input_type="GEOMETRY")[0]
    nodes.geometry = _without(nodes, chosen, IN_CELL, IN_COPY)


def _straight_copies(nodes: Nodes, table: Socket, kit: Socket) -> tuple[Socket, Socket, Socket]:
    """Adds the nodes that put all copies, unbent, in one mesh. Returns that mesh, and for each
    vertex its copy's first row in the table and its number of steps."""
    row = nodes.add("InputIndex")[0]
    piece, steps = (
        _sample(nodes, table, nodes.named(TABLE[name], "INT"), row, "INT")
        for name in ("piece", "steps")
    )
    # Bare points, or every vertex would get the table's attributes.
    count = nodes.add("AttributeDomainSize", table)["Point Count"]
    capture = nodes.add("CaptureAttribute", nodes.add("MeshLine", count, None, None, (0, 0, 0))[0])
    for name, value in (("First", row), ("Steps", steps)):
        capture[0].node.capture_items.new("INT", name)
        nodes.tree.links.new(value, capture[0].node.inputs[name])

    def at(number: Socket) -> Socket:
        return nodes.add("ShaderNodeCombineXYZ", number)[0]

    numbered = nodes.add("InstancesToPoints", kit, None, at(nodes.named(PIECE, "INT")))[0]
    index = nodes.add("SampleNearest", numbered, at(piece))[0]
    bare = _without(nodes, kit, PIECE)
    placed = nodes.add("InstanceOnPoints", capture[0], piece, bare, True, index)[0]
    return nodes.add("RealizeInstances", placed)[0], capture["First"], capture["Steps"]


def _sample(nodes: Nodes, table: Socket, value: Socket, row: Socket, kind: str) -> Socket:
    return nodes.add("SampleIndex", table, value, row, data_type=kind, clamp=True)[0]


def _without(nodes: Nodes, geometry: Socket, *names: str) -> Socket:
    for name in names:
        geometry = nodes.add("RemoveAttribute", geometry)[0]
        geometry.node.inputs["Name"].default_value = name
    return geometry
