"""The node groups that let Python see through a curve's modifiers."""

from typing import Any

import bpy

TAG = "momentum_tag"  # which control point a vertex came from; see `tracing`
CARRIED = "momentum_carried"  # the tilt and the radius
LEAN = "momentum_lean"  # see `tracing.Wires`


class Nodes:
    """A new node group from geometry to geometry."""

    def __init__(self, made: list[bpy.types.ID]) -> None:
        self.tree = bpy.data.node_groups.new("Momentum Reader", "GeometryNodeTree")
        made.append(self.tree)
        for way in ("INPUT", "OUTPUT"):
            self.tree.interface.new_socket("Geometry", in_out=way, socket_type="NodeSocketGeometry")
        self.geometry = self.tree.nodes.new("NodeGroupInput").outputs[0]

    @classmethod
    def afresh(cls, tree: bpy.types.NodeTree) -> "Nodes":
        """Empties a group that this class made, to be written again. It makes no datablock."""
        nodes = cls.__new__(cls)
        tree.nodes.clear()
        nodes.tree, nodes.geometry = tree, tree.nodes.new("NodeGroupInput").outputs[0]
        return nodes

    def add(self, kind: str, *inputs: object, **settings: object) -> Any:
        """Adds a node, gives its first inputs their sockets or values, and returns its outputs."""
        node = self.tree.nodes.new(kind if "Node" in kind else f"GeometryNode{kind}")
        for name, value in settings.items():
            setattr(node, name, value)
        for socket, given in zip(node.inputs, inputs, strict=False):
            if isinstance(given, bpy.types.NodeSocket):
                self.tree.links.new(given, socket)
            elif given is not None:
                socket.default_value = given
        return node.outputs

    def math(self, operation: str, *inputs: object) -> bpy.types.NodeSocket:
        return self.add("ShaderNodeMath", *inputs, operation=operation)[0]

    def vector(self, operation: str, *inputs: object) -> bpy.types.NodeSocket:
        return self.add("ShaderNodeVectorMath", *inputs, operation=operation)[0]

    def dot(self, *inputs: object) -> bpy.types.NodeSocket:
        return self.add("ShaderNodeVectorMath", *inputs, operation="DOT_PRODUCT")["Value"]

    def named(self, name: str, kind: str = "FLOAT_VECTOR") -> bpy.types.NodeSocket:
        return self.add("InputNamedAttribute", name, data_type=kind)["Attribute"]

    def store(self, name: str, vector: bpy.types.NodeSocket) -> None:
        inputs = self.geometry, None, name, vector
        self.geometry = self.add("StoreNamedAttribute", *inputs, data_type="FLOAT_VECTOR")[0]

    def attach(self, obj: bpy.types.Object, before: bpy.types.Modifier | None = None) -> None:
        """Makes the group a modifier of an object: the last, or the one before another."""
        self.add("NodeGroupOutput", self.geometry)
        obj.modifiers.new(self.tree.name, "NODES").node_group = self.tree
        if before:
            obj.modifiers.move(len(obj.modifiers) - 1, obj.modifiers.find(before.name))


def tag_points(nodes: Nodes, as_mesh: bool) -> Nodes:
    """Stores what a curve would lose on becoming a mesh, which it must for most modifiers."""
    spline, index = nodes.add("CurveOfPoint")[:2]
    share = nodes.math("DIVIDE", index, nodes.add("SplineLength")["Point Count"])
    angle = nodes.math("RADIANS", nodes.math("MULTIPLY", share, 360))
    tag = nodes.math("COSINE", angle), nodes.math("SINE", angle), nodes.math("ADD", spline, 1)
    carried = nodes.add("InputCurveTilt")[0], nodes.add("InputRadius")[0]
    for name, parts in ((TAG, tag), (CARRIED, carried)):
        nodes.store(name, nodes.add("ShaderNodeCombineXYZ", *parts)[0])
    if as_mesh:
        nodes.geometry = nodes.add("CurveToMesh", nodes.geometry)[0]
    return nodes


def note_positions(nodes: Nodes, name: str) -> Nodes:
    nodes.store(name, nodes.add("InputPosition")[0])
    return nodes


def take_lines(nodes: Nodes, source: bpy.types.Object, component: str) -> Nodes:
    """Gives another object's "Curve" or "Mesh", instances included, without its surfaces."""
    geometry = nodes.add("ObjectInfo", source)["Geometry"]
    faces = nodes.add("InputMeshEdgeNeighbors")[0]
    loose = nodes.add("DeleteGeometry", geometry, faces, domain="EDGE")[0]
    whole = nodes.add("RealizeInstances", loose)[0]
    nodes.geometry = nodes.add("SeparateComponents", whole)[component]
    if component == "Curve":
        right = nodes.add("InputNormal")[0]
        up = nodes.vector("CROSS_PRODUCT", right, nodes.add("InputTangent")[0])
        lean = nodes.dot(up, (0, 0, 1)), nodes.dot(right, (0, 0, -1))
        nodes.store(LEAN, nodes.add("ShaderNodeCombineXYZ", *lean)[0])
    return nodes
