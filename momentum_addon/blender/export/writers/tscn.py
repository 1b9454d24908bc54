"""Writes Godot's text scenes. Property values are strings in Godot's own notation."""

import json
import re
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from ....common.arrays import Floats
from ....common.json_values import Json

Properties = dict[str, str]


class SceneFile:
    """A .tscn file. Add each node after its parent, and each resource after those that it uses."""

    def __init__(self) -> None:
        self._externals: dict[tuple[str, str], str] = {}
        self._resources: list[str] = []
        self._root = ""
        self._nodes: list[str] = []
        self._editable: list[str] = []

    def external(self, kind: str, path: str) -> str:
        """The value that refers to another file, by `res://` or relative to this one."""
        key = self._externals.setdefault((kind, path), f"{kind}_file_{len(self._externals)}")
        return f'ExtResource("{key}")'

    def resource(self, kind: str, properties: Properties) -> str:
        """Adds a built-in resource, and returns the value that refers to it."""
        key = f"{kind}_{len(self._resources)}"
        self._resources.append(_section(f'sub_resource type="{kind}" id="{key}"', properties))
        return f'SubResource("{key}")'

    def root(self, name: str, kind: str, properties: Properties | None = None) -> None:
        name = re.sub(r'[.:@/"%]', "_", name)  # a node's name cannot hold these
        self._root = _section(f'node name={text(name)} type="{kind}"', properties)

    def node(
        self, path: str, kind: str, properties: Properties | None = None, attributes: str = ""
    ) -> None:
        """Adds a node at a path from the root. Without a kind, it sets properties of a node in an
        editable instance. `attributes` go in the header, such as `groups=["pads"]`."""
        parent, _, name = path.rpartition("/")
        words = f"node name={text(name)}", kind and f'type="{kind}"'
        header = " ".join(filter(None, (*words, f"parent={text(parent or '.')}", attributes)))
        self._nodes.append(_section(header, properties))

    def instance(self, path: str, scene: str, is_editable: bool = False) -> None:
        """Adds an instance of another scene or of a model."""
        self.node(path, "", attributes=f"instance={self.external('PackedScene', scene)}")
        if is_editable:
            self._editable.append(_section(f"editable path={text(path)}"))

    def write(self, file: Path) -> None:
        externals = (
            _section(f'ext_resource type="{kind}" path={text(path)} id="{key}"')
            for (kind, path), key in self._externals.items()
        )
        sections = [_section("gd_scene format=3"), *externals, *self._resources, self._root]
        file.write_text("\n".join(sections + self._nodes + self._editable), "utf-8", newline="\n")


def placed(place: Json) -> Properties:
    """The properties of a node at a place of the track JSON, facing along -Z as Godot's cameras
    and paths do."""
    return {
        "transform": value("Transform3D", (*basis_of(place), place["position"]), digits=6),
        "metadata/distance": str(place["distance"]),
    }


def basis_of(place: Json) -> Floats:
    """The rotation matrix of a place in the track JSON. Its columns are right, up and back."""
    forward, up = np.array(place["forward"]), np.array(place["up"])
    return np.column_stack([np.cross(forward, up), up, -forward])


def metadata(entry: Json, *keys: str) -> Properties:
    """Metadata properties for those keys that an entry of the track JSON has. Godot reads JSON's
    notation."""
    return {
        f"metadata/{key}": json.dumps(entry[key], ensure_ascii=False)
        for key in keys
        if key in entry
    }


def value(kind: str, numbers: ArrayLike, digits: int = 4) -> str:
    """A value that is made of numbers, such as a Vector3 or a PackedFloat32Array."""
    values = np.array(numbers, dtype=float).round(digits).ravel() + 0.0
    return f"{kind}({', '.join(map(str, values.tolist()))})"


def text(words: str) -> str:
    return json.dumps(words, ensure_ascii=False)  # Godot reads the same escapes


def _section(header: str, properties: Properties | None = None) -> str:
    return f"[{header}]\n" + "".join(f"{key} = {own}\n" for key, own in (properties or {}).items())
