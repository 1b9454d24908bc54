"""Writes shader node groups as arithmetic, and lays them out for people to read."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partialmethod
from typing import Any, TypeAlias

import bpy

from ..base import compat
from ..base.modifier_nodes import Nodes
from .palettes import Color

KEY = "momentum_shader"  # marks a node group as ours, whatever it has been renamed to
# On a Geometry Nodes group: the function that wrote it. Rename one that changes.
GROUP = "momentum_nodes"
COLUMN, ROW = 200, 190  # px between nodes

Input: TypeAlias = "Wire | float | Color"


class Wire:
    """A node's output."""

    def __init__(self, graph: "Graph", socket: bpy.types.NodeSocket) -> None:
        self.graph, self.socket = graph, socket

    def _apply(self, operation: str, *others: Input) -> "Wire":
        return self.graph.math(operation, self, *others)

    __add__ = partialmethod(_apply, "ADD")
    __sub__ = partialmethod(_apply, "SUBTRACT")
    __mul__ = partialmethod(_apply, "MULTIPLY")
    __truediv__ = partialmethod(_apply, "DIVIDE")
    __pow__ = partialmethod(_apply, "POWER")
    __abs__ = partialmethod(_apply, "ABSOLUTE")
    at_least = partialmethod(_apply, "MAXIMUM")
    at_most = partialmethod(_apply, "MINIMUM")
    floor = partialmethod(_apply, "FLOOR")
    fraction = partialmethod(_apply, "FRACT")
    sine = partialmethod(_apply, "SINE")

    def fade(self, start: Input, stop: Input, first: Input = 0.0, last: Input = 1.0) -> "Wire":
        """Goes from `first` to `last` as the value goes from `start` to `stop`."""
        return self.graph.node("MapRange", self, start, stop, first, last)[0]

    def xyz(self) -> list["Wire"]:
        return self.graph.node("SeparateXYZ", self)


class Graph:
    """Replaces a group's nodes. Its sockets stay, and so do their values in materials."""

    def __init__(self, tree: bpy.types.NodeTree) -> None:
        self.tree = tree
        self._called = {n.node_tree[KEY]: n.node_tree for n in tree.nodes if is_ours(n)}
        tree.nodes.clear()
        self._inputs = tree.nodes.new("NodeGroupInput")
        self._outputs = tree.nodes.new("NodeGroupOutput")
        self._sources: dict[str, bpy.types.Node] = {}

    def input(self, name: str, default: float | Color, subtype: str = "") -> Wire:
        is_color = isinstance(default, tuple)
        kind = "NodeSocketColor" if is_color else "NodeSocketFloat"
        socket = self._socket(name, "INPUT", kind)
        socket.default_value = (*default, 1.0) if isinstance(default, tuple) else default
        if subtype:
            socket.subtype = subtype
        return Wire(self, self._inputs.outputs[name])

    def output(self, name: str, wire: Wire) -> None:
        kind = "NodeSocketShader" if wire.socket.type == "SHADER" else "NodeSocketFloat"
        self._socket(name, "OUTPUT", kind)
        self.tree.links.new(wire.socket, self._outputs.inputs[name])

    def _socket(self, name: str, in_out: str, kind: str) -> bpy.types.NodeTreeInterfaceSocket:
        interface = self.tree.interface
        found = (s for s in interface.items_tree if (s.name, s.in_out) == (name, in_out))
        return next(found, None) or interface.new_socket(name, in_out=in_out, socket_type=kind)

    def node(self, kind: str, *inputs: "Input | None", **settings: Any) -> list[Wire]:
        """Adds a node. The inputs fill its visible sockets in order; None leaves one as it is."""
        node = self.tree.nodes.new(f"ShaderNode{kind}")
        for name, value in settings.items():
            setattr(node, name, value)
        sockets = [socket for socket in node.inputs if socket.enabled]
        for socket, given in zip(sockets, inputs, strict=False):
            if isinstance(given, Wire):
                self.tree.links.new(given.socket, socket)
            elif isinstance(given, tuple) and socket.type == "RGBA":
                socket.default_value = (*given, 1.0)
            elif given is not None:
                socket.default_value = given
        return [Wire(self, socket) for socket in node.outputs if socket.enabled]

    def source(self, kind: str, output: str) -> Wire:
        """Returns an output of a node without inputs, which is added only once."""
        if kind not in self._sources:
            self._sources[kind] = self.tree.nodes.new(f"ShaderNode{kind}")
        return Wire(self, self._sources[kind].outputs[output])

    def call(self, shader: "Shader", *inputs: Input) -> Wire:
        tree = self._called.get(shader.__name__) or group(shader)
        return self.node("Group", *inputs, node_tree=tree)[0]

    def math(self, operation: str, *inputs: Input) -> Wire:
        return self.node("Math", *inputs, operation=operation)[0]

    def vector(self, operation: str, *inputs: Input) -> Wire:
        return self.node("VectorMath", *inputs, operation=operation)[0]

    def mix(self, share: Input, first: Input, second: Input) -> Wire:
        return self.node("Mix", share, first, second, data_type="RGBA")[0]

    def light(self, *layers: tuple[Input, Input]) -> Wire:
        """Sums these colors, each times its amount."""
        total = self.vector("SCALE", *layers[0])
        for color, amount in layers[1:]:
            total = self.vector("MULTIPLY_ADD", color, amount, total)
        return total

    def emission(self, color: Input, strength: Input = 1.0) -> Wire:
        return self.node("Emission", color, strength)[0]

    def add(self, first: Wire, second: Wire) -> Wire:
        return self.node("AddShader", first, second)[0]

    def haze(self, color: Input, strength: Input) -> Wire:
        """Makes light that hides nothing behind it. Only EEVEE would cull its back by itself."""
        strength = self.source("NewGeometry", "Backfacing").fade(0.0, 1.0, strength, 0.0)
        return self.add(self.node("BsdfTransparent")[0], self.emission(color, strength))

    def lay_out(self) -> None:
        if not any(socket.is_linked for socket in self._inputs.outputs):
            self.tree.nodes.remove(self._inputs)
        lay_out(self.tree)


def lay_out(tree: bpy.types.NodeTree) -> None:
    """Arranges the nodes in columns, each to the left of all that it feeds."""
    feeds = defaultdict(list)
    for link in tree.links:
        feeds[link.from_node].append(link.to_node)
    depths: dict[bpy.types.Node, int] = {}

    def depth(node: bpy.types.Node) -> int:
        if node not in depths:
            depths[node] = max((depth(fed) + 1 for fed in feeds[node]), default=0)
        return depths[node]

    filled: dict[int, int] = defaultdict(int)
    places: list[float] = []
    for node in tree.nodes:
        column = depth(node)
        places += (-COLUMN * column, -ROW * filled[column])
        filled[column] += 1 + (len(node.inputs) + len(node.outputs) > 6)
    # One at a time, each would have Blender update the whole tree.
    tree.nodes.foreach_set("location", places)
    tree.nodes.foreach_set("select", [False] * len(tree.nodes))


Shader = Callable[[Graph], None]  # writes one node group


def find_own(blocks: Iterable[bpy.types.ID], tag: str, value: str) -> Any:
    """Finds the datablock of this file that has a tag, whatever it has been renamed to."""
    return next((block for block in blocks if block.get(tag) == value and not block.library), None)


def group(shader: Shader) -> bpy.types.NodeTree:
    """Finds or makes a shader's node group. Shaders' names are saved, so they do not change."""
    key = shader.__name__
    tree = find_own(bpy.data.node_groups, KEY, key)
    if tree is None:
        tree = bpy.data.node_groups.new(_group_name(key), "ShaderNodeTree")
        tree[KEY] = key
        write(tree, shader)
    return tree


def own_group(write: Callable[[Nodes], None]) -> bpy.types.NodeTree:
    """Finds or makes the Geometry Nodes group that a function writes."""
    tree = find_own(bpy.data.node_groups, GROUP, write.__name__)
    if tree is None:
        nodes = Nodes([])
        write(nodes)
        nodes.add("NodeGroupOutput", nodes.geometry)
        tree = nodes.tree
        tree.name, tree[GROUP] = _group_name(write.__name__), write.__name__
        lay_out(tree)
    return tree


def _group_name(key: str) -> str:
    return f"Momentum {key.replace('_', ' ').title()}"


def write(tree: bpy.types.NodeTree, shader: Shader) -> None:
    graph = Graph(tree)
    shader(graph)
    graph.lay_out()


def shade_with(owner: bpy.types.Material | bpy.types.World, shader: Shader) -> bpy.types.Node:
    """Replaces all the nodes of a material or world with a shader's group, and returns that
    node."""
    tree = compat.node_tree(owner)
    tree.nodes.clear()
    kind = "World" if isinstance(owner, bpy.types.World) else "Material"
    output = tree.nodes.new(f"ShaderNodeOutput{kind}")
    node = tree.nodes.new("ShaderNodeGroup")
    node.node_tree, node.location, node.width = group(shader), (-300, 0), 240
    tree.links.new(node.outputs[0], output.inputs["Surface"])
    return node


def output_of(owner: bpy.types.Material | bpy.types.World) -> bpy.types.Node | None:
    tree = owner.node_tree
    return tree and (tree.get_output_node("EEVEE") or tree.get_output_node("CYCLES"))


def whole_shader(owner: bpy.types.Material | bpy.types.World) -> bpy.types.Node | None:
    """Finds the node of a Momentum group that is linked straight to the output, if there is one."""
    output = output_of(owner)
    links = output.inputs["Surface"].links if output else ()
    return next((link.from_node for link in links if is_ours(link.from_node)), None)


def is_ours(node: bpy.types.Node) -> bool:
    return bool(node.type == "GROUP" and node.node_tree and KEY in node.node_tree)


def inputs_of(owner: bpy.types.Material | bpy.types.World) -> dict[str, bpy.types.NodeSocket]:
    """Returns the inputs of the Momentum group in a material or world, or none if the user has
    removed it."""
    nodes = owner.node_tree.nodes if owner.node_tree else ()
    node = next(filter(is_ours, nodes), None)
    return dict(node.inputs.items()) if node else {}
