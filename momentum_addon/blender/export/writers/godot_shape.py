"""Writes a concave shape as a binary resource, which Godot loads ten times as fast as text."""

import struct
from pathlib import Path

from ....common.arrays import Floats

KIND = "ConcavePolygonShape3D"
RELEASE, FORMAT = (4, 0), 4  # every Godot 4 reads it
BOOL, PACKED_VECTOR3_ARRAY = 2, 35  # the format's numbers for types
RESERVED = 11  # fields of the header


def write(faces: Floats, file: Path) -> None:
    """Writes a two-sided shape. `faces` has three corners for each triangle, in Godot's axes."""
    head = b"RSRC" + _numbers(0, 0, *RELEASE, FORMAT) + _string(KIND)  # little-endian, 32-bit
    head += bytes(8 + 4 + 8 + 4 * RESERVED)  # no import data, flags or id
    head += _numbers(2) + _string("backface_collision") + _string("data")
    head += _numbers(0, 1) + _string("local://0")  # no outer resource, and one inner
    head += struct.pack("<Q", len(head) + 8)
    body = _string(KIND) + _numbers(2, 0, BOOL, True, 1, PACKED_VECTOR3_ARRAY, len(faces))
    file.write_bytes(head + body + faces.astype("<f4").tobytes() + b"RSRC")


def _numbers(*numbers: int) -> bytes:
    return struct.pack(f"<{len(numbers)}I", *numbers)


def _string(words: str) -> bytes:
    return _numbers(len(words) + 1) + words.encode() + b"\0"
