"""Follows a node tree back from its output, and writes each node as a line of Godot's shading
language. Groups are written out in place. All vectors keep Blender's axes."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

import bpy

from ....look import graph
from ...writers.materials.links import Socket, source_of

Groups = tuple[bpy.types.Node, ...]  # the group nodes that a node is inside, outermost first
TYPES = {"VALUE": "float", "VECTOR": "vec3", "RGBA": "vec3"}
AS_FLOAT = {"VECTOR": "dot({}, vec3(1.0 / 3.0))", "RGBA": "luminance({})"}
COSTLY = "_texture("  # in the name of each function that is slow enough to branch around


class CannotCompile(Exception):
    """A node tree has something that Godot's shaders lack. The message names it."""


class Shading(NamedTuple):
    """What a shader socket carries, as expressions."""

    emission: str = ""
    diffuse: str = ""
    specular: str = ""
    roughness: str = ""
    normal: str = ""
    is_clear: bool = False  # whether what lies behind shows through


class Uniform(NamedTuple):
    kind: str  # a socket's type, or IMAGE
    value: float | tuple[float, ...] | bpy.types.Image


@dataclass
class Program:
    """The lines of one function, and the uniforms that they read."""

    rules: Mapping[str, Callable[["NodeCall"], str | Shading]]  # by a node's type
    sources: Mapping[tuple[str, str], str]  # by a node's type and an output's name
    # Functions that rewrite an input of one of our shaders, by the shader's and the input's names.
    amendments: Mapping[tuple[str, str], Callable[[str, "NodeCall"], str]]
    lines: list[str] = field(default_factory=list)
    uniforms: dict[str, Uniform] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._known: dict[tuple[Groups, Socket], str | Shading] = {}
        self._names: dict[object, str] = {}
        self._numbers = count(1)

    def shading(self, socket: Socket, groups: Groups = ()) -> Shading:
        source = source_of(socket)
        found = self._output(source, groups) if source else Shading()
        if isinstance(found, Shading):
            return found
        return Shading(emission=f"vec3({found})")

    def value(self, socket: Socket, groups: Groups) -> str:
        """An expression for what arrives at an input, in that input's type."""
        source = source_of(socket)
        if socket.type not in TYPES or (source and source.type not in TYPES):
            raise CannotCompile(f"{_label(socket.node)} ({socket.name})")
        if not source:
            return self._unlinked(socket, groups)
        found = str(self._output(source, groups))
        if TYPES[source.type] == TYPES[socket.type]:
            return found
        return AS_FLOAT[source.type].format(found) if source.type in AS_FLOAT else f"vec3({found})"

    def value_if(self, condition: str, socket: Socket, groups: Groups) -> str:
        """An expression for what arrives at an input. If it is slow to compute, it is computed only
        where `condition` holds, and is zero elsewhere."""
        start, known = len(self.lines), dict(self._known)
        found = self.value(socket, groups)
        if not any(COSTLY in line for line in self.lines[start:]):
            return found
        inside, self._known = self.lines[start:], known
        del self.lines[start:]
        name = self.variable(socket.type, f"{TYPES[socket.type]}(0.0)")
        inside = [f"\t{line}" for line in (*inside, f"{name} = {found};")]
        self.lines += [f"if ({condition}) {{", *inside, "}"]
        return name

    def variable(self, kind: str, expression: str) -> str:
        name = f"n{next(self._numbers)}"
        self.lines.append(f"{TYPES[kind]} {name} = {expression};")
        return name

    def uniform(self, owner: object, label: str, uniform: Uniform) -> str:
        if owner not in self._names:
            stem = "_".join(["input", *re.findall("[a-z0-9]+", label.lower())])
            names = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
            self._names[owner] = next(name for name in names if name not in self.uniforms)
            self.uniforms[self._names[owner]] = uniform
        return self._names[owner]

    def _unlinked(self, socket: Socket, groups: Groups) -> str:
        own = socket.default_value
        own = own if socket.type == "VALUE" else tuple(own[:3])
        if groups or not graph.is_ours(socket.node):
            return literal(own)
        name = self.uniform(socket, socket.name, Uniform(socket.type, own))
        return f"from_source_color({name})" if socket.type == "RGBA" else name

    def _output(self, socket: Socket, groups: Groups) -> str | Shading:
        if (groups, socket) not in self._known:
            found = self._work_out(socket, groups)
            if isinstance(found, str) and not re.fullmatch(r"[\w.]+", found):
                found = self.variable(socket.type, found)
            self._known[groups, socket] = found
        return self._known[groups, socket]

    def _work_out(self, socket: Socket, groups: Groups) -> str | Shading:
        node = socket.node

        def through(sockets: list[Socket], inside: Groups) -> str | Shading:
            (other,) = (own for own in sockets if own.identifier == socket.identifier)
            return (self.shading if other.type == "SHADER" else self.value)(other, inside)

        if node.type == "GROUP_INPUT" and groups:
            found, outer = through(groups[-1].inputs, groups[:-1]), groups[-1]
            amend = self.amendments.get((outer.node_tree.get(graph.KEY), socket.name))
            return (
                amend(str(found), NodeCall(self, outer.outputs[0], groups[:-1])) if amend else found
            )
        if node.type == "GROUP" and node.node_tree:
            for end in node.node_tree.nodes:
                if end.type == "GROUP_OUTPUT" and end.is_active_output:
                    return through(end.inputs, (*groups, node))
        if (node.type, socket.name) in self.sources and not getattr(node, "object", None):
            return self.sources[node.type, socket.name]
        if node.type in self.rules:
            return self.rules[node.type](NodeCall(self, socket, groups))
        cure = "; use its Object" if (node.type, socket.name) == ("TEX_COORD", "Generated") else ""
        raise CannotCompile(f"{_label(node)} ({socket.name}){cure}")


class NodeCall:
    """One output of a node that is being compiled. Indexing gives an input's expression, by its
    name or, since Blender renames some, by its position among the enabled inputs."""

    def __init__(self, program: Program, output: Socket, groups: Groups) -> None:
        self.program, self.output, self.groups, self.node = program, output, groups, output.node
        self.inputs = [socket for socket in self.node.inputs if socket.enabled]

    def __getitem__(self, key: int | str) -> str:
        return self.program.value(self._input(key), self.groups)

    def linked(self, key: int | str, otherwise: str) -> str:
        """An input's expression if something is linked to it, or else `otherwise`."""
        return self[key] if source_of(self._input(key)) else otherwise

    def place(self) -> str:
        """The expression for a texture's Vector input. That must be linked: its default is the
        Generated coordinates, which a mesh has only in Blender."""
        if found := self.linked(0, ""):
            return found
        raise CannotCompile(
            f"{_label(self.node)} without a Vector; link a Texture Coordinate node's "
            f"{'Object' if ('TEX_COORD', 'Object') in self.program.sources else 'Generated'} to it"
        )

    def shading(self, key: int) -> Shading:
        return self.program.shading(self.inputs[key], self.groups)

    def require(self, is_met: object = True, **settings: object) -> None:
        if not is_met or any(getattr(self.node, name) != own for name, own in settings.items()):
            raise CannotCompile(f"{_label(self.node)}, as it is set")

    def _input(self, key: int | str) -> Socket:
        if isinstance(key, int):
            return self.inputs[key]
        return next(socket for socket in self.inputs if socket.name == key)


def literal(value: float | tuple[float, ...]) -> str:
    if isinstance(value, tuple):
        return f"vec3({', '.join(map(literal, value))})"
    digits = repr(float(f"{min(max(value, -1e38), 1e38):.7g}"))
    return f"({digits})" if value < 0 else digits


def _label(node: bpy.types.Node) -> str:
    return f"the node {node.label or node.name}"
