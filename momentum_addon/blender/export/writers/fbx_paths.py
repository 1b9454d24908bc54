"""Takes the author's folders out of a binary FBX file.

Blender's exporter writes the absolute path of the .blend file and of every texture, whatever its
options. Each node of the format holds the offset at which it ends, so all are written again.
"""

from dataclasses import dataclass
from pathlib import Path
from struct import Struct

HEADER_SIZE = 27
NODE = Struct("<IIIB")  # its end, the count and size of its values, and the size of its name
LENGTH = Struct("<I")
FOOTER_HEAD, FOOTER_TAIL = 20, 140  # bytes; zeros between them align the tail to 16


@dataclass(slots=True)
class _FbxNode:
    name: bytes
    count: int
    values: bytes
    children: "list[_FbxNode] | None"  # a list, even an empty one, ends with a blank node

    def inside(self, *names: bytes) -> "list[_FbxNode]":
        """The nodes at the end of this path of names."""
        found = [self]
        for name in names:
            found = [child for node in found for child in node.children or () if child.name == name]
        return found

    def set_property(self, name: bytes, text: bytes) -> None:
        """Sets a string property, which is stored as its name, three words for its type, and its
        text."""
        for node in self.inside(b"Properties70", b"P"):
            if node.values.startswith(_string(name)):
                start = 0
                for _ in range(4):
                    start += 1 + LENGTH.size + LENGTH.unpack_from(node.values, start + 1)[0]
                node.values = node.values[:start] + _string(text)


def make_relative(path: Path) -> None:
    data = path.read_bytes()
    nodes, end = _read(data, HEADER_SIZE)
    root = _FbxNode(b"", 0, b"", nodes)
    for about in root.inside(b"FBXHeaderExtension", b"SceneInfo"):
        about.set_property(b"Original|ApplicationNativeFile", b"")
    for texture in (*root.inside(b"Objects", b"Texture"), *root.inside(b"Objects", b"Video")):
        (relative,) = texture.inside(b"RelativeFilename")
        text = relative.values[1 + LENGTH.size :].replace(b"\\", b"/")
        for node in (relative, *texture.inside(b"FileName"), *texture.inside(b"Filename")):
            node.values = _string(text)
        texture.set_property(b"Path", text)
    out = bytearray(data[:HEADER_SIZE])
    _write(nodes, out)
    out += data[end : end + FOOTER_HEAD]
    out += bytes(16 - len(out) % 16) + data[-FOOTER_TAIL:]
    path.write_bytes(out)


def _string(text: bytes) -> bytes:
    return b"S" + LENGTH.pack(len(text)) + text


def _read(data: bytes, at: int) -> tuple[list[_FbxNode], int]:
    """Reads the list of nodes at an offset. Returns it, and the offset after it."""
    nodes: list[_FbxNode] = []
    while True:
        end, count, size, name_size = NODE.unpack_from(data, at)
        at += NODE.size
        if not end:
            return nodes, at
        values, inner = at + name_size, at + name_size + size
        children = _read(data, inner)[0] if inner < end else None
        nodes.append(_FbxNode(data[at:values], count, data[values:inner], children))
        at = end


def _write(nodes: list[_FbxNode], out: bytearray) -> None:
    for node in nodes:
        start = len(out)
        out += NODE.pack(0, node.count, len(node.values), len(node.name)) + node.name
        out += node.values
        if node.children is not None:
            _write(node.children, out)
        LENGTH.pack_into(out, start, len(out))
    out += bytes(NODE.size)
