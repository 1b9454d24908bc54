"""The nodes with which a carrier shows a repeat or supports: they put a copy on each of its points.

Each carrier has a node group of its own, which holds its source.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count

import bpy

from ..base.modifier_nodes import Nodes
from ..look.graph import lay_out
from .ownership import MODIFIER
from .world.variants import Variant

COUNT = "momentum_node_count"  # on a node group, as it was made
PLAIN_COUNT = 8  # of one without that, which could not yet scale a copy or pick a variant
PICK = "Pick One"
FAMILIES = "momentum_families"  # on a group with a node for each object: how they form variants
PILLARS = "momentum_pillars"  # on the group of supports
ROTATION, GROWTH, VARIANT = "rotation", "momentum_growth", "momentum_variant"
# Of a pillar: its top and its foot; and their slopes along X and Y, with its size for the first.
TOP, FOOT, TOP_SLOPE, FOOT_SLOPE = (
    f"momentum_{end}{kind}" for kind in ("", "_slope") for end in ("top", "foot")
)
ATTRIBUTES = {ROTATION, GROWTH, VARIANT, TOP, FOOT, TOP_SLOPE, FOOT_SLOPE}
END_SHARE = 0.25  # of a pillar's height at each end, which is not stretched


def modifier_of(obj: bpy.types.Object) -> bpy.types.Modifier | None:
    return obj.modifiers.get(MODIFIER)


def is_edited(modifier: bpy.types.Modifier) -> bool:
    tree = modifier.node_group
    return not tree or len(tree.nodes) != tree.get(COUNT, PLAIN_COUNT)


def unshare(obj: bpy.types.Object) -> None:
    modifier = modifier_of(obj)
    if modifier and modifier.node_group and modifier.node_group.users > 1:
        modifier.node_group = modifier.node_group.copy()


def show_source(
    obj: bpy.types.Object,
    source: bpy.types.Object | bpy.types.Collection | None,
    variants: list[Variant],
    use_variants: bool,
    may_create: bool,
) -> None:
    """Gives a carrier's nodes their source. Blender's nodes know nothing of children, so if the
    source has any, each of its objects gets a node."""
    modifier = modifier_of(obj)
    if not (modifier and (tree := modifier.node_group)):
        return
    families = variants if any(each.children for each in variants) else []
    members = [block for root, children in families for block in (root, *children)]
    inputs = {f"Member {n}": block for n, block in enumerate(members)} or _inputs_for(obj, source)
    is_plain = COUNT not in tree and GROWTH in obj.data.attributes
    is_outdated = is_plain or tree.get(FAMILIES, "") != _layout_of(families)
    is_outdated &= not is_edited(modifier)
    held = {name: tree.nodes[name].inputs[0].default_value for name in inputs if name in tree.nodes}
    picks = PICK in tree.nodes and tree.nodes[PICK].boolean != use_variants
    if not (is_outdated or picks or held.items() - inputs.items()):
        return
    if tree.users > 1 and not may_create:  # it is shared with the user's copy
        return
    unshare(obj)
    tree = modifier.node_group
    if is_outdated:
        write = _write_pillar_nodes if PILLARS in tree else _write_repeat_nodes
        write(Nodes.afresh(tree), families)
    for name in inputs.keys() & tree.nodes.keys():
        if tree.nodes[name].inputs[0].default_value != inputs[name]:
            tree.nodes[name].inputs[0].default_value = inputs[name]
    if PICK in tree.nodes:
        tree.nodes[PICK].boolean = use_variants


def _layout_of(families: Sequence[Variant]) -> str:
    return " ".join(f"{root.id_type} {len(children)}" for root, children in families)


def _inputs_for(
    obj: bpy.types.Object, source: bpy.types.Object | bpy.types.Collection | None
) -> dict[str, bpy.types.ID | None]:
    """What the modifier's two source nodes must hold, by name. A carrier cannot show itself."""
    if isinstance(source, bpy.types.Collection):
        return {"Object": None, "Collection": None if obj.name in source.all_objects else source}
    return {"Object": None if source == obj else source, "Collection": None}


def add_modifier(carrier: bpy.types.Object) -> None:
    _write_repeat_nodes(_new_group(carrier, "Momentum Repeat"))


def add_pillar_modifier(carrier: bpy.types.Object) -> None:
    _write_pillar_nodes(_new_group(carrier, "Momentum Supports"))


def _new_group(carrier: bpy.types.Object, name: str) -> Nodes:
    nodes = Nodes([])
    nodes.tree.name = name
    carrier.modifiers.new(MODIFIER, "NODES").node_group = nodes.tree
    return nodes


def _source(
    nodes: Nodes, families: Sequence[Variant], pick: bpy.types.NodeSocket | None = None
) -> bpy.types.NodeSocket:
    """Adds the nodes that read the source. With `pick`, each variant stands on its own origin."""
    nodes.tree[FAMILIES] = _layout_of(families)
    if families:
        names = (f"Member {number}" for number in count())
        return _joined(nodes, "GeometryToInstance", [_family(nodes, f, names) for f in families])
    members = nodes.add("CollectionInfo", None, pick, name="Collection")[0]
    if pick:
        members = nodes.add("SetPosition", members, pick, nodes.add("ShaderNodeCombineXYZ")[0])[0]
    obj = nodes.add("ObjectInfo", None, True, name="Object")
    return _joined(nodes, "JoinGeometry", [_posed(nodes, obj, None), members])


def _family(nodes: Nodes, variant: Variant, names: Iterator[str]) -> bpy.types.NodeSocket:
    if isinstance(variant.root, bpy.types.Collection):
        return nodes.add("CollectionInfo", name=next(names))[0]
    objects = [
        nodes.add("ObjectInfo", None, True, name=next(names)) for _ in (0, *variant.children)
    ]
    places = (nodes.vector("SUBTRACT", o["Location"], objects[0]["Location"]) for o in objects)
    return _joined(nodes, "JoinGeometry", list(map(partial(_posed, nodes), objects, places)))


def _posed(
    nodes: Nodes, obj: bpy.types.NodeOutputs, place: bpy.types.NodeSocket | None
) -> bpy.types.NodeSocket:
    """Adds a node that turns and scales an object's geometry as it is seen in the scene."""
    posed = nodes.add("Transform")[0]
    given = {name: obj[name] for name in ("Geometry", "Rotation", "Scale")}
    for name, socket in (given | ({"Translation": place} if place else {})).items():
        nodes.tree.links.new(socket, posed.node.inputs[name])
    return posed


def _joined(nodes: Nodes, kind: str, parts: list[bpy.types.NodeSocket]) -> bpy.types.NodeSocket:
    joined = nodes.add(kind)[0]
    for part in parts:
        nodes.tree.links.new(part, joined.node.inputs[0])
    return joined


def _finish(nodes: Nodes, geometry: bpy.types.NodeSocket) -> None:
    nodes.add("NodeGroupOutput", geometry)
    lay_out(nodes.tree)
    nodes.tree[COUNT] = len(nodes.tree.nodes)


def _write_repeat_nodes(nodes: Nodes, families: Sequence[Variant] = ()) -> None:
    pick = nodes.add("FunctionNodeInputBool", name=PICK, label=PICK)[0]
    scale = nodes.vector("ADD", nodes.named(GROWTH), (1, 1, 1))
    source = _source(nodes, families, pick)
    inputs = source, pick, nodes.named(VARIANT, "INT"), nodes.named(ROTATION), scale
    _finish(nodes, nodes.add("InstanceOnPoints", nodes.geometry, None, *inputs)[0])


def _write_pillar_nodes(nodes: Nodes, families: Sequence[Variant] = ()) -> None:
    def xyz(vector: bpy.types.NodeSocket) -> bpy.types.NodeOutputs:
        return nodes.add("ShaderNodeSeparateXYZ", vector)

    nodes.tree[PILLARS] = True
    source = nodes.add("RealizeInstances", _source(nodes, families))[0]
    size, place = xyz(nodes.named(TOP_SLOPE))[2], nodes.add("InputPosition")[0]
    inputs = source, None, None, nodes.named(ROTATION), size
    copies = nodes.add("InstanceOnPoints", nodes.geometry, None, *inputs)[0]
    bounds = nodes.add("BoundBox", source)
    low, high = (nodes.math("MULTIPLY", xyz(bounds[end])[2], size) for end in ("Min", "Max"))
    offset = nodes.vector("SUBTRACT", place, nodes.named(TOP))
    share = nodes.add("ShaderNodeMapRange", xyz(offset)[2], low, high)[0]

    aside = nodes.vector("MULTIPLY", offset, (1, 1, 0))
    foot, top = (
        nodes.math("ADD", xyz(nodes.named(end))[2], nodes.dot(aside, nodes.named(slope)))
        for end, slope in ((FOOT, FOOT_SLOPE), (TOP, TOP_SLOPE))
    )
    length = nodes.math("SUBTRACT", top, foot)
    shorter = nodes.math("MINIMUM", nodes.math("SUBTRACT", high, low), length)
    stretched = nodes.add("ShaderNodeMapRange", share, END_SHARE, 1 - END_SHARE)[0]
    height = nodes.math("MULTIPLY_ADD", share, shorter, foot)
    height = nodes.math("MULTIPLY_ADD", stretched, nodes.math("SUBTRACT", length, shorter), height)
    placed = nodes.add("ShaderNodeCombineXYZ", *xyz(place)[:2], height)[0]
    _finish(
        nodes, nodes.add("SetPosition", nodes.add("RealizeInstances", copies)[0], None, placed)[0]
    )
