"""Tables of numbers as short text, for a .blend file to hold."""

import zlib
from base64 import b64decode, b64encode

import numpy as np

from ..common.arrays import Floats


def pack(table: Floats) -> str:
    """Encodes a table, rounded to whole numbers: Base64 of zlib of the little-endian int32
    differences down each column."""
    steps = np.diff(np.round(table), axis=0, prepend=0).astype("<i4")
    return b64encode(zlib.compress(steps.T.tobytes())).decode()


def unpack(text: str, columns: int) -> Floats:
    steps = np.frombuffer(zlib.decompress(b64decode(text)), "<i4").reshape(columns, -1).T
    return steps.cumsum(axis=0, dtype=np.float64)
