"""What a Godot scene file means, apart from how it is spelled.

Godot's editor saves the open scenes whenever it runs the game, with ids, numbers and paths of its
own. That is no change of the user's. Anything that is not understood here counts as one.
"""

import re
from collections import deque
from hashlib import blake2b
from pathlib import Path, PurePosixPath

import numpy as np

LEAST_NUMBER = 1e-6  # Godot takes a smaller number for a default of zero
_TOKEN = re.compile(r'[&^]?"(?:[^"\\]|\\.)*"|;[^\n]*|\w+\([-+\d\s.,e]*\)|[-+\w./]+|\S', re.DOTALL)
_NUMBERS = re.compile(r"(\w+)\(([-+\d\s.,e]*)\)|()(-?\d+\.[-+\de]*)")
_UID = re.compile(rb'\A(\[gd_scene[^\]\n]*?)( uid="uid://\w+")?\]')
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_CLOSERS = {"[": "]", "(": ")", "{": "}"}
_IGNORED_KEYS = {"format", "id", "index", "load_steps", "parent_id_path", "uid", "unique_id"}
# The defaults of properties, which Godot leaves out when it saves.
_DEFAULTS = {
    "angular_damp": "0.1",  # of an area
    "bounce": "0",
    "closed": "false",
    "collision_layer": "1",
    "collision_mask": "1",
    "light_color": "Color(1, 1, 1, 1)",
    "linear_damp": "0.1",
    "linear_limit_y/enabled": "true",
    "linear_limit_y/lower_distance": "0",
    "linear_limit_y/upper_distance": "0",
    "linear_spring_y/damping": "0.01",
    "linear_spring_y/enabled": "false",
    "linear_spring_y/equilibrium_point": "0",
    "linear_spring_y/stiffness": "0.01",
    "mass": "1",
    "radius": "0.5",
    "render_priority": "0",
    "size": "Vector3(1, 1, 1)",
    "transform": "Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0)",
    "visibility_range_begin": "0",
    "visibility_range_end": "0",
}


def meaning(text: str, folder: Path) -> str | None:
    """A text that is the same for every spelling of a scene in `folder`. None if it is no scene."""
    try:
        return _SceneReader(text, folder).read() if text.startswith("[gd_scene") else None
    except (LookupError, ValueError, RecursionError):
        return None


def with_uid_of(old: bytes, new: bytes) -> bytes:
    """Gives a scene the id that the user's other scenes know its last version by."""
    found = _UID.match(old)
    return _UID.sub(rb"\1" + found[2] + b"]", new) if found and found[2] else new


class _SceneReader:
    def __init__(self, text: str, folder: Path) -> None:
        self._tokens, self._folder = deque(_TOKEN.findall(text)), folder
        self._resources: dict[str, str] = {}  # a hash of each resource, by its reference

    def read(self) -> str:
        sections = []
        overrides = []  # of the nodes of an instanced model, in no order
        followers = set()  # the names of the nodes that the editor moves to follow another
        while self._tokens:
            self._expect("[")
            kind = self._tokens.popleft()
            header = self._properties("]")
            self._expect("]")
            said = {key: value for key, value in header.items() if key not in _IGNORED_KEYS}
            if kind == "ext_resource":  # whose type the editor may give as a more general one
                said = {"path": self._relative(said["path"])}
            properties = self._properties("[")
            if remote := re.search(r"(\w+)'\)$", properties.get("remote_path", "")):
                followers.add(repr(remote[1]))
            if kind.endswith("_resource"):
                reference = f"{kind[:3].title()}Resource({header['id']})"
                self._resources[reference] = blake2b(_text(said, properties).encode()).hexdigest()
            elif kind == "node" and not said.keys() & {"type", "instance", "groups"}:
                overrides.append((said, properties))
            else:
                sections.append((kind, said, properties))
        unordered = set(self._resources.values())
        for *_, said, properties in (*overrides, *sections):
            if said.get("name") in followers and "remote_path" not in properties:
                properties.pop("transform", None)
        for said, properties in overrides:
            if properties or said["name"] not in followers:
                unordered.add(_text(said, properties))
        sections.sort(key=lambda section: section[1].get("parent", ""))  # only siblings are ordered
        texts = (kind + _text(said, properties) for kind, said, properties in sections)
        return "\n".join([*sorted(unordered), *texts])

    def _expect(self, token: str) -> None:
        if self._tokens.popleft() != token:
            raise ValueError(token)

    def _properties(self, end: str) -> dict[str, str]:
        found = {}
        while self._tokens and self._tokens[0] != end:
            key = _normalized(self._tokens.popleft())
            self._expect("=")
            if self._tokens[0].startswith("Vector3(") and key == "position":
                place = self._tokens.popleft().removeprefix("Vector3(")
                key, value = (
                    "transform",
                    _normalized(f"Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, {place}"),
                )
            elif key == "libraries/":  # as from Godot 4.6
                key, value = "libraries", f"{{'':{self._value()}}}"
            else:
                value = self._value()
            if key not in _DEFAULTS or value != _normalized(_DEFAULTS[key]):
                found[key] = value
        return found

    def _value(self) -> str:
        token = self._tokens.popleft()
        if token not in _CLOSERS:
            value = _normalized(token)
            if token in ("Array", "Dictionary"):  # and the types of its items
                value += self._value()
            if self._tokens and self._tokens[0] == "(":
                value += self._value()
            return self._resources.get(value, value)
        items = []
        while self._tokens[0] != _CLOSERS[token]:
            item = self._value()
            if token == "{":
                self._expect(":")
                item += f":{self._value()}"
            items.append(item)
            if self._tokens[0] == ",":
                self._tokens.popleft()
        return token + ",".join(sorted(items) if token == "{" else items) + self._tokens.popleft()

    def _relative(self, quoted: str) -> str:
        """A path relative to the scene's folder, if it lies in there. Momentum writes such paths,
        and Godot's editor saves them as `res://` paths."""
        parts = PurePosixPath(quoted[1:-1].removeprefix("res://")).parts
        if quoted[1:].startswith("res://"):
            for depth in range(len(parts) - 1, int(parts[:1] == ("addons",)), -1):
                if self._folder.parts[-depth:] == parts[:depth]:
                    return repr("/".join(parts[depth:]))
        return quoted


def _text(header: dict[str, str], properties: dict[str, str]) -> str:
    return repr([sorted(header.items()), sorted(properties.items())])


def _normalized(token: str) -> str:
    """One spelling for a string, and for numbers, which Godot holds in 32 bits."""
    if token.endswith('"'):
        text = re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), token)
        return repr(text[text.index('"') + 1 : -1])
    if not (found := _NUMBERS.fullmatch(token)):
        return token
    words = (found[2] or found[4] or "").replace(",", " ").split()
    with np.errstate(over="ignore"):
        numbers = np.array(words, float).astype(np.float32)
    numbers[np.abs(numbers) < LEAST_NUMBER] = 0
    if found[1]:
        return f"{found[1]}({numbers.tobytes().hex()})"
    return np.format_float_positional(numbers[0], trim="-")
